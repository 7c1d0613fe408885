"""The loopback model server, in a process of its own."""

import asyncio
import json
import re
import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace

import aiohttp

FIRST_TOKEN = 0.4
PER_TOKEN = 0.01

_QUESTION = re.compile(r"<question>\s*(.*?)\s*</question>")


class ModelServer:
    def __init__(self, env, session):
        self.env = env
        self.url = env["COUNCIL_API_BASE"]
        self._record = self.url.removesuffix("/v1") + "/calls"
        self._session = session

    async def take_calls(self):
        """Those since the last time, by question. Every process reads the same monotonic clock."""
        async with self._session.get(self._record, params={"bodies": 1}) as response:
            report = await response.json()
        await self.forget_calls()
        calls = {}
        for fields in report["calls"]:
            call = SimpleNamespace(**fields)
            asked = _QUESTION.search(call.prompt)
            calls.setdefault(asked and asked[1], []).append(call)
        return calls

    async def forget_calls(self):
        (await self._session.delete(self._record)).release()


@asynccontextmanager
async def model_server(*, instant=False):
    delays = [f"--first-token-delay={FIRST_TOKEN}", f"--token-delay={PER_TOKEN}"]
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tests.standins.models", "--writer=benchmarks.bench.writer:write"),
        *([] if instant else delays),
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        async with aiohttp.ClientSession() as session:
            yield ModelServer(json.loads(await process.stdout.readline()), session)
    finally:
        process.kill()
        await process.wait()

"""A real `council serve`, and a client of its HTTP API."""

import asyncio
import itertools
import json
import os
import re
import time
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp

from tests.faults.crowd import eventually
from tests.serving import Server

MEMBERS = 4
PATIENCE = 600
_NO_LIMITS = {"COUNCIL_RATE_LIMIT": 0, "COUNCIL_MAX_DEBATES": 1000, "COUNCIL_MAX_QUEUED": 1000} | {
    f"COUNCIL_{scope}_CAP": 10_000 for scope in ("PERSON", "SERVER", "TOTAL")
}
_numbers = itertools.count(1)


@dataclass
class Debate:
    id: str
    question: str
    asked_at: float
    seconds: float | None = None


class Council:
    def __init__(self, server, session):
        self.server = server
        self._session = session

    async def post(self, path, **body):
        async with self._session.post(f"/api/{path}", json=body) as response:
            assert response.ok, await response.text()
            return await response.json()

    async def command(self, command, /, **options):
        return await self.post(f"commands/{command}", **options)

    async def seat_the_panel(self):
        await self.command("create", name="Panel", topic="Architecture", preset="panel")

    async def ask(self, **options):
        question = f"Should team {next(_numbers)} rewrite the monolith?"
        asked_at = time.monotonic()
        answer = await self.post("debates", question=question, **options)
        return Debate(answer["debateId"], question, asked_at)

    async def events(self, debate):
        async with self._session.get(f"/api/debates/{debate.id}/events") as response:
            response.raise_for_status()
            async for line in response.content:
                if line.startswith(b"data:"):
                    yield json.loads(line[5:])

    async def debate(self, **options):
        """Ask, and read every event up to the end. A debate that went wrong is an error."""
        debate = await self.ask(**options)
        async for event in self.events(debate):
            assert event["type"] != "agent:absent", event
        debate.seconds = time.monotonic() - debate.asked_at
        assert event.get("state") == "COMPLETE", event
        return debate

    async def unwatched_debate(self):
        """Ask, and open no stream. Its end is read from the server's log."""
        debate = await self.ask()
        ended = re.compile(f"brief written.*{debate.id}")
        assert await eventually(lambda: ended.search(self.server.output), PATIENCE), debate
        debate.seconds = time.monotonic() - debate.asked_at
        return debate

    def megabytes(self, *, peak=False):
        found = re.search(rf"{'VmHWM' if peak else 'VmRSS'}:\s*(\d+)", self._proc("status"))
        return int(found[1]) * 1024 / 1e6

    def cpu_seconds(self):
        user, system = self._proc("stat").rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    async def until_idle(self):
        """Waits until it has got its models ready, which it does after it starts to listen."""
        before = -1
        while (now := self.cpu_seconds()) - before > 0.02:
            before = now
            await asyncio.sleep(0.4)

    def _proc(self, name):
        return Path(f"/proc/{self.server.process.pid}/{name}").read_text()


@asynccontextmanager
async def council_serve(models=None, folder=None, settings=None):
    """Without a folder, a new installation that has the panel as its current council."""
    with nullcontext(folder) if folder else TemporaryDirectory() as data:
        env = _NO_LIMITS | (models.env if models else {}) | (settings or {})
        async with Server(Path(data), env) as server:
            token = (await server.run("token")).strip()
            async with aiohttp.ClientSession(
                server.url,
                headers={"Authorization": f"Bearer {token}"},
                connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=2),
            ) as session:
                council = Council(server, session)
                if folder is None:
                    await council.seat_the_panel()
                await council.until_idle()
                yield council

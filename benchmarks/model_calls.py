"""The CPU that a model call costs us, read directly and through `litellm.acompletion`.

Run: python -m benchmarks.model_calls
"""

import asyncio
import json
import sys
import time
from contextlib import nullcontext
from unittest.mock import patch

from council_adapters.models import direct
from council_adapters.models.client import LiteLLMModels
from council_core.ports.models import Message, ModelRequest

CHUNKS = 100
TOKEN_DELAY = 0.02
SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
MODEL = "openai/local"


def write(call):
    return "word" * (CHUNKS if call.purpose == "long" else 1)


async def run(models, purpose, at_once, times=1):
    """CPU seconds a call, and wall seconds a batch."""
    request = ModelRequest(MODEL, [Message("user", "word " * 1000)], purpose, SCHEMA, 500)
    cpu, wall = time.process_time(), time.perf_counter()
    for _ in range(times):
        await asyncio.gather(*(models.complete(request, lambda _: None) for _ in range(at_once)))
    return (time.process_time() - cpu) / at_once / times, (time.perf_counter() - wall) / times


async def measure(name, env):
    models = LiteLLMModels(MODEL, env["COUNCIL_API_BASE"], env["COUNCIL_API_KEY"], {})
    await run(models, "short", 4)
    per_call, _ = await run(models, "short", 4, times=25)
    long_call, alone = await run(models, "long", 4)
    _, crowded = await run(models, "long", 200)
    await models.aclose()
    per_chunk = (long_call - per_call) / (CHUNKS - 1)
    print(
        f"| {name} | {per_call * 1e3:.1f} ms | {per_chunk * 1e6:.0f} µs "
        f"| {alone:.2f} s | {crowded:.2f} s |"
    )


async def main():
    server = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "tests.standins.models", f"--token-delay={TOKEN_DELAY}"),
        "--writer=benchmarks.model_calls:write",
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        env = json.loads(await server.stdout.readline())
        print("| way | CPU a call | CPU a chunk | 4 streams | 200 streams |\n|---|---|---|---|---|")
        never_direct = patch.object(direct, "serves", lambda route: False)
        for name, way in {"direct": nullcontext(), "`acompletion`": never_direct}.items():
            with way:
                await measure(name, env)
    finally:
        server.terminate()
        await server.wait()


if __name__ == "__main__":
    asyncio.run(main())

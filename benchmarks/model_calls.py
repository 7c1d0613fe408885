"""The CPU that a model call costs us, read directly and through `litellm.acompletion`.

Run: python -m benchmarks.model_calls
"""

import asyncio
import json
import sys
import time

from council_adapters.models.client import LiteLLMModels
from council_core.ports.models import Message, ModelRequest

CHUNKS = 100
TOKEN_DELAY = 0.02
SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
WAYS = {"direct": "openai/local", "litellm": "anthropic/claude-sonnet-5-5"}


def write(call):
    return '{"a": "' + "word" * (CHUNKS - 3) + '"}' if call.prompt.startswith("long") else "{}"


async def run(models, length, at_once, times=1, on_text=lambda _: None):
    """Returns CPU seconds a call, and wall seconds a batch."""
    [model] = models.available()
    request = ModelRequest(model, [Message("user", length + " word" * 1000)], "any", SCHEMA, 500)
    cpu, wall = time.process_time(), time.perf_counter()
    for _ in range(times):
        await asyncio.gather(*(models.complete(request, on_text) for _ in range(at_once)))
    return (time.process_time() - cpu) / at_once / times, (time.perf_counter() - wall) / times


async def measure(way, env):
    models = LiteLLMModels(WAYS[way], env["COUNCIL_API_BASE"], env["COUNCIL_API_KEY"], {})
    await run(models, "short", 4)
    whole, _ = await run(models, "short", 4, times=25, on_text=None)
    per_call, _ = await run(models, "short", 4, times=25)
    long_call, alone = await run(models, "long", 4)
    _, crowded = await run(models, "long", 200)
    await models.aclose()
    per_chunk = (long_call - per_call) / (CHUNKS - 1)
    print(
        f"| {way} | {whole * 1e3:.1f} ms | {per_call * 1e3:.1f} ms | {per_chunk * 1e6:.0f} µs "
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
        print("| Way | CPU a whole call | CPU a stream | CPU a chunk | 4 streams | 200 streams |")
        print("|---" * 6 + "|")
        for way in WAYS:
            await measure(way, env)
    finally:
        server.terminate()
        await server.wait()


if __name__ == "__main__":
    asyncio.run(main())

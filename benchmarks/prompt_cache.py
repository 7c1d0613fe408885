"""How much of a debate's input is read from the provider's cache, when it has a 20 KB file.

Run: python -m benchmarks.prompt_cache

The debate is a real one, by the panel preset, on a stand-in that keeps each provider's cache rules.
"""

import asyncio
import tempfile
from dataclasses import dataclass

from benchmarks.bench.writer import write
from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.conversation.uploads import Upload
from council_core.domain.people import Payer, Surface
from council_core.ports.ledger import Scope
from tests.room import Room, caller
from tests.standins.models import ModelStandin
from tests.standins.models.cache import PRICES, bill
from tests.standins.models.dialects import count

MODELS = ("openai/gpt-6.2-sol", "anthropic/claude-sonnet-5-5")
FILE_BYTES = 20_000
TARGET = 0.6


@dataclass(frozen=True)
class Figures:
    calls: int
    input_tokens: int
    cache_reads: int
    billed: float
    """US dollars, by the stand-in's count."""
    recorded: float
    """US dollars, by Council's."""
    uncached: float
    """What the same calls would cost with no cache."""


def report():
    lines = (
        f"Service {n} is released every {n % 5 + 1} weeks, and its tests share one database.\n"
        for n in range(FILE_BYTES // 50)
    )
    return Upload.of("report.txt", "".join(lines).encode()[:FILE_BYTES])


async def measure(model):
    provider = model.partition("/")[0]
    async with ModelStandin(writer=write, first_token_delay=0.1) as server:
        environ = {
            f"{provider.upper()}_API_BASE": server.url_of(provider),
            f"{provider.upper()}_API_KEY": server.key,
        }
        with tempfile.TemporaryDirectory() as folder:
            settings = Settings(
                council_model=model,
                council_database_url=f"sqlite:///{folder}/council.db",
                council_embedding_model="none",
            )
            async with open_installation(settings, environ=environ) as installation:
                room, ann = Room(installation), caller(surface=Surface.SLACK)
                await room.run("create", ann, name="Panel", topic="Architecture", preset="panel")
                debate = await room.decide("Should we rewrite the monolith?", ann, file=report())
                spent = await room.engine.meter.totals(Payer("local", ann.person))
    assert debate.brief, "the debate did not reach its brief"
    calls = server.calls
    read = sum(count(call.prompt) for call in calls)
    written = sum(count(call.answer) + call.thinking for call in calls)
    return Figures(
        calls=len(calls),
        input_tokens=read,
        cache_reads=sum(call.cache_read for call in calls),
        billed=sum(map(bill, calls)),
        recorded=spent[Scope.WORKSPACE].cost,
        uncached=read * PRICES["input"] + written * PRICES["output"],
    )


async def main():
    print(
        f"| Model | Calls | Input tokens | Read from the cache ({TARGET:.0%} or more) "
        "| Cost | As recorded | With no cache |\n|---|---|---|---|---|---|---|"
    )
    for model in MODELS:
        got = await measure(model)
        print(
            f"| `{model}` | {got.calls} | {got.input_tokens:,} "
            f"| {got.cache_reads / got.input_tokens:.1%} "
            f"| ${got.billed:.3f} | ${got.recorded:.3f} | ${got.uncached:.3f} |"
        )


if __name__ == "__main__":
    asyncio.run(main())

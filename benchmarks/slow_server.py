"""A debate of five, in real time, on a stand-in that takes one call at a time at 5 tokens a second.

Run: python -m benchmarks.slow_server

The timeout is the default. It takes several minutes, and hardly any CPU.
"""

import asyncio
import tempfile
import time

from council_bot.settings import Settings
from council_bot.wiring import open_installation
from tests.room import TRIO, Room
from tests.scripts import hold_views
from tests.standins.models import ModelStandin

TOKENS_A_SECOND = 5
MEMBERS = TRIO | {"Dan": "pessimist", "Eve": "analyst"}


async def debate_on(model, folder):
    given = model.env() | {
        "COUNCIL_DATABASE_URL": f"sqlite:///{folder}/council.db",
        "COUNCIL_EMBEDDING_MODEL": "none",
    }
    settings = Settings(**{name.lower(): value for name, value in given.items()})
    async with open_installation(settings, environ={}) as installation:
        room = Room(installation)
        await room.seat(MEMBERS)
        debate_id = await room.deliberate(rounds=1)
        while (debate := await room.engine.journal.load(debate_id)).running:  # noqa: ASYNC110
            await asyncio.sleep(1)
        return debate


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with ModelStandin(slots=1, token_delay=1 / TOKENS_A_SECOND) as model:
            hold_views(model)
            model.on("turn", always=True).answer(
                reasoning=lambda call: f"Test {call.number} has not yet been run. " * 16
            )
            began = time.monotonic()
            debate = await debate_on(model, folder)
    queued = max(
        call.first_token_at - call.arrived_at for call in model.calls if not call.cancelled
    )
    print(f"The debate was {debate.status} after {time.monotonic() - began:.0f} s.")
    print(f"{len(model.calls)} calls, of which the longest was queued for {queued:.0f} s.")
    print(f"Members absent: {len(debate.brief.absent) if debate.brief else 'no brief'}.")


if __name__ == "__main__":
    asyncio.run(main())

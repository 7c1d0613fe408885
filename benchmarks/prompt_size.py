"""How a member's prompt grows with the size of the council and the round.

Run: python -m benchmarks.prompt_size
"""

import asyncio
import tempfile

from council_bot.settings import Settings
from council_bot.wiring import open_installation
from tests.room import Room
from tests.scripts import SHIP, WAIT, hold_views, turns_in
from tests.standins.models import ModelStandin

SIZES = (3, 6, 12)


async def largest_prompts(members):
    """In characters: a turn in each round, then a ballot and the brief."""
    async with ModelStandin() as model:
        names = [f"Member {number}" for number in range(members)]
        hold_views(model, {name: (SHIP, WAIT)[place % 2] for place, name in enumerate(names)})
        model.on("turn", always=True).answer(
            reasoning=lambda call: f"Call {call.number}. " + "words " * 118,
            point=lambda call: f"Point {call.number}. " + "words " * 18,
        )
        with tempfile.TemporaryDirectory() as folder:
            given = {name.lower(): value for name, value in model.env().items()}
            settings = Settings(
                council_database_url=f"sqlite:///{folder}/council.db",
                council_embedding_model="none",
                **given,
            )
            async with open_installation(settings, environ={}) as installation:
                room = Room(installation)
                await room.seat(dict.fromkeys(names, "analyst"))
                await room.decide()
        steps = [turns_in(model, number) for number in (1, 2, 3)]
        steps += [model.calls_for("ballot"), model.calls_for("brief")]
        return [max(len(call.prompt) for call in calls) for calls in steps]


async def main():
    print("| Members | Round 1 | Round 2 | Round 3 | Ballot | Brief |\n|---|---|---|---|---|---|")
    for members in SIZES:
        sizes = await largest_prompts(members)
        print(f"| {members} | {' | '.join(f'{size:,}' for size in sizes)} |")


if __name__ == "__main__":
    asyncio.run(main())

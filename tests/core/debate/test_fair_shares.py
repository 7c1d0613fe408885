"""No one person can fill a debate or the queue."""

import asyncio

import pytest

from council_core.domain.debate import events as ev
from council_core.domain.debate import user_actions
from council_core.domain.debate.fold import apply
from council_core.errors import CouncilError
from tests.refusals import refused
from tests.room import caller

ANN, BEN = caller(), caller("Ben")


async def test_only_standing_evidence_counts_and_nobody_uses_up_the_starters_room(open_room):
    room = await open_room(templates=True)
    debate = await room.decide(rounds=0)

    def give(name, times=1, *, deletes=False):
        for _ in range(times):
            [added] = user_actions.add_evidence(debate, caller(name).person, "Fact", reopen=False)
            for event in [added, *([ev.EvidenceWithdrawn(number=added.number)] * deletes)]:
                apply(debate, ev.Entry(seq=debate.seq + 1, at=0, event=event))

    give("Ben", 460, deletes=True)
    for name in ("Ben", "Cleo", "Dan", "Eve"):
        give(name, 40)
    with refused(match="sent 500 pieces"):
        give("Ben")
    with refused(match="given 40 pieces"):
        give("Cleo")
    give("Fay", 40)
    with refused(match="at most 200"):
        give("Gus")
    give("Ann", 200)


@pytest.mark.parametrize("by_reopening", [False, True])
async def test_one_person_can_queue_only_a_few(database_url, open_room, tmp_path, by_reopening):
    limits = {"COUNCIL_MAX_DEBATES": 1, "COUNCIL_MAX_QUEUED": 2}
    room = await open_room(COUNCIL_DATABASE_URL=database_url, COUNCIL_DATA_DIR=tmp_path, **limits)
    await room.installation.local.close()
    await room.seat()
    old = await room.deliberate()
    await room.run("stop", debate=old)
    await room.deliberate()
    if by_reopening:
        await room.run("reopen", BEN, debate=old)

    burst = await asyncio.gather(
        *(room.deliberate(by=BEN) for _ in range(5)), return_exceptions=True
    )

    codes = [each.code for each in burst if isinstance(each, CouncilError)]
    assert codes == ["TOO_MANY_QUEUED"] * (3 + by_reopening)
    assert await room.deliberate(by=ANN)
    assert await room.deliberate(by=caller("Ben", admin=True))

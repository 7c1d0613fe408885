"""A full disk and a SIGTERM, in the middle of a debate on each platform."""

import asyncio
import resource

import pytest

from tests.faults.checks import complaints
from tests.faults.crowd import eventually
from tests.faults.site import open_site
from tests.scenarios.stage import showing
from tests.serving import PATIENCE

pytestmark = pytest.mark.timeout(300)


@pytest.fixture
async def site(tmp_path):
    async with open_site(tmp_path, debates=2) as site:
        yield site


@pytest.fixture
async def carol(site):
    """She is still thinking in both debates, and the others have been heard."""
    held = site.model.on("turn", member="Carol", times=2).hold(before_headers=True)
    cases = await asyncio.gather(*(site.crowd.ask(seat, rounds=0) for seat in site.seats))
    assert await eventually(
        lambda: all(len(showing(case.thread, "% sure")) == 2 for case in cases), PATIENCE
    )
    return held


async def test_sigterm_hands_debates_back_and_the_next_process_finishes_them(site, carol):
    assert await site.server.terminate() == 0

    await site.model.until(lambda: all(call.cancelled for call in carol.calls))
    debates = [debate.id for debate in await site.logged() if debate.running]
    async with site.storage() as storage:
        assert sorted(await storage.log.abandoned(now=1)) == sorted(debates)
        for surface in ("discord", "slack"):
            assert await storage.deliveries.claim(surface, "a rival", now=1, until=0)

    await site.server.start()

    assert complaints(await site.settle()) == {}
    assert [len(site.model.calls_for("turn", member=name)) for name in ("Alice", "Bob")] == [2, 2]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux limits a running process")
async def test_a_full_disk_is_told_to_people_and_debates_go_on_once_there_is_room(site, carol):
    server, cases = site.server, site.crowd.cases
    room = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, room[1]))

    carol.release()
    await server.printed("debate is waiting")
    for case in cases:
        seat = case.seat
        refusal = await seat.ann.command(seat.channel, "create", name="Other", topic="Hiring")
        assert "has room" in refusal.text
        await seat.ben.say(case.thread, "The load test failed.")
        assert await eventually(lambda case=case: _told_ben(case), PATIENCE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, room)

    assert complaints(await site.settle()) == {}


def _told_ben(case):
    private = [m for m in getattr(case.seat.channel, "ephemerals", ()) if m.only_for.name == "Ben"]
    return any("has room" in message.text for message in (*case.thread.messages, *private))

"""Queued debates wait together, whichever process holds the place that they wait for."""

from sqlalchemy import event

from council_core.domain.debate.summary import Status
from tests.room import caller

QUEUED, SECONDS = 12, 4


async def test_a_queue_costs_few_queries_and_starts_in_order_when_a_place_is_left(open_room, model):
    there = await open_room(COUNCIL_MAX_DEBATES=1)
    here = await open_room(templates=True, COUNCIL_MAX_DEBATES=1)
    await there.seat()
    held = model.on("turn").hold()
    first = await there.deliberate()
    await held.reached()
    queue = [await here.deliberate(by=caller(f"P{n}"), rounds=0) for n in range(QUEUED)]
    for debate in queue:
        await here.until(debate, lambda now: now.sitting.queued_behind)

    statements, clock = [], here.engine.clock
    database = here.installation.storage.database
    for connection in (database._on_loop, database._reader.connection, database._writer.connection):
        event.listen(connection, "before_execute", lambda *_: statements.append(1))
    began = clock.now()
    await clock.sleep(SECONDS)
    assert 0 < len(statements) / (clock.now() - began) < QUEUED

    await there.app.debates.stop(first, None)
    ended = [await here.ended(debate) for debate in queue]
    assert {debate.status for debate in ended} == {Status.COMPLETE}
    finishes = [debate.entries[-1].at for debate in ended]
    assert finishes == sorted(finishes)

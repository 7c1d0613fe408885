import asyncio
import threading

import pytest

from council_core.domain.debate import events as ev
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.people import Surface
from council_core.ports.log import After, Fence, Head, Superseded, ThreadBusy
from council_core.reasons import Reason
from council_storage.storage import open_storage
from tests.storage.making import (
    ADA,
    HELD,
    REOPENED,
    STOPPED,
    WITHDRAWN,
    add,
    begin,
    briefed,
    evidence,
    opened,
    place,
)


async def test_a_log_reads_back_in_order_from_any_point(storage):
    await begin(storage, "d", "Ship on Friday?", ev.Queued(limit=3))
    head = await add(storage, "d", evidence("It failed."), WITHDRAWN, at=2.5)

    assert head == Head(seq=4, epoch=1, shown=0, owner=None)
    assert [(e.seq, e.at, e.event) for e in await storage.log.read("d")] == [
        (1, 1, opened()),
        (2, 1, ev.Queued(limit=3)),
        (3, 2.5, evidence("It failed.")),
        (4, 2.5, WITHDRAWN),
    ]
    assert [entry.seq for entry in await storage.log.read("d", after=3)] == [4]
    assert await storage.log.read("d", after=4) == await storage.log.read("d", after=10**30) == []
    assert await storage.log.read("missing") is None
    assert await storage.log.heads(["d", "missing"]) == {"d": head}
    assert await storage.log.heads([]) == {}


async def test_a_guard_that_no_longer_holds_writes_nothing(storage):
    await begin(storage)
    await storage.log.claim("d", "one", now=1, until=10)
    await add(storage, "d", WITHDRAWN)

    for debate, guard in [
        ("d", Fence("one", epoch=0)),
        ("d", Fence("two", epoch=1)),
        ("d", After(1)),
        ("missing", After(2)),
    ]:
        with pytest.raises(Superseded):
            await storage.log.append(debate, [briefed("No")], at=3, guard=guard)

    assert (await storage.log.summary("d")).status == Status.RUNNING
    head = await storage.log.append("d", [HELD], at=3, guard=Fence("one", epoch=1))
    assert head == Head(seq=3, epoch=1, shown=0, owner="one")


async def test_no_stale_turn_gets_past_the_fence_in_a_race(storage, database_url):
    other = await open_storage(database_url)
    await begin(storage)
    await storage.log.claim("d", "driver", now=1, until=10)

    async def turn(epoch):
        try:
            await storage.log.append(
                "d", [evidence(str(epoch))], at=2, guard=Fence("driver", epoch)
            )
        except Superseded:
            return False
        return True

    stored = []
    for epoch in range(60):
        racers = [turn(epoch) for _ in range(3)]
        restart = other.log.append("d", [WITHDRAWN], at=2, guard=Fence("driver", epoch))
        racers.insert(epoch % 4, restart)
        stored += [result for result in await asyncio.gather(*racers) if isinstance(result, bool)]
    await other.close()

    entries = await storage.log.read("d")
    epoch = 0
    for entry in entries[1:]:
        epoch += entry.event.interrupts
        assert entry.event.interrupts or entry.event.text == str(epoch)
    assert [entry.seq for entry in entries] == list(range(1, 62 + sum(stored)))
    assert set(stored) == {True, False}


async def test_one_of_several_people_deciding_at_once_wins(storage):
    await begin(storage)
    tries = [storage.log.append("d", [HELD], at=2, guard=After(1)) for _ in range(8)]
    results = await asyncio.gather(*tries, return_exceptions=True)
    assert sorted(type(result).__name__ for result in results) == ["Head"] + ["Superseded"] * 7


async def test_the_summary_follows_the_log(storage):
    await begin(storage, private_to="c")
    await storage.log.bind_thread("d", "t")
    await add(storage, "d", briefed("Wait"))
    await add(storage, "d", ev.OutcomeRecorded(result=None, by=ADA))

    assert await storage.log.summary("d") == DebateSummary(
        id="d",
        question="Ship on Friday?",
        place=place(thread="t", private_to="c"),
        starter=ADA,
        council="Board",
        status=Status.COMPLETE,
        verdict="Wait",
        outcome=Reason.of("OUTCOME.none"),
        opened_at=1,
    )
    assert await storage.log.summary("missing") is None


async def test_a_thread_holds_one_running_debate(storage):
    await begin(storage, "first", thread="t")
    await begin(storage, "elsewhere", thread="t", workspace="other")
    await begin(storage, "unbound")
    with pytest.raises(ThreadBusy):
        await begin(storage, "second", thread="t")
    with pytest.raises(ThreadBusy):
        await storage.log.bind_thread("unbound", "t")
    assert await storage.log.read("second") is None

    await add(storage, "first", STOPPED)
    await begin(storage, "second", thread="t")
    with pytest.raises(ThreadBusy):
        await add(storage, "first", REOPENED)
    assert len(await storage.log.read("first")) == 2


async def test_a_lease_keeps_others_out_until_it_runs_out(storage):
    log = storage.log
    await begin(storage)
    assert await log.abandoned(9) == []
    assert await log.claim("d", "one", now=1, until=10)
    assert await log.claim("d", "one", now=2, until=12)
    assert not await log.claim("d", "two", now=11, until=20)

    assert await log.claim("d", "one", now=11, until=30)
    await log.release("d", "two")
    assert await log.abandoned(29) == []
    assert await log.abandoned(31) == ["d"]
    assert await log.claim("d", "two", now=31, until=40)

    await log.release("d", "two")
    assert await log.abandoned(32) == ["d"]
    assert (await log.heads(["d"]))["d"].owner is None

    await add(storage, "d", STOPPED)
    assert await log.abandoned(99) == []
    assert not await log.claim("d", "one", now=99, until=100)


async def test_leases_are_renewed_together_and_only_for_those_who_still_hold_them(storage):
    log = storage.log
    for debate in ("kept", "taken", "ended", "unasked"):
        await begin(storage, debate)
        await log.claim(debate, f"of {debate}", now=1, until=10)
    await log.claim("taken", "rival", now=11, until=20)
    await add(storage, "ended", STOPPED)

    assert await log.renew(["of kept", "of taken", "of ended"], until=50) == {"of kept"}
    assert await log.abandoned(30) == ["unasked", "taken"]


async def test_progress_changes_when_a_running_debate_moves_and_not_when_it_waits(storage):
    await begin(storage)
    seen = [await storage.log.progress()]
    await storage.log.claim("d", "one", now=1, until=10)
    assert await storage.log.progress() == seen[0]

    for move in (add(storage, "d", ev.Started()), storage.log.mark_shown("d", 2)):
        await move
        seen.append(await storage.log.progress())
        assert seen[-1] not in seen[:-1]


async def test_one_of_several_claimants_wins(storage):
    await begin(storage)
    claims = [storage.log.claim("d", f"worker{n}", now=1, until=10) for n in range(8)]
    assert sum(await asyncio.gather(*claims)) == 1


async def test_the_longest_abandoned_comes_first(storage):
    for debate, until in [("b", 7), ("a", 5), ("live", 50)]:
        await begin(storage, debate, until=until)
    assert await storage.log.abandoned(10) == ["a", "b"]


async def test_a_reopened_debate_joins_the_back_of_the_queue_unowned(storage):
    await begin(storage, "elsewhere", workspace="other")
    await begin(storage, "lapsed", until=2)
    for debate in "abc":
        await begin(storage, debate)
    await storage.log.claim("a", "one", now=1, until=10)
    assert [await storage.log.ahead_of(debate, 5) for debate in "abc"] == [0, 1, 2]

    await add(storage, "a", STOPPED)
    assert (await add(storage, "a", REOPENED)).owner is None
    assert await storage.log.claim("a", "two", now=3, until=10)
    assert [await storage.log.ahead_of(debate, 5) for debate in "abc"] == [2, 0, 1]
    assert sorted(await storage.log.first_in_line(2, 5)) == ["b", "c", "elsewhere"]
    assert await storage.log.ahead_of("missing", 5) == 0


async def test_debates_opened_at_once_each_get_their_own_place_in_the_queue(storage):
    async def join(debate):
        await begin(storage, debate)
        return await storage.log.ahead_of(debate, 5)

    assert sorted(await asyncio.gather(*(join(f"d{n}") for n in range(20)))) == list(range(20))


async def test_a_debate_is_unsettled_until_it_has_ended_and_been_shown(storage):
    await begin(storage, "slack", surface=Surface.SLACK)
    await begin(storage)
    await storage.log.mark_shown("d", 1)
    assert await storage.log.unsettled(Surface.DISCORD, 0) == ["d"]
    await add(storage, "d", STOPPED)
    assert await storage.log.unsettled(Surface.DISCORD, 0) == ["d"]

    await storage.log.mark_shown("d", 2)
    await storage.log.mark_shown("d", 1)
    assert await storage.log.unsettled(Surface.DISCORD, 0) == []


async def test_only_ended_debates_go_idle(storage):
    await begin(storage, "running")
    await begin(storage, "elsewhere", "Why?", STOPPED, workspace="other")
    for debate, at in [("old", 5), ("recent", 50)]:
        await begin(storage, debate)
        await add(storage, debate, STOPPED, at=at)
    assert await storage.log.idle_since("w", 20) == ["old"]


async def test_lately_ended_gives_each_workspaces_latest(storage):
    for debate, at in [("old", 5), ("third", 30), ("second", 40), ("first", 60)]:
        await begin(storage, debate)
        await add(storage, debate, STOPPED, at=at)
    await begin(storage, "running")
    await add(storage, "running", HELD, at=70)
    for debate, where in {"theirs": {"workspace": "x"}, "web": {"surface": Surface.WEB}}.items():
        await begin(storage, debate, **where)
        await add(storage, debate, STOPPED, at=50)

    ranks = await storage.log.lately_ended(Surface.DISCORD, 20, 2)
    assert ranks == [["first", "theirs"], ["second"]]
    assert await storage.log.lately_ended(Surface.DISCORD, 55, 9) == [["first"]]


async def test_on_sqlite_an_interruption_goes_before_the_writes_that_are_waiting(sqlite_url):
    storage, free = await open_storage(sqlite_url), threading.Event()
    await begin(storage)
    await storage.log.claim("d", "driver", now=11, until=20)
    busy, turn, evidence = (
        asyncio.create_task(write)
        for write in (
            storage.database.write(lambda connection: free.wait()),
            storage.log.append("d", [HELD], at=12, guard=Fence("driver", 0)),
            storage.log.append("d", [WITHDRAWN], at=12, guard=After(1)),
        )
    )
    await asyncio.sleep(0)

    free.set()

    _, late, stored = await asyncio.gather(busy, turn, evidence, return_exceptions=True)
    await storage.close()
    assert isinstance(late, Superseded)
    assert stored.epoch == 1

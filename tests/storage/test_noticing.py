"""Noticing what other processes write, without reading a long queue again and again."""

import asyncio
from contextlib import ExitStack

from council_core.background import Background
from council_core.domain.debate import events as ev
from council_core.ports.clock import Clock
from council_core.ports.observer import Observer
from council_core.services.journal import Journal
from council_core.services.signals import MANY_DEBATES, Signals
from tests.storage.making import ADA, HELD, STOPPED, add, begin
from tests.storage.work import work_of


class SteppedClock(Clock):
    """Its one sleeper wakes only while `run` lets time pass."""

    def __init__(self):
        self._left, self._spent = 0, asyncio.Event()
        self._given = asyncio.Event()

    async def sleep(self, seconds):
        self._left -= seconds
        if self._left < 0:
            self._spent.set()
            await self._given.wait()
            self._given.clear()

    async def run(self, seconds):
        await self._spent.wait()
        self._spent.clear()
        self._left += seconds
        self._given.set()
        await self._spent.wait()


async def test_many_still_debates_are_read_once_a_second_and_no_write_is_missed(sqlite_storage):
    storage, signals, clock, tasks = sqlite_storage, Signals(), SteppedClock(), Background()
    journal = Journal(storage.log, signals, clock, Observer())
    queued = [str(n) for n in range(2 * MANY_DEBATES)]
    for debate in queued:
        await begin(storage, debate)
    await begin(storage, "ended", "Why?", STOPPED)

    with ExitStack() as stack:
        watches = {each: stack.enter_context(signals.watch(each)) for each in [*queued, "ended"]}
        for debate in watches:
            await journal.load(debate)
        tasks.spawn(journal.notice_other_processes())
        await clock.run(2)

        one_poll = await work_of(storage, storage.log.progress())
        assert await work_of(storage, clock.run(10)) < 11 * one_poll

        outcome = ev.OutcomeRecorded(result=None, by=ADA)
        for debate, event in [("ended", outcome), ("0", HELD), ("1", STOPPED), ("1", outcome)]:
            head = await add(storage, debate, event)
            await clock.run(1)
            assert watches[debate].head.seq == head.seq
        await tasks.cancel()

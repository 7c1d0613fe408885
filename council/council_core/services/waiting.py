"""What a process's drivers wait on together, so that 300 of them cost no more queries than one."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from council_core.background import log_and_continue
from council_core.ports.clock import Clock
from council_core.ports.log import DebateLog
from council_core.services.journal import LEASE
from council_core.services.policy import OperatorRules

QUEUE_POLL = 1.0
"""Seconds between looks for a place that another process has left."""

Look = Callable[[Collection[str]], Awaitable[Collection[str]]]
"""Takes the keys that are waited on, and returns those whose wait is over."""


class Leases:
    """Renews the leases of all this process's drivers in one write."""

    def __init__(self, log: DebateLog, clock: Clock) -> None:
        self._log = log
        self._clock = clock
        self._poll = _SharedPoll("renewing", self._renew, clock, LEASE / 4)

    async def keep(self, owner: str) -> None:
        """Keeps an owner's lease renewed, and returns when a renewal has left it out."""
        await self._poll.until(owner)

    async def _renew(self, owners: Collection[str]) -> set[str]:
        return set(owners) - await self._log.renew(owners, until=self._clock.now() + LEASE)


class Queue:
    """The line in which a workspace's debates wait, once it runs as many as it may."""

    def __init__(self, log: DebateLog, rules: OperatorRules, clock: Clock) -> None:
        self._log = log
        self._rules = rules
        self._clock = clock
        self._poll = _SharedPoll("the queue", self._first_in_line, clock, QUEUE_POLL)

    async def has_place(self, debate: str) -> bool:
        return await self._log.ahead_of(debate, self._as_of()) < self._rules.max_debates

    async def until_placed(self, debate: str) -> None:
        await self._poll.until(debate)

    def place_left(self) -> None:
        """Has the next in line looked for now, since a debate here has ended or parked."""
        self._poll.hurry()

    async def _first_in_line(self, _queued: Collection[str]) -> list[str]:
        return await self._log.first_in_line(self._rules.max_debates, self._as_of())

    def _as_of(self) -> float:
        # Before time zero no lease has expired, so a debate that is between workers still counts.
        return -1 if self._rules.always_revived else self._clock.now()


class _SharedPoll:
    """Looks every so many seconds, for as long as anyone waits."""

    def __init__(self, chore: str, look: Look, clock: Clock, seconds: float) -> None:
        self._chore = chore
        self._look = look
        self._clock = clock
        self._seconds = seconds
        self._waiting: dict[asyncio.Event, str] = {}
        self._hurried = asyncio.Event()
        self._polling: asyncio.Task[None] | None = None

    async def until(self, key: str) -> None:
        """Waits until a look returns this key."""
        if self._polling is None:
            # In a context of its own, or its log lines would name the first waiter's debate.
            self._polling = asyncio.create_task(self._poll(), context=contextvars.Context())
        self._waiting[over := asyncio.Event()] = key
        try:
            await over.wait()
        finally:
            del self._waiting[over]
            if not self._waiting and (polling := self._polling):
                self._polling = None
                polling.cancel()
                await asyncio.wait([polling])

    def hurry(self) -> None:
        """Brings the next look forward to now."""
        self._hurried.set()

    async def _poll(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with self._clock.timeout(self._seconds):
                    await self._hurried.wait()
            self._hurried.clear()
            with log_and_continue(self._chore):
                asked = dict(self._waiting)
                found = set(await self._look(set(asked.values())))
                for over, key in asked.items():
                    if key in found:
                        over.set()

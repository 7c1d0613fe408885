"""One periodic query on behalf of any number of waiting tasks."""

import asyncio
import contextvars
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress

from council_core.background import log_and_continue
from council_core.ports.clock import Clock

Look = Callable[[Collection[str]], Awaitable[Collection[str]]]
"""Takes the keys that are waited on, and returns those whose wait is over."""


class SharedPoll:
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

"""Seeing that each of a platform's debates has a writer, in exactly one process."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from itertools import chain
from typing import Any

from council_adapters.chat.delivery.throttle import Throttle
from council_adapters.chat.delivery.writer import ThreadWriter, WriterDeps
from council_adapters.chat.platform import Platform
from council_core.app import App
from council_core.background import Background, log_and_continue, together
from council_core.domain.debate.state import Debate
from council_core.ports.stores import StorageUnavailable
from council_core.text import new_id

logger = logging.getLogger(__name__)

SWEEP = 1.0
LEASE = 8.0
MARGIN = 3.0
"""No call begins this close to the end of the lease, so that it lands before a rival looks."""
DRAIN = 10.0
LATELY = 86_400
MOST_ENDED = 20
"""How many of a server's lately ended threads are read back, for a mention that reopens one."""
ENDED_EVERY = 2.0
"""Seconds between two of them, which leaves some of its allowance to the debates that run."""


class DeliverySupervisor:
    """Runs a writer for each debate whose thread is behind, while this process holds the lease.

    One lease covers the whole platform, because its rate limits do.
    """

    def __init__(
        self,
        app: App,
        platform: Platform,
        *,
        catch_up: Callable[[str], Coroutine[Any, Any, None]],
        room_link: Callable[[Debate], str] | None,
        count_error: Callable[[str], None],
    ) -> None:
        self._app = app
        self._surface = platform.surface
        self._catch_up = catch_up
        throttle = Throttle(app.clock)
        self._deps = WriterDeps(app, platform, throttle, self._may_write, room_link, count_error)
        self._owner = new_id()
        self._leased_until = 0.0
        self._writers: dict[str, ThreadWriter] = {}
        self._writing = Background()
        self._reading = Background()
        self._ended_unread: list[list[str]] = []
        self._ended_reader: asyncio.Task[None] | None = None
        self._woken = asyncio.Event()
        self._missed_events = True
        self._closing = False
        self.caught_up = asyncio.Event()
        """The threads that were open at the start have been read back."""

    def wake(self, *, missed_events: bool = False) -> None:
        self._missed_events |= missed_events
        self._woken.set()

    async def run(self) -> None:
        """Delivers until `close` is called and the writers have finished their calls."""
        while not self._closing:
            self._woken.clear()
            with log_and_continue("delivery"):
                await self._sweep()
            with suppress(TimeoutError):
                async with self._app.clock.timeout(SWEEP):
                    await self._woken.wait()
        await self._hand_over()

    def close(self) -> None:
        self._closing = True
        self.wake()

    def _may_write(self) -> bool:
        return self._app.clock.now() < self._leased_until - MARGIN

    async def _sweep(self) -> None:
        unsettled = await self._app.threads.unsettled(self._surface, self._app.clock.now() - LEASE)
        if unsettled and not await self._hold_lease():
            self._missed_events = True  # if we ever take over, it is because the holder has died
            return
        for debate in unsettled:
            if debate not in self._writers:
                self._writers[debate] = ThreadWriter(self._deps, debate)
                self._writing.spawn(self._write(debate))
        if self._missed_events:
            await self._read_back(unsettled)

    async def _read_back(self, unsettled: list[str]) -> None:
        since = self._app.clock.now() - LATELY
        ended = await self._app.threads.lately_ended(self._surface, since, MOST_ENDED)
        self._missed_events = False
        self._reading.spawn(self._read_open(unsettled))
        # Behind those still unread, or a line that keeps dropping would never let us reach them.
        waiting = set(chain(*self._ended_unread))
        ranks = ([debate for debate in rank if debate not in waiting] for rank in ended)
        self._ended_unread += filter(None, ranks)
        if self._ended_reader is None or self._ended_reader.done():
            self._ended_reader = self._reading.spawn(self._read_ended())

    async def _read_open(self, debates: list[str]) -> None:
        await together(map(self._catch_up, debates))
        self.caught_up.set()

    async def _read_ended(self) -> None:
        while self._ended_unread:
            for debate in self._ended_unread.pop(0):
                await self._catch_up(debate)
            await self._app.clock.sleep(ENDED_EVERY)

    async def _hold_lease(self) -> bool:
        """Takes or renews the lease, and returns whether this process has it."""
        now = self._app.clock.now()
        if now < self._leased_until - LEASE + SWEEP:
            return True
        if not self._may_write():
            # Another process may have posted meanwhile, so these writers' records are stale.
            for writer in self._writers.values():
                writer.stop()
        held = await self._claim(now, until=now + LEASE)
        self._leased_until = now + LEASE if held else 0.0
        return held

    async def _claim(self, now: float, *, until: float) -> bool:
        deliveries = self._app.deliveries
        return await deliveries.claim(self._surface, self._owner, now=now, until=until)

    async def _write(self, debate: str) -> None:
        try:
            await self._writers[debate].run()
        finally:
            del self._writers[debate]

    async def _hand_over(self) -> None:
        """Stops the writers, and gives up the lease."""
        await self._reading.cancel()
        for writer in self._writers.values():
            writer.stop()
        await self._writing.finish(DRAIN)  # if a post is cut off, the next process looks for it
        if self._leased_until:
            with suppress(StorageUnavailable):
                await self._claim(self._app.clock.now(), until=0)

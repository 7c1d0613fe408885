"""Driving debates in this process."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from council_core.background import Background, log_and_continue
from council_core.ports.clock import Clock
from council_core.ports.log import RunningDebates
from council_core.ports.stores import StorageUnavailable

logger = logging.getLogger(__name__)

SWEEP = 1.0


class LocalRunner:
    def __init__(
        self, drive: Callable[[str], Awaitable[None]], debates: RunningDebates, clock: Clock
    ) -> None:
        self._drive_once = drive
        self._debates = debates
        self._clock = clock
        self._drivers = Background()
        self._driving: dict[str, asyncio.Task[None]] = {}
        self._asked: set[str] = set()
        self._closed = False

    async def start(self, debate: str) -> None:
        if self._closed:
            return
        # Noted even if it has a driver: it may have been reopened just as that was leaving.
        self._asked.add(debate)
        if debate not in self._driving:
            self._driving[debate] = self._drivers.spawn(self._drive(debate))

    async def run(self, debate: str) -> None:
        """Starts a debate and waits for its driver, which goes on if this wait is cancelled."""
        await self.start(debate)
        if driver := self._driving.get(debate):
            await asyncio.wait([driver])

    async def revive(self) -> None:
        """Takes up the debates that are due or whose process died, each second, until cancelled."""
        while True:
            with log_and_continue("reviving"):
                for debate in await self._debates.abandoned(self._clock.now()):
                    await self.start(debate)
            await self._clock.sleep(SWEEP)

    async def drain(self) -> None:
        await self._drivers.drain()

    async def close(self) -> None:
        """Hands the running debates back, so that the next process takes them up at once."""
        self._closed = True
        await self._drivers.cancel()

    async def _drive(self, debate: str) -> None:
        try:
            while debate in self._asked:
                self._asked.remove(debate)
                await self._drive_once(debate)
        except StorageUnavailable:
            logger.warning("storage is unavailable", extra={"debate": debate})
        finally:
            self._asked.discard(debate)
            del self._driving[debate]

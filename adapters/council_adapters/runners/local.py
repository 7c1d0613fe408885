"""Driving debates in this process."""

import logging

from council_core.background import Background
from council_core.debate.driver import drive
from council_core.engine import Engine
from council_core.ports.stores import StorageUnavailable

logger = logging.getLogger(__name__)

SWEEP = 1.0


class LocalRunner:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._drivers = Background()
        self._asked_again: dict[str, bool] = {}
        """By each debate that is being driven."""
        self._closed = False

    async def start(self, debate: str) -> None:
        if debate in self._asked_again:
            # It may have been reopened just as its driver was leaving.
            self._asked_again[debate] = True
        elif not self._closed:
            self._asked_again[debate] = True
            self._drivers.spawn(self._drive(debate))

    async def revive(self) -> None:
        """For ever: take up the debates whose process has died."""
        engine = self._engine
        while True:
            try:
                for debate in await engine.storage.log.abandoned(engine.clock.now()):
                    await self.start(debate)
            except StorageUnavailable:
                logger.warning("storage is unavailable")
            await engine.clock.sleep(SWEEP)

    async def drain(self) -> None:
        await self._drivers.drain()

    async def close(self) -> None:
        """Hands the running debates back, so that the next process takes them up at once."""
        self._closed = True
        await self._drivers.cancel()

    async def _drive(self, debate: str) -> None:
        try:
            while self._asked_again[debate]:
                self._asked_again[debate] = False
                await drive(self._engine, debate)
        finally:
            del self._asked_again[debate]

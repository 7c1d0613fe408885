"""Time, as one object that tests can speed up, and dates as people type them."""

import asyncio
import time
from collections.abc import Callable
from datetime import date, datetime

DateReader = Callable[[str, datetime], list[date]]
"""Takes a text and the local time, and gives each day that it may mean, in order. One that names
a time of day is a `datetime`. It may be slow, so call it in a thread."""

SLEW = 0.9
"""How fast `now` runs while it is ahead of the system's clock, so that the two meet again."""


class Clock:
    def __init__(self) -> None:
        self._latest, self._read_at = time.time(), time.monotonic()

    def now(self) -> float:
        """Returns Unix time, for what is stored or compared with something that is.

        If the system's clock steps back, this runs on by the monotonic one, so that a wait which
        is measured from a stored time is not lengthened by the step.
        """
        ticks = time.monotonic()
        self._latest = max(time.time(), self._latest + SLEW * (ticks - self._read_at))
        self._read_at = ticks
        return self._latest

    def monotonic(self) -> float:
        """Returns seconds from an arbitrary start, for intervals within this process."""
        return time.monotonic()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(max(seconds, 0))

    def timeout(self, seconds: float) -> asyncio.Timeout:
        return asyncio.timeout(seconds)

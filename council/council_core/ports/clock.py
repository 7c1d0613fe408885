"""Time, as one object that tests can speed up."""

import asyncio
import time


class Clock:
    def now(self) -> float:
        return time.time()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(max(seconds, 0))

    def timeout(self, seconds: float) -> asyncio.Timeout:
        return asyncio.timeout(seconds)

"""Requests a minute for each caller, counted in memory or in Redis."""

import logging
import math
import time
from functools import cached_property
from typing import TYPE_CHECKING

from council_core.errors import MissingExtra

if TYPE_CHECKING:
    from limits.aio.strategies import RateLimiter

logger = logging.getLogger(__name__)


class MinuteLimiter:
    def __init__(self, per_minute: int, redis_url: str | None = None) -> None:
        self._per_minute = per_minute
        self._redis_url = redis_url

    async def hit(self, caller: str) -> int | None:
        if not self._per_minute:
            return None
        from limits import RateLimitItemPerMinute
        from limits.errors import StorageError

        limit = RateLimitItemPerMinute(self._per_minute)
        try:
            if await self._window.hit(limit, caller):
                return None
            resets_at = (await self._window.get_window_stats(limit, caller)).reset_time
        except StorageError:
            # Spending has its own caps, so losing Redis need not stop the bot.
            logger.warning("Redis is out of reach, so requests are not being limited")
            return None
        return max(1, math.ceil(resets_at - time.time()))

    @cached_property
    def _window(self) -> "RateLimiter":
        from limits.aio.storage import MemoryStorage, RedisStorage
        from limits.aio.strategies import MovingWindowRateLimiter
        from limits.errors import ConfigurationError

        if self._redis_url is None:
            return MovingWindowRateLimiter(MemoryStorage())
        try:
            storage = RedisStorage(f"async+{self._redis_url}", wrap_exceptions=True)
        except ConfigurationError:
            raise MissingExtra("COUNCIL_REDIS_URL", "redis") from None
        return MovingWindowRateLimiter(storage)

"""Requests a minute for each caller, counted in memory or in Redis."""

import asyncio
import logging
import math
import time
from contextlib import suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from cachetools import TTLCache

from council_core.errors import CouncilError, MissingExtra

if TYPE_CHECKING:
    from limits.aio.strategies import RateLimiter

logger = logging.getLogger(__name__)

MINUTE = 60
REDIS_TIMEOUT = 1.0
"""Seconds. Chat platforms want a command acknowledged within three."""
REDIS_RETRY = 5.0
"""Seconds for which a Redis that failed is left alone."""


class MinuteLimiter:
    def __init__(self, per_minute: int, redis_url: str | None = None) -> None:
        self._per_minute = per_minute
        self._shared = _in_redis(redis_url) if redis_url and per_minute else None
        self._admitted: TTLCache[str, list[float]] = TTLCache(math.inf, MINUTE)
        self._retry_at = 0.0

    async def hit(self, caller: str, allowances: int = 1) -> int | None:
        if not self._per_minute:
            return None
        most = self._per_minute * allowances
        # Imported late, as most runs of the terminal never count anything.
        from limits.errors import StorageError

        if self._shared and time.monotonic() >= self._retry_at:
            try:
                async with asyncio.timeout(REDIS_TIMEOUT):
                    return await self._count(self._shared, caller, most)
            except (StorageError, OSError):
                logger.warning("Redis cannot be used, so this process counts requests by itself")
                self._retry_at = time.monotonic() + REDIS_RETRY
        return self._count_here(caller, most)

    def _count_here(self, caller: str, most: int) -> int | None:
        """Counts on the monotonic clock. The library's own memory store goes by the wall's."""
        now = time.monotonic()
        recent = [at for at in self._admitted.get(caller, ()) if at > now - MINUTE]
        if len(recent) >= most:
            return math.ceil(recent[0] + MINUTE - now)
        self._admitted[caller] = [*recent, now]
        return None

    async def _count(self, window: "RateLimiter", caller: str, most: int) -> int | None:
        from limits import RateLimitItemPerMinute

        limit = RateLimitItemPerMinute(most)
        if await window.hit(limit, caller):
            return None
        resets_at = (await window.get_window_stats(limit, caller)).reset_time
        return max(1, math.ceil(resets_at - time.time()))


def _in_redis(url: str) -> "RateLimiter":
    if find_spec("coredis") is None:
        raise MissingExtra("COUNCIL_REDIS_URL", "redis")
    from limits.aio.storage import RedisStorage
    from limits.aio.strategies import MovingWindowRateLimiter
    from limits.errors import ConfigurationError

    if url.startswith(("redis://", "rediss://")):
        with suppress(ConfigurationError, ValueError):
            return MovingWindowRateLimiter(RedisStorage(f"async+{url}", wrap_exceptions=True))
    # The value is left out, as it may hold a password.
    raise CouncilError("INVALID_SETTING.redis_url")

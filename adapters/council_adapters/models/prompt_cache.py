"""Lets one call write a long shared prefix to a provider's cache before the others read it.

A round's members are called at once, and a cache entry exists only once a response has begun.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from cachetools import TTLCache

from council_core.ports.models import ModelRequest

LARGE_PREFIX = 8_000
"""Characters. A shorter prefix saves too little to be worth a wait."""
LONGEST_WAIT = 3.0

_CACHED_SECONDS = 240  # Anthropic keeps an entry for five minutes after its last use.


class CacheGate:
    def __init__(self) -> None:
        self._writing: dict[int, asyncio.Event] = {}
        self._cached: TTLCache[int, bool] = TTLCache(4096, _CACHED_SECONDS)

    @asynccontextmanager
    async def entered(self, request: ModelRequest) -> AsyncIterator[Callable[[], None] | None]:
        """Waits briefly for any call that is writing this request's prefix.

        If it falls to this call to write it, it gets a function to call once its response begins.
        """
        if (key := _key(request)) is None:
            yield None
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT):
                while writing := self._writing.get(key):
                    await writing.wait()
        if key in self._cached or key in self._writing:
            yield None
            self._cached[key] = True
            return
        ours = self._writing[key] = asyncio.Event()

        def release(*, written: bool = True) -> None:
            if not ours.is_set():
                del self._writing[key]
                ours.set()
                if written:
                    self._cached[key] = True

        try:
            yield release
        finally:
            release(written=False)


def _key(request: ModelRequest) -> int | None:
    """Returns what the calls that share a large prefix have in common."""
    ends = [place for place, each in enumerate(request.messages, 1) if each.ends_shared_prefix]
    prefix = request.messages[: max(ends, default=0)]
    if sum(len(message.text) for message in prefix) < LARGE_PREFIX:
        return None
    said = ((message.text, *message.images) for message in prefix)
    return hash((request.model, json.dumps(request.schema), *said))

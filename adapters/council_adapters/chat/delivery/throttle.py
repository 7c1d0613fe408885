"""Staying under a platform's rate limits, rather than finding them by 429."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from cachetools import TTLCache

from council_adapters.chat.platform import Limit
from council_core.ports.clock import Clock

MINUTE = 60
POSTS_A_MINUTE = 10
"""About how many one debate makes, at the default pace."""


class Throttle:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._taken: dict[str, list[float]] = {}
        """By bucket, when each call stops counting."""
        self._posters: TTLCache[str, TTLCache[str, None]] = self._for_a_minute()
        """By bucket, the debates that have lately posted."""

    def is_crowded(self, limits: Sequence[Limit]) -> bool:
        """Whether more debates have lately posted under these limits than they can keep up with."""
        return any(
            len(self._posters.get(limit.bucket, ())) * POSTS_A_MINUTE / MINUTE
            > limit.calls / limit.seconds
            for limit in limits
        )

    def note_poster(self, debate: str, limits: Sequence[Limit]) -> None:
        for limit in limits:
            posters = self._posters.get(limit.bucket) or self._for_a_minute()
            posters[debate] = None
            self._posters[limit.bucket] = posters

    def _for_a_minute(self) -> TTLCache[str, Any]:
        return TTLCache(math.inf, MINUTE, self._clock.monotonic)

    def delay(self, limits: Sequence[Limit], *, share: float = 1) -> float:
        """Returns the seconds until a call may be made, if it may fill this share of each limit."""
        now, wait = self._clock.monotonic(), 0.0
        for limit in limits:
            allowed = max(1, int(limit.calls * share))
            taken = sorted(self._taken.get(limit.bucket, ()))
            if len(taken) >= allowed:
                wait = max(wait, taken[-allowed] - now)
        return wait

    @contextmanager
    def spending(self, limits: Sequence[Limit]) -> Iterator[None]:
        """Counts the call made inside the block against these limits."""
        began = self._clock.monotonic()
        self._forget(began)
        for limit in limits:
            self._taken.setdefault(limit.bucket, []).append(began + limit.seconds)
        try:
            yield
        finally:
            # The platform counts from the call's arrival, which may be as late as its end.
            for limit in limits:
                taken = self._taken.setdefault(limit.bucket, [])
                if began + limit.seconds in taken:
                    taken.remove(began + limit.seconds)
                taken.append(self._clock.monotonic() + limit.seconds)

    def _forget(self, now: float) -> None:
        live = {key: [end for end in ends if end > now] for key, ends in self._taken.items()}
        self._taken = {key: ends for key, ends in live.items() if ends}

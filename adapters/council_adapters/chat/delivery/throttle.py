"""Staying under a platform's rate limits, rather than finding them by 429."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from council_adapters.chat.platform import Limit
from council_core.ports.clock import Clock


class Throttle:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._taken: dict[str, list[float]] = {}
        """By bucket, when each call stops counting."""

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

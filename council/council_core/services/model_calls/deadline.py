"""Decides when a call is late: when its server has gone silent, not when it waits its turn.

A self-hosted server may take one call at a time, and says nothing to the others meanwhile. So a
call that has not begun is kept alive by whatever the server writes to the calls ahead of it. Once
it has begun, only what it is sent itself counts. Errors never count, so a server that hangs
costs one deadline, however many calls and retries wait on it.

An urgent call that is kept waiting overtakes: the calls ahead of it that have not begun hang up,
and are sent again behind it.
"""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from council_core.domain.failures import Cause
from council_core.ports.clock import Clock
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason

TOKENS_READ_IN_A_TIMEOUT = 750
"""A CPU is silent while it reads a prompt. By default this allows for 8 tokens a second."""
READING_MARGIN = 4
"""A server that has been timed may take this many times as long as its slowest reading so far."""

# Upper bounds, in multiples of the timeout.
LONGEST_READING = 10
LONGEST_WRITING = 20
LONGEST_QUEUING = 40

MANY_CALLS = 64
QUICK_SHARE = 0.25
"""A server with so many calls open is quick if its last answer took this share of the timeout."""

OVERTAKE_AFTER = 1.5
"""Seconds. A server that takes calls side by side has begun a small one by then."""
TICK, PUNCTUAL_TICKS = 0.05, 8
"""A process that wakes on time from so many sleeps in a row has read all that it was sent."""


class Overtaken(Exception):
    """The call gave up its place in the server's queue, and should be sent again."""


class _Limit(NamedTuple):
    """When a call becomes late, and the key and the figure of the reason that is then given."""

    due: float
    key: str
    seconds: float


@dataclass
class ServerQueue:
    """The calls that this process has open on one self-hosted server."""

    calls: set["Deadline"] = field(default_factory=set)
    busy_until: float = -math.inf
    """Until when it may still be reading a prompt that we cancelled."""
    slowest_reading: float | None = None
    """The most seconds that it has taken to begin an answer, for each token of the prompt."""
    last_answer: float = math.inf
    """The seconds that its latest answer took, from the request to the end."""


class Deadline:
    """The time left for one answer, through its retries and its repair."""

    def __init__(self, model: str, timeout: float, queue: ServerQueue | None, clock: Clock) -> None:
        """`queue` is None for a hosted provider, which makes no call wait for another."""
        self._model = model
        self._timeout = timeout
        self._clock = clock
        self._self_hosted = queue is not None
        self._queue = queue or ServerQueue()
        self._sent_at = clock.monotonic()
        self._waiting_since = max(self._sent_at, self._queue.busy_until)
        self._reading = 0.0
        self._prompt_tokens = 1
        self._begun_at: float | None = None
        self._heard_at = -math.inf
        self._expired: Reason | None = None
        self._scope: asyncio.Timeout | None = None
        self._urgent = self._overtaken = False
        self._streamed = True

    @property
    def needs_stream(self) -> bool:
        """Whether only a stream could tell a slow server from a silent one.

        A server that is quick under many calls is spared it, as reading them all takes a core.
        """
        busy = len(self._queue.calls) >= MANY_CALLS
        quick = self._queue.last_answer <= QUICK_SHARE * self._timeout
        return self._self_hosted and not (busy and quick)

    @asynccontextmanager
    async def enforced(self, *, urgent: bool = False) -> AsyncIterator[None]:
        """Cancels the block and raises ModelFailed when the call is late, or else Overtaken."""
        self._urgent = urgent
        try:
            async with asyncio.timeout(None) as self._scope:
                watchdog = asyncio.create_task(self._expire_when_late())
                try:
                    yield
                finally:
                    watchdog.cancel()
        except TimeoutError:
            if self._overtaken:
                raise Overtaken from None
            if self._expired is None:
                raise
            raise ModelFailed(Cause.TIMEOUT, self._expired) from None

    @contextmanager
    def attempt(self, prompt_tokens: int, *, streamed: bool = True) -> Iterator[None]:
        """Holds a place at the back of the server's queue for one request."""
        self._sent_at, self._streamed = self._clock.monotonic(), streamed
        self._prompt_tokens = max(prompt_tokens, 1)
        if self._self_hosted:
            pace, timed = self._timeout / TOKENS_READ_IN_A_TIMEOUT, self._queue.slowest_reading
            pace = pace if timed is None else min(pace, READING_MARGIN * timed)
            self._reading = min(prompt_tokens * pace, LONGEST_READING * self._timeout)
        self._queue.calls.add(self)
        overtaking = asyncio.create_task(self._overtake_if_kept()) if self._urgent else None
        try:
            yield
            self.heard()
            self._queue.last_answer = self._heard_at - self._sent_at
        except asyncio.CancelledError:
            if self._is_waiting and self._expired is None and not self._overtaken:
                # A server notices that we have gone only when it has something to write.
                busy_until = self._clock.monotonic() + self._reading
                self._queue.busy_until = max(self._queue.busy_until, busy_until)
                self._excuse_silence_until(busy_until)
            raise
        finally:
            if overtaking:
                overtaking.cancel()
            self._excuse_silence_until(self._heard_at)
            self._queue.calls.remove(self)
            self._begun_at = None

    def heard(self) -> None:
        """Notes that the model has just written something to this call."""
        self._heard_at = self._clock.monotonic()
        if self._is_waiting:
            self._begun_at = self._heard_at
            pace = (self._begun_at - self._sent_at) / self._prompt_tokens
            self._queue.slowest_reading = max(pace, self._queue.slowest_reading or 0)

    def seconds_left(self) -> float:
        return min(self._limits()).due - self._clock.monotonic()

    @property
    def _is_waiting(self) -> bool:
        """Whether its answer is known not to have begun. A whole answer gives no sign."""
        return self._streamed and self._begun_at is None

    def _limits(self) -> Iterator[_Limit]:
        timeout = self._timeout
        if self._begun_at is not None:
            yield _Limit(self._heard_at + timeout, "MODEL_LATE.silent", timeout)
            longest = LONGEST_WRITING * timeout
            yield _Limit(self._begun_at + longest, "MODEL_LATE.endless", longest)
            return
        ahead = [self, *(call for call in self._queue.calls if call._may_be_ahead_of(self))]
        silent_since = max(self._waiting_since, *(call._heard_at for call in ahead))
        allowed = max(timeout, *(call._reading for call in ahead))
        yield _Limit(silent_since + allowed, "MODEL_LATE.silent", timeout)
        longest = LONGEST_QUEUING * timeout
        yield _Limit(self._sent_at + longest, "MODEL_LATE.queued", longest)

    def _may_be_ahead_of(self, other: "Deadline") -> bool:
        """Whether `other` may be waiting for this call.

        Calls sent together arrive in any order. But a server that answers a much later call has
        lost the earlier one, which must not live on its traffic.
        """
        return self._sent_at < other._sent_at + self._timeout

    def _excuse_silence_until(self, moment: float) -> None:
        earliest = self._sent_at - self._timeout  # as in `_may_be_ahead_of`, which costs more
        for call in self._queue.calls:
            if call._sent_at > earliest and call._waiting_since < moment:
                call._waiting_since = moment

    async def _overtake_if_kept(self) -> None:
        """Overtakes once the silence is known to be the server's.

        In a process that is behind, answers that are written and paid for may only be unread.
        """
        await asyncio.sleep(OVERTAKE_AFTER - PUNCTUAL_TICKS * TICK)
        now, punctual = asyncio.get_running_loop().time, 0
        while punctual < PUNCTUAL_TICKS:
            before = now()
            await asyncio.sleep(TICK)
            punctual = punctual + 1 if now() - before < 2 * TICK else 0
        self._overtake()

    def _overtake(self) -> None:
        if not self._is_waiting:
            return
        calls = sorted(self._queue.calls, key=lambda call: call._sent_at)
        waiting = [call for call in calls if call._is_waiting]
        if waiting == calls:
            del waiting[0]  # Nothing is being written, so the server is reading this one.
        for call in waiting:
            if call._sent_at <= self._sent_at and not call._urgent:
                call._overtaken = True
                call._cancel()

    def _cancel(self) -> None:
        if self._scope and not self._scope.expired():
            self._scope.reschedule(asyncio.get_running_loop().time())

    async def _expire_when_late(self) -> None:
        # The due time can come closer, when the call begins, so no sleep outlasts one timeout.
        await self._clock.sleep(self._timeout)
        while (left := self.seconds_left()) > 0:
            await self._clock.sleep(min(left, self._timeout))
        passed = min(self._limits())
        self._expired = Reason.of(passed.key, model=self._model, seconds=passed.seconds)
        self._cancel()

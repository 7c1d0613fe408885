"""Slack's rate limits, and the failures that a test asks for."""

import math
import random
from collections import defaultdict
from dataclasses import dataclass

from tests.standins.slack.records import Refused

PER_MINUTE = {
    "chat.postMessage": 300,
    "chat.update": 50,
    "chat.delete": 50,
    "conversations.history": 50,
    "conversations.info": 50,
    "conversations.join": 50,
    "conversations.open": 50,
    "conversations.replies": 50,
    "reactions.add": 50,
    "reactions.remove": 20,
    "users.list": 20,
}
OTHERS_PER_MINUTE = 100
POST_BURST = 3
"""Slack allows a post a second in a channel, and "short bursts" of a size it does not state."""
HANDSHAKES = ("apps.connections.open", "auth.test", "oauth.v2.access")


def too_many_requests(retry_after):
    # Whole seconds only: the SDK reads the header with int().
    return Refused("ratelimited", status=429, headers={"Retry-After": str(math.ceil(retry_after))})


class RateLimits:
    def __init__(self, chat):
        self.chat = chat
        self._recent = defaultdict(list)

    def admit(self, space, method, channel):
        if not self.chat.rate_limits:
            return
        allowed = PER_MINUTE.get(method, OTHERS_PER_MINUTE)
        if self.chat.distributed and method in ("conversations.replies", "conversations.history"):
            allowed = 1
        windows = [((space.id, method), allowed, 60)]
        if method == "chat.postMessage":
            windows.append(((space.id, method, channel), POST_BURST, POST_BURST))
        now = self.chat.now()
        for key, calls, seconds in windows:
            recent, span = self._recent[key], seconds * self.chat.time_scale
            recent[:] = [at for at in recent if at > now - span]
            if len(recent) >= calls:
                raise too_many_requests(recent[0] + span - now)
        for key, _, _ in windows:
            self._recent[key].append(now)


@dataclass
class Fault:
    kind: str
    match: object = None
    times: int = 1
    retry_after: float = 1
    status: int = 500
    error: str | None = None

    def fits(self, call):
        if self.match is None:
            return call.method not in HANDSHAKES
        return self.match(call) if callable(self.match) else self.match in call.method


class Faults:
    """`match` is part of a method's name, a function of the `Call`, or None for any but sign-in.

    An injected fault is no fault of the bot's, so it shows in `Call.fault`, not in the refusals.
    """

    def __init__(self):
        self.clear()

    def clear(self):
        self._planned, self._random, self._rate = [], random.Random(0), 0

    def rate_limit(self, match=None, times=1, retry_after=1):
        self._planned.append(Fault("rate_limit", match, times, retry_after=retry_after))

    def server_error(self, match=None, times=1, status=500):
        self._planned.append(Fault("server_error", match, times, status=status))

    def error(self, error, match=None, times=1):
        """One of the errors that a method's page lists, and that nothing here would bring about."""
        self._planned.append(Fault("error", match, times, error=error))

    def lose_response(self, match=None, times=1):
        """The call takes effect, and the connection drops before its answer."""
        self._planned.append(Fault("lose_response", match, times))

    def at_random(self, seed, rate):
        self._random, self._rate = random.Random(seed), rate

    def draw(self, call):
        for fault in self._planned:
            if fault.times and fault.fits(call):
                fault.times -= 1
                return fault
        if call.method not in HANDSHAKES and self._random.random() < self._rate:
            return Fault(self._random.choice(("rate_limit", "server_error", "lose_response")))
        return None

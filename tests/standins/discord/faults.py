"""Failures on demand. They show in `Call.fault`, not in `refusals`: the bot did nothing wrong.

`match` is part of a call's name or route ("execute_webhook", "PATCH /channels"), or a predicate
of the `Call`. Left out, it is any call on a channel or webhook, which spares login and
interactions.
"""

import math
import random
from dataclasses import dataclass
from typing import Any

from .errors import Refused
from .ratelimits import too_many


class Filtered(Refused):
    """A server's content filter blocked the message."""


@dataclass
class Fault:
    kind: str
    error: Refused | None
    """The answer to give; none hangs up instead."""
    takes_effect: bool = False


@dataclass
class Rule:
    match: Any
    times: float
    choose: Any

    def fits(self, call):
        if self.match is None:
            return call.group in ("channel", "webhook")
        if callable(self.match):
            return self.match(call)
        return self.match in call.name or self.match in call.route


def _rate_limit(retry_after=0.05, scope="user"):
    return Fault("rate_limit", too_many("You are being rate limited.", retry_after, scope))


def _server_error(status=500):
    return Fault("server_error", Refused(status, 0, "Server error"))


def _lost_response(status=None):
    return Fault("lose_response", status and Refused(status, 0, "Server error"), takes_effect=True)


class Faults:
    def __init__(self):
        self._rules = []
        self._filters = {}

    def rate_limit(self, match=None, times=1, retry_after=0.05, scope="user"):
        self._rules.append(Rule(match, times, lambda: _rate_limit(retry_after, scope)))

    def server_error(self, match=None, times=1, status=500):
        """discord.py retries a 500 after a second; on bot routes it raises a 503 at once."""
        self._rules.append(Rule(match, times, lambda: _server_error(status)))

    def lose_response(self, match=None, times=1, status=None):
        """Let the call take effect, then hang up, or answer `status` (a 502 is sent again)."""
        self._rules.append(Rule(match, times, lambda: _lost_response(status)))

    def at_random(self, seed, rate, match=None):
        dice = random.Random(seed)
        kinds = (_rate_limit, _server_error, _lost_response)
        self._rules.append(
            Rule(match, math.inf, lambda: dice.choice(kinds)() if dice.random() < rate else None)
        )

    def content_filter(self, word, code=200000):
        """Reject every post or edit that holds this word."""
        self._filters[word.casefold()] = code

    def clear(self):
        self._rules.clear()
        self._filters.clear()

    def pick(self, call):
        for rule in self._rules:
            if rule.times > 0 and rule.fits(call) and (fault := rule.choose()):
                rule.times -= 1
                return fault
        return None

    def screen(self, message):
        for word, code in self._filters.items():
            if word in message.text.casefold():
                raise Filtered(400, code, "Message was blocked by automatic moderation")

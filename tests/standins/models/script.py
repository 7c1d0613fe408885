"""Rules that change what the stand-in does with the calls they match."""

import asyncio
from enum import Enum


class Failure(Enum):
    """A status, OpenAI's error code and the message. The last three break a started answer."""

    BAD_KEY = 401, "invalid_api_key", "Incorrect API key provided: {key}."
    NO_CREDIT = 429, "insufficient_quota", "You exceeded your current quota, check your billing."
    RETIRED = 404, "model_not_found", "The model `{model}` does not exist."
    RATE_LIMIT = 429, "rate_limit_exceeded", "Rate limit reached for {model}."
    OUTAGE = 500, "server_error", "The server had an error while processing your request."
    TOO_LONG = 400, "context_length_exceeded", "This model's maximum context length is 8192 tokens."
    NO_RESPONSE_FORMAT = 400, "invalid_parameter", "response_format is not supported by {model}."
    RESET = 200, "reset", "The connection is dropped."
    EARLY_END = 200, "early_end", "The stream ends cleanly, with no finish reason."
    ERROR_EVENT = 200, "overloaded_error", "Overloaded"


class Rule:
    """Made by `ModelStandin.on`. The methods that script it chain."""

    def __init__(self, matches, times):
        self.matches = matches
        self.times = times
        """How many calls it applies to. None is all of them."""
        self.calls = []
        self.fields = {}
        self.text = None
        self.finish = None
        self.failure = None
        self.retry_after = None
        self.framing = None
        self.thought = None
        self.usage = None
        self.shape = None
        self.held_at = None
        self.released = asyncio.Event()
        self.taken = asyncio.Event()

    def answer(self, fields=None, /, **more):
        """Merge fields over the default answer. A callable value is given the call."""
        self.fields |= {**(fields or {}), **more}
        return self

    def say(self, text, *, finish=None):
        """Send this raw text, or list of pieces. `finish` is OpenAI's, such as "length"."""
        self.text, self.finish = text, finish
        return self

    def think(self, thought):
        """Send this first, in the API's field for thinking."""
        self.thought = thought
        return self

    def count(self, usage):
        """Report these (input, output) counts, whatever they are, or this in place of them all."""
        self.usage = usage
        return self

    def reshape(self, shape):
        """Send `shape(text)` as the content, where the API has a plain string."""
        self.shape = shape
        return self

    def hold(self, *, before_headers=False):
        """Stall, halfway through a stream by default, until released or the client leaves."""
        self.held_at = "headers" if before_headers else "middle"
        return self

    def fail(self, failure, *, retry_after=None, framing=None):
        """`failure` is a `Failure`, or a (status, code, message) of your own.

        With a `framing`, such as "error: {}\\n\\n", the error is sent in that inside a 200.
        """
        self.framing = framing
        self.failure = failure.value if isinstance(failure, Failure) else failure
        self.retry_after = retry_after
        return self

    def release(self):
        self.released.set()

    def remove(self):
        """Match no more calls."""
        self.times = 0

    async def reached(self, timeout=30):
        """The first call that this rule matched, once it has started."""
        async with asyncio.timeout(timeout):
            await self.taken.wait()
            await self.calls[0].started.wait()
        return self.calls[0]


def take(rules, call):
    """The rules for a call, weakest first: every standing one, then the oldest counted one."""
    live = [r for r in rules if (r.times is None or len(r.calls) < r.times) and r.matches(call)]
    taken = [r for r in live if r.times is None] + [r for r in live if r.times is not None][:1]
    for rule in taken:
        rule.calls.append(call)
        rule.taken.set()
    return taken

"""The two ways of saying no: to the bot, and to a test."""

from dataclasses import dataclass


class Refused(Exception):
    """An error answer, with Discord's HTTP status and JSON code."""

    def __init__(self, status, code, why, *, headers=None, body=None):
        super().__init__(why)
        self.status, self.code, self.why = status, code, why
        self.headers = headers or {}
        self.body = body or {"code": code, "message": why}


class NotPossible(AssertionError):
    """A test asked a person to do what Discord's own client would not let them."""


@dataclass(frozen=True)
class Refusal:
    route: str
    code: int
    """The JSON error code or gateway close code, else the HTTP status."""
    why: str


def require(condition, why):
    if not condition:
        raise Refused(400, 50035, f"Invalid Form Body: {why}")


def possible(condition, why):
    if not condition:
        raise NotPossible(why)


def found(thing, code, kind):
    if thing is None or getattr(thing, "deleted", False):
        raise Refused(404, code, f"Unknown {kind}")
    return thing

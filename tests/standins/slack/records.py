"""What the bot asked for, and what Slack refused."""

from dataclasses import dataclass


@dataclass
class Call:
    method: str
    """A Web API method, or `response_url`, `file_download` or `file_upload`."""
    params: dict
    at: float
    """By `time.monotonic()`."""
    token: str | None = None
    error: str | None = None
    fault: str | None = None


@dataclass(frozen=True)
class Refusal:
    method: str
    error: str
    detail: str = ""


@dataclass(frozen=True)
class Ping:
    who: str
    """Such as `@Ann` or `@channel`."""
    message: object


class Refused(Exception):
    def __init__(self, error, detail="", *, status=200, headers=None, **fields):
        super().__init__(f"{error}: {detail}")
        self.error, self.detail, self.status = error, detail, status
        self.headers, self.fields = headers or {}, fields


def require(condition, error, detail=""):
    if not condition:
        raise Refused(error, detail)

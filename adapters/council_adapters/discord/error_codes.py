"""Discord's error codes, as the chat layer knows them."""

from collections.abc import Iterator
from contextlib import contextmanager

import discord

from council_adapters.chat.platform import MessageGone, Rejected, RetryLater, Unreachable

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
INVALID_FORM = 50035
ARCHIVED = 50083
NEEDS_TWO_FACTOR = 60003
THREAD_EXISTS = 160004
DEAD_WEBHOOK = {10015, 50027}
FILTERED = {200000, 200001, 240000}
FILE_REFUSED = {40005, 50045, 400001}
TOO_MANY_WEBHOOKS = {30007, 30058}

DELETED = "UNREACHABLE.discord_deleted"
NO_PERMISSION = "UNREACHABLE.discord_permission"
_UNREACHABLE = {
    UNKNOWN_CHANNEL: DELETED,
    10004: "UNREACHABLE.discord_removed",
    160005: "UNREACHABLE.discord_locked",
    160006: "UNREACHABLE.discord_too_many_threads",
    160007: "UNREACHABLE.discord_too_many_threads",
}


@contextmanager
def translated_errors() -> Iterator[None]:
    """Raises the chat layer's errors in place of Discord's."""
    try:
        yield
    except discord.HTTPException as error:
        if error.code == UNKNOWN_MESSAGE:
            raise MessageGone from None
        if error.code in _UNREACHABLE:
            raise Unreachable(_UNREACHABLE[error.code]) from None
        if error.code in FILTERED | FILE_REFUSED or error.status in {400, 413}:
            raise Rejected from None
        if error.status == 403:
            raise Unreachable(NO_PERMISSION) from None
        if error.status == 429:
            raise RetryLater(float(error.response.headers.get("Retry-After", 5))) from None
        raise

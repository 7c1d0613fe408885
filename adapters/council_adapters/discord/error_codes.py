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

DELETED = "Stopped, because its thread or channel was deleted."
SHUT_OUT = (
    "Stopped, because the bot lost a permission here. "
    "/council deliberate in this channel names the ones that it needs."
)
_CROWDED = "Stopped, because this server has too many active threads. Archive some, and reopen."
_UNREACHABLE = {
    UNKNOWN_CHANNEL: DELETED,
    10004: "Stopped, because the bot is no longer in this server.",
    160005: "Stopped, because its thread was locked.",
    160006: _CROWDED,
    160007: _CROWDED,
}


@contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except discord.HTTPException as error:
        if error.code == UNKNOWN_MESSAGE:
            raise MessageGone from None
        if error.code in _UNREACHABLE:
            raise Unreachable(_UNREACHABLE[error.code]) from None
        if error.code in FILTERED or error.status in {400, 413}:
            raise Rejected from None
        if error.status == 403:
            raise Unreachable(SHUT_OUT) from None
        if error.status == 429:
            raise RetryLater(float(error.response.headers.get("Retry-After", 5))) from None
        raise

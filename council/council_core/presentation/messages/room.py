"""Chooses the web room's own variant of a message, while one of its requests is answered."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from council_core.presentation.messages.english import catalogue

PREFIX = "ROOM."

_answering: ContextVar[object | None] = ContextVar("answering_the_room", default=None)


@contextmanager
def wording_for_the_room() -> Iterator[None]:
    """Uses the room's variants in this task alone: one that it starts may be writing to chat."""
    token = _answering.set(asyncio.current_task())
    try:
        yield
    finally:
        _answering.reset(token)


def variant_of(key: str) -> str:
    """Returns the key of the room's variant if there is one and it is wanted, else `key`."""
    task = _answering.get()
    if task is None or PREFIX + key not in catalogue():
        return key
    try:
        return PREFIX + key if task is asyncio.current_task() else key
    except RuntimeError:  # in a thread
        return key

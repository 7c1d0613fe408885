"""Serves long lists a page at a time."""

from collections.abc import Sized
from typing import Annotated

from fastapi import Depends

from council_core.commands.options import Kind, Option

_OFFSET = Option("How many to skip", Kind.INTEGER, most=1_000_000, name="offset")


async def _offset(offset: str = "0") -> int:
    return _OFFSET.read(offset) or 0


Offset = Annotated[int, Depends(_offset)]


def next_offset(found: Sized, offset: int, size: int) -> int | None:
    """Returns where the next page starts, if any. Ask storage for one more than `size`."""
    return offset + size if len(found) > size else None

"""Long lists come a page at a time."""

from typing import Annotated

from fastapi import Depends

from council_core.commands.options import Kind, Option
from council_core.presentation.wire.shapes import Json

_OFFSET = Option("How many to skip", Kind.INTEGER, most=1_000_000, name="offset")


async def _offset(offset: str = "0") -> int:
    return _OFFSET.read(offset) or 0


Offset = Annotated[int, Depends(_offset)]


def page_of(name: str, found: list[Json], offset: int, size: int) -> Json:
    """Ask storage for one more than `size`, to learn whether another page follows."""
    return {name: found[:size], "nextOffset": offset + size if len(found) > size else None}

"""A table's cells where they stand, before anything is made of them."""

from dataclasses import dataclass, field
from typing import NamedTuple, Self

from council_core.ports.documents import Cell

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet would show it, and its cells."""


class Formatted(str):
    """A spreadsheet cell's text as shown, such as 13%, with the value behind it, such as 0.125."""

    __slots__ = ("value",)
    value: Cell

    def __new__(cls, text: str, value: Cell) -> Self:
        cell = super().__new__(cls, text)
        cell.value = value
        return cell


class Merge(NamedTuple):
    """Cells joined into one, by row numbers and columns from 0. Both ends are included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    rows: list[Row]
    merges: list[Merge] = field(default_factory=list)
    marked: set[int] = field(default_factory=set)
    """The numbers of the rows that the file sets off as headers, by markup or bold type."""


def column_letter(column: int) -> str:
    """Returns a column's name in a spreadsheet: A for 0, AA for 26."""
    before, last = divmod(column, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]

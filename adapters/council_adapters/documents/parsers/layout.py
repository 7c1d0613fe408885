"""Finds the tables among a page's lines by where their words stand, for PDFs and for OCR."""

import re
from bisect import bisect, insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from council_adapters.documents.tables.grid import Grid

_LIST_MARKER = re.compile(r"\W|\(?(\d{1,2}|[a-z]|[ivx]+)[.)]|\d+(\.\d+)+\.?", re.IGNORECASE)
_LONGEST_LABEL = 55
_WIDEST_ROW_GAP = 5
"""In heights of a line."""


class Box(NamedTuple):
    """A rectangle on a page whose heights count upwards."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def is_level_with(self, other: "Box") -> bool:
        shared = min(self.top, other.top) - max(self.bottom, other.bottom)
        return shared > 0.4 * min(self.height, other.height)

    def joined(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.bottom, other.bottom),
            max(self.right, other.right),
            max(self.top, other.top),
        )


class Phrase(NamedTuple):
    """Words with no wide gap between them."""

    text: str
    box: Box


Line = list[Phrase]


@dataclass
class _Column:
    left: float
    right: float
    cells: dict[int, str]
    """By row."""


def laid_out(lines: Sequence[Line]) -> Iterator[str | Grid]:
    """Yields a page's plain text and its tables, in the order of its lines."""
    done = at = 0
    while at < len(lines):
        if not _is_row(lines[at]):
            at += 1
            continue
        start, end = _extent(lines, at, done)
        if grid := _grid(level_lines([phrase for line in lines[start:end] for phrase in line])):
            yield _plain(lines[done:start])
            yield grid
            done = end
        at = end
    yield _plain(lines[done:])


def level_lines(phrases: Sequence[Phrase]) -> list[Line]:
    """Returns phrases as the lines that the eye sees, from the top and from the left."""
    lines: list[Line] = []
    for phrase in sorted(phrases, key=lambda each: -each.box.top - each.box.bottom):
        if lines and lines[-1][0].box.is_level_with(phrase.box):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda each: each.box.left) for line in lines]


def _plain(lines: Sequence[Line]) -> str:
    return "\n".join(" ".join([phrase.text for phrase in line]) for line in lines)


def _is_row(line: Line) -> bool:
    if len(line) == 2:  # A list's item has a gap too, but words after it.
        return not (_LIST_MARKER.fullmatch(line[0].text) and any(map(str.isalpha, line[1].text)))
    return len(line) > 2


def _extent(lines: Sequence[Line], row: int, earliest: int) -> tuple[int, int]:
    """Returns where the table of a row starts and ends. A wrapped cell has lines of its own."""
    widest, area = lines[row], lines[row][0].box
    reach = _WIDEST_ROW_GAP * max(phrase.box.height for phrase in widest)

    def belongs(line: Line) -> bool:
        box = line[0].box
        near = area.bottom - reach < box.top and box.bottom < area.top
        crossed = sum(box.left < each.box.right and each.box.left < box.right for each in widest)
        prose = len(line[0].text) > _LONGEST_LABEL and box.left < widest[0].box.right
        return near and (_is_row(line) or (len(line) == 1 and crossed < 2 and not prose))

    start, end = row, row + 1
    while start > earliest and belongs(lines[start - 1]):
        start -= 1
    for at in range(end, len(lines)):
        if not belongs(line := lines[at]):
            break
        widest, area = max(widest, line, key=len), area.joined(line[0].box)
        if len(line) > 1 or line[0].box.left > widest[0].box.right:
            end = at + 1
    return start, end


def _grid(rows: Sequence[Line]) -> Grid | None:
    """Returns the rows in columns, or None if their phrases do not line up."""
    if sum(len(row) > 1 for row in rows) < max(2, len(rows) / 4):
        return None
    columns: list[_Column] = []
    # The first row comes last, since headings are often aligned unlike what is under them.
    for number, row in sorted(enumerate(rows[1:], 1), key=lambda each: -len(each[1])):
        if not all(_place(phrase, number, columns) for phrase in row):
            return None
    loose = [heading for heading in rows[0] if not _under(heading.box, columns)]
    if not all(_place(heading, 0, columns) for heading in rows[0] if heading not in loose):
        return None
    _place_loose_headings(loose, columns)
    return Grid([(at + 1, [c.cells.get(at, "") for c in columns]) for at in range(len(rows))])


def _under(box: Box, columns: list[_Column]) -> list[_Column]:
    return [each for each in columns if box.left < each.right and each.left < box.right]


def _place(phrase: Phrase, row: int, columns: list[_Column]) -> bool:
    """Puts a phrase in the first column that it overlaps, or a new one. False if that is taken."""
    text, box = phrase
    column, *others = _under(box, columns) or [_Column(box.left, box.right, {})]
    if row in column.cells:
        return False
    if not column.cells:
        insort(columns, column, key=lambda each: each.left)
    column.cells[row] = text
    if row and not others:  # Words that run over several columns must not join them.
        column.left, column.right = min(column.left, box.left), max(column.right, box.right)
    return True


def _place_loose_headings(headings: Line, columns: list[_Column]) -> None:
    """Gives headings that overlap no column to those without one, if there is only one way to."""
    bare = [column for column in columns if 0 not in column.cells]
    places = [bisect(columns, heading.box.left, key=lambda each: each.left) for heading in headings]
    if len(bare) == len(headings) and all(
        column in columns[max(at - 1, 0) : at + 1] for column, at in zip(bare, places, strict=True)
    ):
        for column, heading in zip(bare, headings, strict=True):
            column.cells[0] = heading.text
    else:
        for heading in headings:
            _place(heading, 0, columns)

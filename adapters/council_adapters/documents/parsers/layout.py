"""Finds the tables among a page's lines by where their words stand, for PDFs and for OCR."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from council_adapters.documents.tables.grid import Grid

_LIST_MARKER = re.compile(r"\W|\(?(\d{1,2}|[a-z]|[ivx]+)[.)]|\d+(\.\d+)+\.?", re.IGNORECASE)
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
        return not (_LIST_MARKER.fullmatch(line[0].text) and line[1].text[:1].isalpha())
    return len(line) > 2


def _extent(lines: Sequence[Line], row: int, earliest: int) -> tuple[int, int]:
    """Returns where the table of a row starts and ends. A wrapped cell has lines of its own."""
    widest, area = lines[row], lines[row][0].box
    reach = _WIDEST_ROW_GAP * max(phrase.box.height for phrase in widest)

    def belongs(line: Line) -> bool:
        box = line[0].box
        near = area.bottom - reach < box.top and box.bottom < area.top
        crossed = sum(box.left < each.box.right and each.box.left < box.right for each in widest)
        return near and (_is_row(line) or (len(line) == 1 and crossed < 2))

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
    if sum(len(row) > 1 for row in rows) < 2:
        return None
    columns: list[_Column] = []
    for number, row in sorted(enumerate(rows), key=lambda each: -len(each[1])):
        for text, box in row:
            under = [each for each in columns if box.left < each.right and each.left < box.right]
            if not under:
                columns.append(_Column(box.left, box.right, {number: text}))
                columns.sort(key=lambda each: each.left)
            elif number in under[0].cells:
                return None
            else:
                under[0].cells[number] = text
                if len(under) == 1:  # A heading over several columns must not join them.
                    under[0].left = min(under[0].left, box.left)
                    under[0].right = max(under[0].right, box.right)
    for heading, figures in list(pairwise(columns)):
        # A heading set to the left may not reach its figures, which are set to the right.
        if heading.cells.keys() == {0} and 0 not in figures.cells:
            figures.cells |= heading.cells
            columns.remove(heading)
    return Grid([(at + 1, [c.cells.get(at, "") for c in columns]) for at in range(len(rows))])

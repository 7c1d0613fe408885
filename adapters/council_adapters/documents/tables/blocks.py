"""Divides a grid into its tables, and gives each as lines of text and as rows to compute on."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from council_adapters.documents.tables.grid import Grid, Row, filled
from council_adapters.documents.tables.headers import (
    SAMPLE_ROWS,
    column_names,
    find_header,
    later_headers,
    usual_kind,
)
from council_adapters.documents.tables.values import Kind, kind_of, typed
from council_core.ports.documents import Cell, Table

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totale|totaal|合計|合计):?", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    """One table of a grid with its titles, or a note that stands by itself."""

    grid: Grid
    rows: list[Row]
    header: range
    """Positions in `rows`."""

    @property
    def columns(self) -> range:
        left = min(cells.index(next(filter(None, cells))) for _, cells in self.rows)
        return range(left, max(len(cells) for _, cells in self.rows))

    @property
    def is_table(self) -> bool:
        alone = len(self.rows) == len(self.grid.rows)
        return alone or bool(self.header) or any(len(filled(cells)) > 1 for _, cells in self.rows)

    def lines(self) -> list[tuple[int, str]]:
        """Returns each row's number and its cells between bars, with the empty ones kept."""
        columns = self.columns
        titles = self.header.start if len(columns) > 1 else len(self.rows)
        return [
            (number, " ".join(filled(cells)) if at < titles else _line(cells, columns))
            for at, (number, cells) in enumerate(self.rows)
        ]

    def table(self, name: str) -> tuple[Table, dict[str, str]]:
        """Returns the rows under the header, and an example from each column that is in doubt."""
        columns, header = self.columns, self.rows[self.header.start : self.header.stop]
        repeats = [cells for _, cells in header]
        records = [cells for _, cells in self.rows[self.header.stop :] if cells not in repeats]
        names = column_names(header, self.grid, columns)
        read = [
            typed([cells[at] if at < len(cells) else "" for cells in records]) for at in columns
        ]
        doubts = {name: c.doubtful for name, c in zip(names, read, strict=True) if c.doubtful}
        rows = list(zip(*(column.values for column in read), strict=True))
        return Table(name, names, rows[:-1] if _ends_in_its_total(rows) else rows), doubts


def blocks_of(grid: Grid) -> list[Block]:
    """Returns the grid's tables. An empty row ends one, unless the same records go on below it."""
    grid = Grid(_tidied(grid), grid.merges, grid.marked)
    tables: list[list[Row]] = []
    for run in _runs(grid.rows):
        if tables and _goes_on(tables[-1], run, grid):
            tables[-1] += run
        else:
            tables.append(run)
    parts = [
        rows[start:end]
        for rows in tables
        for start, end in pairwise([0, *later_headers(rows, find_header(rows, grid), grid), None])
    ]
    return [Block(grid, rows, find_header(rows, grid)) for rows in parts]


def _tidied(grid: Grid) -> list[Row]:
    """Returns the rows that hold anything. A label merged down several is repeated in each."""
    rows: dict[int, list[str]] = {}
    for number, cells in grid.rows:
        row = list(cells)
        while row and not row[-1]:
            row.pop()
        if row:
            rows[number] = row
    last = max(rows, default=0)
    for top, left, bottom, _ in grid.merges:
        label = "".join(rows.get(top, [])[left : left + 1])
        if label and kind_of(label) is not Kind.NUMBER:  # A repeated figure would be summed twice.
            for row in filter(None, map(rows.get, range(top + 1, min(bottom, last) + 1))):
                row += [""] * (left + 1 - len(row))
                row[left] = label
    return list(rows.items())


def _runs(rows: list[Row]) -> Iterator[list[Row]]:
    """Yields the rows between empty ones. A file with one after every row is a single run."""
    gaps = [at for at, (a, b) in enumerate(pairwise(rows), 1) if b[0] > a[0] + 1]
    if len(gaps) == len(rows) - 1:
        gaps = []
    if rows:
        yield from (rows[start:end] for start, end in pairwise([0, *gaps, len(rows)]))


def _goes_on(table: Sequence[Row], run: Sequence[Row], grid: Grid) -> bool:
    """Whether the rows after a gap are more records of the table above it."""
    if run[0][1] == table[0][1]:
        return True
    if find_header(run, grid):
        return False
    above = [cells for _, cells in table[-SAMPLE_ROWS:]]
    below = [cells for _, cells in run[:SAMPLE_ROWS]]
    width = max(map(len, above))
    if max(map(len, below)) != width:
        return False
    if find_header([*table[:SAMPLE_ROWS], *run[:SAMPLE_ROWS]], grid).stop == len(table):
        return True  # The gap is between a header and its records.
    above = above[find_header(table, grid).stop :] if len(table) <= SAMPLE_ROWS else above
    columns = list(zip(_transposed(above), _transposed(below), strict=False))
    kinds = [{usual_kind(a), usual_kind(b)} for a, b in columns]
    if any(len(pair - {Kind.MISSING}) > 1 for pair in kinds):
        return False
    figures = {Kind.NUMBER} in kinds or {Kind.DATE} in kinds
    return figures or any(set(filled(a)) & set(b) for a, b in columns)


def _ends_in_its_total(rows: Sequence[Sequence[Cell]]) -> bool:
    """Whether the last row is called a total, and is one. A sum over it would come out double."""
    if len(rows) < 3 or not any(_TOTAL.fullmatch(str(cell)) for cell in rows[-1]):
        return False
    return any(
        math.isclose(total, sum(c for c in above if isinstance(c, int | float)), abs_tol=0.01)
        for *above, total in zip(*rows, strict=True)
        if isinstance(total, int | float)
    )


def _transposed(rows: list[list[str]]) -> list[list[str]]:
    return [list(column) for column in zip_longest(*rows, fillvalue="")]


def _line(cells: list[str], columns: range) -> str:
    shown = [cell.replace("|", r"\|") for cell in cells[columns.start :]]
    return f"| {' | '.join(shown)} |" + "  |" * (columns.stop - len(cells))

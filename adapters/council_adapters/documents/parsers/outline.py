"""Gathers what a parser finds into a `Reading`, in sections that a reader can find again."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import count
from typing import TypeVar

from council_adapters.documents.decoding import one_line, tidy
from council_adapters.documents.limits import MAX_SCANS, Budget
from council_adapters.documents.parsers.notation import spelled
from council_adapters.documents.tables.blocks import Block, blocks_of
from council_adapters.documents.tables.grid import Formatted, Grid
from council_core.ports.documents import Reading, Scan, Section, Table, both_warnings
from council_core.ports.models import Image
from council_core.reasons import Reason

_SECTION_CHARACTERS = 900
_LONGEST_REPEATED_HEADER = 2000

T = TypeVar("T")
Line = tuple[int, str]
"""A line's number and its text."""


class Outline:
    """A file's text, tables, pictures and warnings, in order and within the limits."""

    def __init__(self, title: str = "", outer: "Outline | None" = None) -> None:
        self.title = title
        self.image: Image | None = None
        """Set if the file is a picture."""
        self.pictures_left_out = 0
        self.is_inner = outer is not None
        """Whether the file is inside an archive or an e-mail, whose limits it shares."""
        self.budget: Budget = outer.budget if outer else Budget()
        self._parts: list[tuple[str, list[str]]] = [("", [])]
        self._only_headings = True
        self._tables: dict[str, Table] = {}
        self._scans: list[Scan] = []
        self._scans_left_out: list[str] = []
        self._doubts: list[Reason] = []
        self._warnings: list[Reason] = []

    @property
    def is_empty(self) -> bool:
        return not (self.image or self._scans or any(texts for _, texts in self._parts))

    def start(self, locator: str) -> None:
        """Begins a section, such as a page."""
        self._parts.append((one_line(locator), []))
        self._only_headings = False

    def heading(self, title: str) -> None:
        """Begins a section under a heading. One with nothing under it stays with the next."""
        if title.strip():
            above = self._parts.pop()[1] if self._only_headings else []
            self._parts.append((one_line(spelled(title)), above))
            self.add(title)
            self._only_headings = True

    def add(self, text: str) -> None:
        """Adds a paragraph to the current section."""
        if text := tidy(spelled(text)).strip("\n").rstrip():
            self.budget.count_text(len(text))
            self._append(text)

    def add_part(self, part: str | Grid) -> None:
        if isinstance(part, Grid):
            self.add_table(part)
        else:
            self.add(part)

    def add_lines(self, lines: Iterable[Line]) -> None:
        """Adds whole lines, about a passage's worth a section, located by their numbers."""
        for batch in batches(lines):
            self.start(_span("line", batch))
            self.add("\n".join(line for _, line in batch))

    def add_table(self, grid: Grid, name: str | None = None) -> None:
        """Adds a table that stands among paragraphs. Its name is by default "table 1" and so on."""
        for block in self._blocks(grid):
            for at, (_, text) in enumerate(_passages(block)):
                if at:
                    self.start(self._parts[-1][0])
                self._append(text)
            if len(block.rows) > 1 and len(block.columns) > 1:
                # Such a table is seldom computed on, so doubts about its values give no warning.
                self.keep(
                    block.table(f"table {len(self._tables) + 1}" if name is None else name)[0]
                )

    def add_sheet(self, grid: Grid, name: str = "", *, hidden: bool = False) -> None:
        """Adds a sheet, located as "Costs, rows 2–13". Its largest table takes its name."""
        blocks, name = self._blocks(grid), one_line(name)
        for block in blocks:
            for span, text in _passages(block):
                self.start(_within(f"{name} (hidden)" if hidden else name, span))
                self._append(text)
        tables = [block for block in blocks if block.is_table] or blocks
        largest = max(tables, key=lambda block: len(block.rows) * len(block.columns), default=None)
        for block in tables:
            own_name = name if block is largest else f"{name} {_span('row', block.rows)}".strip()
            table, doubts = block.table(own_name)
            self.keep(table)
            self._doubts += [
                Reason.of("AMBIGUOUS_VALUES.column", column=column[:60], example=example[:30])
                for column, example in doubts.items()
            ]

    def add_remarks(self, sheet: str, remarks: Iterable[tuple[str, str]]) -> None:
        """Adds a sheet's comments and links, each after the cell that it belongs to."""
        self.start(_within(sheet, "comments and links"))
        self.add("\n".join(f"{cell}: {remark}" for cell, remark in remarks if remark.strip()))

    def add_scan(self, locator: str, picture_of: Callable[[T], Image], page: T) -> None:
        """Adds a page that has no text. Its picture is made only if there is room for it."""
        if len(self._scans) < MAX_SCANS:
            self._scans.append(Scan(one_line(locator), picture_of(page)))
        else:
            self._scans_left_out.append(locator)

    def keep(self, table: Table) -> None:
        """Keeps a table to compute on, under a name that no other has."""
        names = (f"{table.name} ({number})" if number > 1 else table.name for number in count(1))
        name = next(name for name in names if name not in self._tables)
        self._tables[name] = replace(table, name=name)

    def include(self, name: str, inner: "Outline") -> None:
        """Adds a file that was inside this one, with its name in front of its locators."""
        self._parts += [(one_line(_within(name, at)), texts) for at, texts in inner._parts]
        for table in inner._tables.values():
            self.keep(replace(table, name=f"{name}/{table.name}".rstrip("/")))
        for scan in [Scan("", inner.image)] if inner.image else inner._scans:
            self.add_scan(_within(name, scan.locator), lambda each: each.image, scan)
        if warning := inner._warning():
            self.warn(Reason.of("PARTLY_READ.inside", file=name, warning=warning))

    def warn(self, warning: Reason) -> None:
        if warning not in self._warnings:
            self._warnings.append(warning)

    def reading(self) -> Reading:
        return Reading(
            one_line(self.title),
            tuple(Section(locator, "\n\n".join(texts)) for locator, texts in self._parts if texts),
            self.image,
            self._warning(),
            tuple(self._tables.values()),
            tuple(self._scans),
        )

    def _append(self, text: str) -> None:
        self._parts[-1][1].append(text)
        self._only_headings = False

    def _warning(self) -> Reason | None:
        warnings = list(self._warnings)
        if self._scans_left_out:
            first = self._scans_left_out[0]
            warnings.append(Reason.of("PARTLY_READ.many_scans", limit=MAX_SCANS, first=first))
        if self.pictures_left_out:
            warnings.append(Reason.of("PARTLY_READ.pictures", count=self.pictures_left_out))
        if self._doubts:
            warnings.append(Reason.of("AMBIGUOUS_VALUES", columns=tuple(self._doubts[:3])))
        return reduce(both_warnings, warnings) if warnings else None

    def _blocks(self, grid: Grid) -> list[Block]:
        blocks = blocks_of(replace(grid, rows=[(at, _plain(cells)) for at, cells in grid.rows]))
        for block in blocks:  # Bars and repeated headers are ours, so they do not count.
            cells = len(block.rows) * len(block.columns)
            self.budget.count_text(max(cells, sum(len("".join(row)) for _, row in block.rows)))
        return blocks


def _plain(cells: list[str]) -> list[str]:
    """Returns a row with each cell tidied, on one line, and with its marks written out."""
    return [c if isinstance(c, Formatted) else " ".join(tidy(spelled(c)).split()) for c in cells]


def _within(outer: str, inner: str) -> str:
    return ", ".join(filter(None, [outer, inner]))


def _passages(block: Block) -> Iterator[tuple[str, str]]:
    """Yields a table's rows a few at a time, each time under its header if that is certain."""
    lines = block.lines()
    above, records = lines[: block.header.stop], lines[block.header.stop :]
    header = above[block.header.start :]
    size = sum(len(line) for _, line in header)
    for at, batch in enumerate(batches(records, max(size, _SECTION_CHARACTERS - size))):
        repeated = header if size <= _LONGEST_REPEATED_HEADER else []
        shown = [*(repeated if at else above), *batch]
        yield _span("row", batch if at else shown), "\n".join(line for _, line in shown)


def _span(unit: str, numbered: Sequence[tuple[int, object]]) -> str:
    first, last = numbered[0][0], numbered[-1][0]
    return f"{unit} {first}" if first == last else f"{unit}s {first}–{last}"


def batches(lines: Iterable[Line], characters: int = _SECTION_CHARACTERS) -> Iterator[list[Line]]:
    """Yields whole lines, about a passage's worth at a time."""
    batch: list[Line] = []
    size = 0
    for number, line in lines:
        if batch and size + len(line) > characters:
            yield batch
            batch, size = [], 0
        batch.append((number, line))
        size += len(line) + 1
    if batch:
        yield batch

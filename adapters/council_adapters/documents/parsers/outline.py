"""Gathers what a parser finds into a `Reading`, in sections that a reader can find again."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from itertools import count, groupby

from council_adapters.documents.decoding import one_line, tidy
from council_adapters.documents.limits import TextBudget
from council_adapters.documents.tables.blocks import Block, blocks_of
from council_adapters.documents.tables.grid import Grid
from council_core.ports.documents import Reading, Section, Table
from council_core.reasons import Reason

_SECTION_CHARACTERS = 900
_LONGEST_REPEATED_HEADER = 2000

Line = tuple[int, str]
"""A line's number and its text."""


class Outline:
    """A file's text, tables and warnings, in order and within the limit on text."""

    def __init__(self) -> None:
        self._parts: list[tuple[str, list[str]]] = [("", [])]
        self._only_headings = True
        self._tables: dict[str, Table] = {}
        self._doubts: list[Reason] = []
        self._warnings: list[Reason] = []
        self._budget = TextBudget()

    def start(self, locator: str) -> None:
        """Begins a section, such as a page."""
        self._parts.append((one_line(locator), []))
        self._only_headings = False

    def heading(self, title: str) -> None:
        """Begins a section under a heading. One with nothing under it stays with the next."""
        if title.strip():
            above = self._parts.pop()[1] if self._only_headings else []
            self._parts.append((one_line(title), above))
            self.add(title)
            self._only_headings = True

    def add(self, text: str) -> None:
        """Adds a paragraph to the current section."""
        if text := self._budget.spend(tidy(text).strip("\n").rstrip()):
            self._parts[-1][1].append(text)
            self._only_headings = False

    def add_lines(self, lines: Iterable[Line]) -> None:
        """Adds whole lines, about a passage's worth a section, located by their numbers."""
        for batch in batches(lines):
            self.start(_span("line", batch))
            self.add("\n".join(line for _, line in batch))

    def add_table(self, grid: Grid) -> None:
        """Adds a table that stands among paragraphs, and names it "table 1" and so on."""
        for block in self._blocks(grid):
            for at, (_, text) in enumerate(_passages(block)):
                if at:
                    self.start(self._parts[-1][0])
                self._parts[-1][1].append(text)
                self._only_headings = False
            if len(block.rows) > 1 and len(block.columns) > 1:
                self._keep(block, f"table {len(self._tables) + 1}")

    def add_sheet(self, grid: Grid, name: str = "", *, hidden: bool = False) -> None:
        """Adds a sheet, located as "Costs, rows 2–13". Its largest table takes its name."""
        blocks, name = self._blocks(grid), one_line(name)
        shown = f"{name} (hidden)" if hidden else name
        for block in blocks:
            for span, text in _passages(block):
                self.start(f"{shown}, {span}" if name else span)
                self._parts[-1][1].append(text)
        tables = [block for block in blocks if block.is_table] or blocks
        largest = max(tables, key=lambda block: len(block.rows) * len(block.columns), default=None)
        for block in tables:
            span = _span("row", block.rows)
            self._keep(block, name if block is largest else f"{name} {span}".strip())

    def warn(self, warning: Reason | None) -> None:
        if warning and warning not in self._warnings:
            self._warnings.append(warning)

    def reading(self, title: str) -> Reading:
        sections = [Section(locator, "\n\n".join(texts)) for locator, texts in self._parts if texts]
        warnings = list(self._warnings)
        if self._doubts:
            warnings.append(Reason.of("AMBIGUOUS_VALUES", columns=tuple(self._doubts[:3])))
        return Reading(
            one_line(title),
            tuple(sections),
            warning=reduce(_both, warnings) if warnings else None,
            tables=tuple(self._tables.values()),
        )

    def _blocks(self, grid: Grid) -> list[Block]:
        blocks = blocks_of(grid)
        for block in blocks:  # Bars and repeated headers are ours, so they do not count.
            cells = len(block.rows) * len(block.columns)
            self._budget.count(max(cells, sum(len("".join(row)) for _, row in block.rows)))
        return blocks

    def _keep(self, block: Block, name: str) -> None:
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        table, doubts = block.table(next(name for name in names if name not in self._tables))
        self._tables[table.name] = table
        for column, example in doubts.items():
            doubt = Reason.of("AMBIGUOUS_VALUES.column", column=column[:60], example=example[:30])
            self._doubts.append(doubt)


def _both(first: Reason, second: Reason) -> Reason:
    return Reason.of("PARTLY_READ.both", first=first, second=second)


def _passages(block: Block) -> Iterator[tuple[str, str]]:
    """Yields a table's rows a few at a time, each time under its header if that is certain."""
    lines = block.lines()
    above, records = lines[: block.header.stop], lines[block.header.stop :]
    header = above[block.header.start :]
    size = sum(len(line) for _, line in header)
    for at, batch in enumerate(batches(records, max(size, _SECTION_CHARACTERS - size))):
        repeated = header if size <= _LONGEST_REPEATED_HEADER else []
        shown = [*(repeated if at else above), *batch]
        yield _span("row", batch if at else shown), tidy("\n".join(line for _, line in shown))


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


def picture_warning(numbers: Sequence[int], unit: str) -> Reason | None:
    """Returns a warning that names the pages or slides that gave no text."""
    if not numbers:
        return None
    spans = []
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        spans.append(f"{first}–{rest[-1]}" if rest else str(first))
    shown = ", ".join(spans[:12])
    others = Reason.of("PARTLY_READ.and_others", numbers=shown, count=len(numbers))
    key = f"PARTLY_READ.{unit}s" if len(numbers) > 1 else f"PARTLY_READ.{unit}"
    return Reason.of(key, numbers=others if spans[12:] else shown)

"""Tables as lines that keep their meaning alone: "Item: Rent; Cost: 1,200"."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from council_adapters.documents.limits import TextBudget
from council_adapters.documents.parsers.delimited import Row
from council_adapters.documents.parsers.outline import numbered_sections
from council_core.ports.documents import Section

_LOOK_AHEAD = 20
_NUMBER = re.compile(r"[-+−(]?[$€£¥]? ?[-−]?\d[\d.,' ]*([eE][-+]?\d+)? ?[%$€£¥)]?")
_UNIT = re.compile(r"[(\[]\D{1,15}[)\]]|[kM]?[$€£¥%][kmM]?|USD|EUR|GBP|°[CF]|[kmc]?m|[km]?g|m?s|h")
_PERIOD = re.compile(r"(19|20)\d\d(-\d\d){0,2}|\d\d?[./]\d\d?[./](19|20)?\d\d")


def sheet_sections(rows: Iterable[Row], name: str = "") -> list[Section]:
    """A few rows a section, located as "Costs, rows 2–13"."""
    return numbered_sections(_lines(_squeezed(rows)), "row", name)


def table_text(cells: Iterable[Sequence[str]]) -> str:
    """A table that stands among paragraphs."""
    rows = _squeezed(enumerate(map(list, cells), 1))
    # In prose, two columns are as often labels and values as a header and records.
    pairs = all(len(row) <= 2 for _, row in rows)
    if pairs and not all(_NUMBER.fullmatch(row[-1]) for _, row in rows[1:]):
        return "\n".join(": ".join(filter(None, row)) for _, row in rows)
    return "\n".join(line for _, line in _lines(rows))


def _squeezed(rows: Iterable[Row]) -> list[Row]:
    budget = TextBudget()
    kept = []
    for number, cells in rows:
        row = [budget.spend(" ".join(cell.split())) for cell in cells]
        while row and not row[-1]:
            row.pop()
        if row:
            kept.append((number, row))
    return kept


def _lines(rows: list[Row]) -> Iterator[tuple[int, str]]:
    budget = TextBudget()
    wide = _width(rows) > 2
    for index, table in enumerate(_tables(rows)):
        export_details = index == 0 and wide and _width(table) <= 2 and len(table) < _LOOK_AHEAD
        at = None if export_details else _header_index(table)
        for number, cells in table if at is None else table[:at]:
            yield number, " | ".join(cells).strip(" |")
        if at is None:
            continue
        header, body = _column_names(table, at), table[at + 1 :]
        if len(body) > 1 and all(map(_UNIT.fullmatch, filter(None, body[0][1]))):
            units = zip_longest(header, body.pop(0)[1], fillvalue="")
            header = [f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in units]
        for number, cells in body:
            named = zip_longest(header, cells, fillvalue="")
            line = "; ".join(f"{name}: {cell}" if name else cell for name, cell in named if cell)
            yield number, budget.spend(line)


def _tables(rows: list[Row]) -> Iterator[list[Row]]:
    """Splits where an empty row is followed by a new header, as in a sheet of several tables."""
    start = 0
    for at in range(1, len(rows)):
        if rows[at][0] > rows[at - 1][0] + 1 and _starts_table(rows[at : at + 3]):
            yield rows[start:at]
            start = at
    yield rows[start:]


def _starts_table(rows: list[Row]) -> bool:
    if len(_filled(rows[0][1])) == 1:  # its title
        rows = rows[1:]
    if len(rows) < 2 or not _is_header(rows[0][1], [cells for _, cells in rows[1:]]):
        return False
    figures = [
        name for name, cell in zip(rows[0][1], rows[1][1], strict=False) if _NUMBER.fullmatch(cell)
    ]
    return any(figures) and not all(name.lower() in {"n/a", "na", "-", "tbd"} for name in figures)


def _header_index(table: list[Row]) -> int | None:
    """Finds the header below any titles, or None where the table starts with its data."""
    top = [cells for _, cells in table[: 2 * _LOOK_AHEAD]]
    for at, cells in enumerate(top[:_LOOK_AHEAD]):
        below = top[at + 1 : at + 1 + _LOOK_AHEAD]
        if below and _is_header(cells, below):
            return at
        if sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) and _spans(cells, below):
            return None
    return None


def _is_header(cells: list[str], below: list[list[str]]) -> bool:
    if not _spans(cells, below) or (len(cells) == 2 and cells[0].endswith(":")):
        return False
    for column, cell in enumerate(cells):
        if _PERIOD.fullmatch(cell):
            # A year or a date heads a column of figures, but not a column of other dates.
            if all(_PERIOD.fullmatch(row[column]) for row in below if column in _filled(row)):
                return False
        elif _NUMBER.fullmatch(cell):
            return False
    return True


def _spans(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row covers the columns in use below it. The corner may be blank."""
    uses = Counter(column for row in below for column in _filled(row))
    in_use = sorted(column for column, count in uses.items() if count * 2 >= len(below))
    filled = _filled(cells)
    uncovered = set(in_use[1:]) - filled
    return (len(filled) > 1 or not cells[0]) and len(uncovered) <= len(in_use) // 5


def _column_names(table: list[Row], at: int) -> list[str]:
    """Returns the header. A repeated name gains its group's from above: "Q1 Cost", "Q2 Cost"."""
    header = table[at][1]
    names = list(filter(None, header))
    if at == 0 or len(set(names)) == len(names) or len(table[at - 1][1]) < 2:
        return header
    grouped, group = [], ""
    for above, name in zip_longest(table[at - 1][1], header, fillvalue=""):
        group = above or group
        grouped.append(name if group == name else f"{group} {name}".strip())
    return grouped


def _width(rows: list[Row]) -> int:
    return max((len(cells) for _, cells in rows), default=0)


def _filled(cells: list[str]) -> set[int]:
    return {column for column, cell in enumerate(cells) if cell}

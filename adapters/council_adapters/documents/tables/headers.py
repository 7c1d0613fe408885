"""Finds a table's header, and only where the table itself shows that it is one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest

from council_adapters.documents.tables.grid import Grid, Row, column_letter, filled
from council_adapters.documents.tables.values import Kind, kind_of

SAMPLE_ROWS = 60
_MOST_TITLES = 10
_FIGURES = {Kind.NUMBER, Kind.DATE}
_YEAR = re.compile(r"(19|20)\d\d")
_UNIT = re.compile(r"[(\[]\D{1,15}[)\]]|[kM]?[$€£¥%][kmM]?|USD|EUR|GBP|°[CF]|[kmc]?m|[km]?g|m?s|h")
# Nothing else tells a header from a record in a short table of words.
_HEADING_WORD = re.compile(
    r"(\b|_)(id|name|first ?name|last ?name|surname|title|type|category|status|date|description"
    r"|notes?|comments?|owner|assignee|role|team|department|company|customer|client|vendor|supplier"
    r"|product|item|plan|task|project|feature|option|risk|priority|city|country|region|location"
    r"|address|e-?mail address|contact|question|answer|key|value|code|verdict|decision|result"
    r"|nombre|ciudad|estado|tipo|nom|ville|statut|vorname|stadt|ort|typ|nome|cidade)(\b|_)",
    re.IGNORECASE,
)
# These stand in a record where its figure would, so they are no sign of a header.
_IN_PLACE_OF_A_FIGURE = {
    *("absent", "cancelled", "closed", "free", "included", "missing", "nil", "on request"),
    *("open", "pending", "tba", "tbc", "unlimited", "unpaid", "varies", "waived", "withheld"),
}

Cells = list[str]


def find_header(rows: Sequence[Row], grid: Grid) -> range:
    """Returns the positions of the header's rows, below any titles. Empty if it is in doubt."""
    top = [cells for _, cells in rows[: _MOST_TITLES + SAMPLE_ROWS]]
    width = max(len(filled(cells)) for cells in top)
    start = next((at for at, cells in enumerate(top) if not _is_title(cells, width)), len(top))
    if start > _MOST_TITLES or start + 1 >= len(top):
        return range(0)
    first, second, *below = top[start:]
    # Totals are set in bold too.
    marked = [
        at in grid.marked and not _has_figures(cells) for at, cells in rows[start : start + 3]
    ]
    if below and not _has_figures(first) and _continues_header(first, second, below):
        return range(start, start + 2)
    if marked == [True, True, False]:
        return range(start, start + 2)
    if marked[:2] == [True, False] or _heads(first, [second, *below]):
        return range(start, start + 1)
    return range(0)


def later_headers(rows: Sequence[Row], header: range, grid: Grid) -> list[int]:
    """Returns where other tables start right under this one, with no empty row between."""
    names = [cells for _, cells in rows[header.start : header.stop]]
    sample = [cells for _, cells in rows[header.stop : header.stop + SAMPLE_ROWS]]
    figures = [
        at for at, (_, cells) in enumerate(_columns([], sample)) if usual_kind(cells) in _FIGURES
    ]
    starts = []
    for at in range(header.stop + 1, len(rows) - 1) if header and figures else ():
        number, cells = rows[at]
        if len(cells) <= figures[0] or not cells[figures[0]][:1].isalpha() or cells in names:
            continue
        # Words among figures are not enough, since a record may have them.
        certain = number in grid.marked or cells[0] == names[0][0] or _are_usual_headings(cells)
        if certain and all(cells[:1]) and find_header(rows[at : at + SAMPLE_ROWS], grid):
            starts.append(at)
    return starts


def column_names(header: Sequence[Row], grid: Grid, columns: range) -> list[str]:
    """Returns a unique name for each column: what stands above it, or else its letter."""
    above = {(number, at): cell for number, cells in header for at, cell in enumerate(cells)}
    for top, left, _, right in grid.merges:
        if text := above.get((top, left)):
            above |= {(top, at): text for at in range(left, min(right + 1, columns.stop))}
    names: dict[str, None] = {}
    for at in columns:
        stacked = (above.get((number, at), "") for number, _ in header)
        parts = [part for part in dict.fromkeys(stacked) if part.strip("-–—")]
        if len(parts) > 1 and _UNIT.fullmatch(parts[-1]):
            parts[-1] = f"({parts[-1].strip('()[]')})"
        name = " ".join(parts) or column_letter(at)
        while name in names:
            name = f"{name} ({column_letter(at)})"
        names[name] = None
    return list(names)


def usual_kind(cells: Sequence[str]) -> Kind:
    """Returns the kind of most of a column's cells, or TEXT if no kind has a clear lead."""
    kinds = Counter(kind for kind in map(kind_of, cells) if kind is not Kind.MISSING)
    if not kinds:
        return Kind.MISSING
    [(kind, count)] = kinds.most_common(1)
    return kind if count >= 0.65 * kinds.total() else Kind.TEXT


def _is_title(cells: Cells, width: int) -> bool:
    texts = filled(cells)
    return len(texts) < width and (len(texts) == 1 or (len(texts) == 2 and texts[0].endswith(":")))


def _columns(row: Cells, below: Sequence[Cells]) -> list[tuple[str, Cells]]:
    """Returns each cell of a row with the filled cells under it."""
    return [(top, filled(rest)) for top, *rest in zip_longest(row, *below, fillvalue="")]


def _has_figures(row: Cells) -> bool:
    return any(kind_of(cell) is Kind.NUMBER and not _YEAR.fullmatch(cell) for cell in row)


def _are_units(row: Cells) -> bool:
    texts = [cell for cell in row if kind_of(cell) is not Kind.MISSING]
    return bool(texts) and all(map(_UNIT.fullmatch, texts))


def _continues_header(first: Cells, second: Cells, below: Sequence[Cells]) -> bool:
    """Whether the second row holds units, or names the columns of figures under groups' names."""
    figures = [name for name, cells in _columns(second, below) if usual_kind(cells) is Kind.NUMBER]
    if figures and _are_units(second):
        return True
    grouped = len(filled(first)) < len(filled(second)) or not all(first)
    return grouped and len(figures) > 1 and all(kind_of(name) is Kind.TEXT for name in figures)


def _heads(row: Cells, below: Sequence[Cells]) -> bool:
    """Whether a row cannot be a record like those below it."""
    below = [cells for cells in below if cells != row]  # A printout repeats its header.
    columns = [(top, cells) for top, cells in _columns(row, below) if top]
    years = [int(top) for top, cells in columns if _is_year_over_figures(top, cells)]
    unlike = len(years) > 1 and {b - a for a, b in pairwise(years)} in ({1}, {-1})
    for top, cells in columns:
        kind, usual = kind_of(top), usual_kind(cells)
        if _is_year_over_figures(top, cells) or top.lower() in _IN_PLACE_OF_A_FIGURE:
            continue
        if kind is Kind.NUMBER or (kind is usual and (kind is Kind.DATE or top in cells)):
            return False
        unlike |= kind is not Kind.MISSING and kind is not usual and usual in _FIGURES
    return unlike or _heads_words(columns)


def _is_year_over_figures(top: str, cells: Cells) -> bool:
    return bool(_YEAR.fullmatch(top)) and not any(map(_YEAR.fullmatch, cells[:3]))


def _are_usual_headings(row: Cells) -> bool:
    usual = sum(len(top) < 30 and bool(_HEADING_WORD.search(top)) for top in row)
    return usual >= max(2, len(filled(row)) / 2)


def _heads_words(columns: Sequence[tuple[str, Cells]]) -> bool:
    """Whether a row of words is made of usual headings, or stands out from a regular column."""
    if _are_usual_headings([top for top, _ in columns]) and not any(
        all(map(_HEADING_WORD.search, cells)) for _, cells in columns if len(cells) > 1
    ):
        return True
    return any(
        kind_of(top) is Kind.TEXT and _is_regular(cells) and not _is_regular([top, *cells])
        for top, cells in columns
    )


def _is_regular(cells: Cells) -> bool:
    """Whether a column holds only codes or addresses, or only a few values many times each."""
    coded = len(cells) > 2 and all(re.fullmatch(r"\S*[\d@]\S*", cell) for cell in cells)
    return coded or (len(cells) >= 12 and min(Counter(cells).values()) >= 4)

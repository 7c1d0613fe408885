"""Excel: every sheet, a few rows a section."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import repeat
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from council_adapters.documents.limits import TextBudget
from council_adapters.documents.parsers.cells import as_shown
from council_adapters.documents.parsers.delimited import Row
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.parsers.tables import sheet_sections
from council_core.ports.documents import Reading

# The streaming reader, which keeps memory flat, reports neither of these.
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


def read(source: Source) -> Reading:
    package = zipfile.ZipFile(io.BytesIO(source.data))
    budget = TextBudget()
    sections, formulas = [], None
    for sheet in _open(source, results=True).worksheets:
        markup = package.read(sheet._worksheet_path)
        if formulas is None and _NO_RESULT.search(markup):
            formulas = _open(source, results=False)
        rows = _rows(sheet, formulas[sheet.title] if formulas else None)
        name = sheet.title if sheet.sheet_state == "visible" else f"{sheet.title} (hidden)"
        for section in sheet_sections(_fill_merged(rows, markup), name):
            budget.spend(section.text)
            sections.append(section)
    return Reading(source.name, sections)


def _open(source: Source, *, results: bool) -> Any:
    workbook = load_workbook(
        io.BytesIO(source.data), read_only=True, data_only=results, keep_links=False
    )
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the sheet.
    return workbook


def _rows(sheet: Any, formulas: Any) -> Iterator[Row]:
    typed_rows = formulas.values if formulas else repeat(())
    for number, (cells, typed) in enumerate(zip(sheet.rows, typed_rows, strict=False), 1):
        shown = [unescape(as_shown(cell.value, cell.number_format)) for cell in cells]
        for column, entry in enumerate(typed):
            # Programs write formulas without results, which Excel works out on opening.
            if isinstance(entry, str) and not shown[column] and cells[column].data_type == "n":
                shown[column] = f"{entry} (not calculated)"
        yield number, shown


def _fill_merged(rows: Iterator[Row], markup: bytes) -> Iterator[Row]:
    """Repeats a cell that is merged over several rows in each of them."""
    starts: dict[int, list[tuple[int, int]]] = {}
    for reference in _MERGE.findall(markup):
        left, top, _, bottom = range_boundaries(reference.decode())
        starts.setdefault(top, []).append((left - 1, bottom))

    carried: dict[int, tuple[str, int]] = {}
    for number, cells in rows:
        if any(cells):
            for column, (text, last_row) in carried.items():
                if number <= last_row:
                    cells.extend([""] * (column + 1 - len(cells)))
                    cells[column] = text
        for column, last_row in starts.get(number, ()):
            if column < len(cells):
                carried[column] = cells[column], last_row
        yield number, cells

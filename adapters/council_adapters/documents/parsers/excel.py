"""Excel: every sheet, a few rows a section."""

import io
import re
import zipfile
from itertools import repeat
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from council_adapters.documents.parsers.cells import as_cell
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid, Merge
from council_core.ports.documents import Reading

# The streaming reader, which keeps memory flat, reports neither of these.
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_NO_RESULT = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


def read(source: Source) -> Reading:
    package = zipfile.ZipFile(io.BytesIO(source.data))
    outline, formulas = Outline(), None
    for sheet in _open(source, results=True).worksheets:
        markup = package.read(sheet._worksheet_path)
        if formulas is None and _NO_RESULT.search(markup):
            formulas = _open(source, results=False)
        grid = _grid(sheet, formulas[sheet.title] if formulas else None)
        for reference in _MERGE.findall(markup):
            left, top, right, bottom = range_boundaries(reference.decode())
            grid.merges.append(Merge(top, left - 1, bottom, right - 1))
        outline.add_sheet(grid, sheet.title, hidden=sheet.sheet_state != "visible")
    return outline.reading(source.name)


def _open(source: Source, *, results: bool) -> Any:
    workbook = load_workbook(
        io.BytesIO(source.data), read_only=True, data_only=results, keep_links=False
    )
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the sheet.
    return workbook


def _grid(sheet: Any, formulas: Any) -> Grid:
    grid = Grid([])
    typed_rows = formulas.values if formulas else repeat(())
    for number, (cells, typed) in enumerate(zip(sheet.rows, typed_rows, strict=False), 1):
        shown = [
            unescape(cell.value)
            if cell.data_type == "s" and cell.value
            else as_cell(cell.value, cell.number_format)
            for cell in cells
        ]
        for column, entry in enumerate(typed):
            # Programs write formulas without results, which Excel works out on opening.
            if isinstance(entry, str) and not shown[column] and cells[column].data_type == "n":
                shown[column] = f"{entry} (not calculated)"
        grid.rows.append((number, shown))
        if all(cell.font.b for cell in cells if cell.value is not None):
            grid.marked.add(number)
    return grid

"""Excel's old binary workbooks."""

import io
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.sheets.cells import CellStyle
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid, Merge
from council_core.ports.documents import Unreadable

_POSITIONS = {1: notation.RAISED, 2: notation.LOWERED}
_START_OF_CHART = b"\x09\x08\x10\x00\x00\x06\x20\x00"
"""The record that opens a chart, which xlrd skips without a word."""


def read(source: Source, outline: Outline) -> None:
    try:
        book = xlrd.open_workbook(
            file_contents=source.data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable("FILE_ENCRYPTED") from error
        raise
    outline.pictures_left_out += source.data.count(_START_OF_CHART)
    styles = [_style(book, record) for record in book.xf_list]
    for sheet in book.sheets():
        outline.add_sheet(_grid(sheet, styles), sheet.name, hidden=bool(sheet.visibility))
        outline.add_remarks(sheet.name, list(_remarks(sheet)))


def _style(book: Any, record: Any) -> CellStyle:
    font, number_format = book.font_list[record.font_index], book.format_map[record.format_key]
    pattern = number_format.format_str or "General"
    return CellStyle(pattern, font.weight >= 700, bool(font.struck_out), bool(book.datemode))


def _grid(sheet: Any, styles: list[CellStyle]) -> Grid:
    merges = [Merge(top + 1, left, end, past - 1) for top, end, left, past in sheet.merged_cells]
    grid = Grid([], merges)
    for row, cells in enumerate(sheet.get_rows()):
        texts = [styles[c.xf_index].show(_value(sheet, row, at, c)) for at, c in enumerate(cells)]
        grid.rows.append((row + 1, texts))
        if all(styles[cell.xf_index].bold for cell in cells if cell.value != ""):
            grid.marked.add(row + 1)
    return grid


def _value(sheet: Any, row: int, column: int, cell: Any) -> Any:
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if runs := sheet.rich_text_runlist_map.get((row, column)):
        text = cell.value[: runs[0][0]]
        for (start, index), (end, _) in pairwise([*runs, (None, None)]):
            run, font = cell.value[start:end], sheet.book.font_list[index]
            if mark := _POSITIONS.get(font.escapement):
                run = mark.around(run)
            text += notation.STRUCK.around(run) if font.struck_out else run
        return text
    return cell.value


def _remarks(sheet: Any) -> Iterator[tuple[str, str]]:
    for link in sheet.hyperlink_list:
        if link.type == "url":
            yield xlrd.cellname(link.frowx, link.fcolx), link.url_or_path
    for place, note in sheet.cell_note_map.items():
        yield xlrd.cellname(*place), notation.comment(note.text)

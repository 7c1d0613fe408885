"""OpenDocument spreadsheets, which store each cell's text as it is shown."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from council_adapters.documents.limits import Budget
from council_adapters.documents.parsers import notation, opendocument
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.package import Package, attribute, local_name
from council_adapters.documents.parsers.sheets.cells import as_shown, with_value
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid, Merge, column_letter

Styles = dict[str, dict[str, str]]
_AXES = ("rows", "columns")


def read(source: Source, outline: Outline) -> None:
    package = Package(source.data)
    content, styles = package.tree("content.xml"), opendocument.text_styles(package)
    hidden = {
        attribute(each.getparent(), "name")
        for each in content.iterfind("*/{*}style/{*}table-properties")
        if attribute(each, "display") == "false"
    }
    for table in content.iterfind("{*}body/{*}spreadsheet/{*}table"):
        name, sheet = attribute(table, "name"), _Sheet(table, styles)
        outline.add_sheet(sheet.grid, name, hidden=attribute(table, "style-name") in hidden)
        outline.add_remarks(name, sheet.remarks)
        outline.pictures_left_out += len(table.findall(".//{*}frame"))


class _Sheet:
    def __init__(self, table: Any, styles: Styles) -> None:
        self.grid = Grid([])
        self.remarks: list[tuple[str, str]] = []
        self._styles = styles
        self._column_styles = {
            column: attribute(each, "default-cell-style-name")
            for columns, each in _repeated(table.iter("{*}table-column"), "columns")
            for column in columns[:1024]
        }
        budget = Budget()  # A few bytes can ask for a cell to be repeated billions of times.
        for rows, row in _repeated(table.iter("{*}table-row"), "rows"):
            if cells := self._row(row, rows.start + 1, budget):
                budget.count_text(len(cells) * (len(rows) - 1))
                self.grid.rows += [(at + 1, cells) for at in rows]

    def _row(self, row: Any, number: int, budget: Budget) -> list[str]:
        cells: list[str] = []
        bold = True
        for columns, cell in _repeated(iter(row), "columns"):
            column = columns.start
            for annotation in cell.iterfind("{*}annotation"):
                comment = opendocument.take_comment(annotation)
                self.remarks.append((f"{column_letter(column)}{number}", comment))
            if local_name(cell) != "table-cell" or not (text := self._text(cell)):
                continue
            name = attribute(cell, "style-name", self._column_styles.get(column, ""))
            style = self._styles.get(name, {})
            if opendocument.mark_of(style) == notation.STRUCK:
                text = notation.STRUCK.around(text)
            bold &= style.get("font-weight") == "bold"
            budget.count_text(columns.stop - len(cells))
            cells += [""] * (column - len(cells)) + [text] * len(columns)
            down, across = (int(attribute(cell, f"number-{a}-spanned", "1")) for a in _AXES)
            if down * across > 1:
                self.grid.merges.append(
                    Merge(number, column, number + down - 1, column + across - 1)
                )
        if bold:
            self.grid.marked.add(number)
        return cells

    def _text(self, cell: Any) -> str:
        if day := attribute(cell, "date-value"):
            return as_shown(datetime.fromisoformat(day))
        shown = "\n".join(map(self._inline, cell.iterfind("{*}p")))
        shown = shown or attribute(cell, "time-value") or attribute(cell, "boolean-value")
        value = attribute(cell, "value")
        return with_value(shown or value, float(value)) if value and shown[:1] != "#" else shown

    def _inline(self, element: Any) -> str:
        inner = (self._inline(child) + (child.tail or "") for child in element)
        text = (element.text or "") + "".join(inner)
        if address := attribute(element, "href"):
            return notation.link(text, address)
        mark = opendocument.mark_of(self._styles.get(attribute(element, "style-name"), {}))
        return mark.around(text) if mark else text or " "


def _repeated(elements: Iterator[Any], axis: str) -> Iterator[tuple[range, Any]]:
    """Yields each element with the rows or columns that it stands for."""
    at = 0
    for element in elements:
        start, at = at, at + int(attribute(element, f"number-{axis}-repeated", "1"))
        yield range(start, at), element

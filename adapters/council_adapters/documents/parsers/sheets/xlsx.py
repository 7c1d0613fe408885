"""Excel workbooks, streamed a row at a time.

Libraries that stream them drop merges, links, comments and struck-out text, and cannot open Strict
files. Those that keep them need too much memory for a long sheet.
"""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import from_ISO8601
from openpyxl.utils.escape import unescape

from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.package import Package, attribute, is_on, local_name
from council_adapters.documents.parsers.sheets.cells import CellStyle, as_shown
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid, Merge

_POSITIONS = {"superscript": notation.RAISED, "subscript": notation.LOWERED}
# The numbers that openpyxl leaves out are East Asian formats for dates.
_FORMATS = {
    **dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy-mm-dd"),
    **BUILTIN_FORMATS,
}
_WHOLE = re.compile(r"-?\d+")


def read(source: Source, outline: Outline) -> None:
    package = Package(source.data)
    workbook = _Workbook(package)
    relations = package.relations(package.main_part)
    for sheet in package.tree(package.main_part).iterfind("{*}sheets/{*}sheet"):
        name, (kind, part) = sheet.get("name"), relations[attribute(sheet, "id")]
        if kind == "worksheet":
            grid, remarks = workbook.sheet(part)
            outline.add_sheet(grid, name, hidden=sheet.get("state", "visible") != "visible")
            outline.add_remarks(name, [*remarks, *_comments(package, part)])
        for drawing in package.related(part, "drawing"):
            outline.pictures_left_out += len(package.related(drawing, "chart", "image"))
            boxes = package.tree(drawing).iter("{*}txBody")
            outline.add_remarks(name, [("Text box", " ".join(box.itertext())) for box in boxes])


class _Workbook:
    def __init__(self, package: Package) -> None:
        main, self._package = package.main_part, package
        settings = package.tree(main).find("{*}workbookPr")
        from_1904 = attribute(settings, "date1904") in {"1", "true"}
        parts = map(package.tree, package.related(main, "styles"))
        styles = [style for part in parts for style in _styles(part, from_1904)]
        self._plain = styles[0] if styles else CellStyle()
        self._styles = {str(at): style for at, style in enumerate(styles)}
        self._strings = [
            _rich_text(item)
            for part in package.related(main, "sharedStrings")
            for item in self._stream(part, "{*}si")
        ]

    def sheet(self, part: str) -> tuple[Grid, list[tuple[str, str]]]:
        """Returns a sheet's cells, and the address of each link by its cell."""
        grid, links, number = Grid([]), [], 0
        relations = self._package.relations(part)
        for element in self._stream(part, "{*}row", "{*}mergeCell", "{*}hyperlink"):
            kind = local_name(element)
            if kind == "row":
                number = int(element.get("r", number + 1))
                cells, bold = self._row(element)
                grid.rows.append((number, cells))
                if bold:
                    grid.marked.add(number)
            elif kind == "mergeCell":
                left, top, right, bottom = range_boundaries(element.get("ref"))
                grid.merges.append(Merge(top, left - 1, bottom, right - 1))
            elif link := relations.get(attribute(element, "id")):
                links.append((element.get("ref"), link.target))
        return grid, links

    def _stream(self, part: str, *tags: str) -> Iterator[Any]:
        with self._package.archive.open(part) as file:
            for _, element in etree.iterparse(file, tag=tags, resolve_entities=False):
                yield element
                element.clear()

    def _row(self, row: Any) -> tuple[list[str], bool]:
        """Returns a row's cells, and whether they are all bold."""
        cells: list[str] = []
        bold, column = True, 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            style = self._styles.get(cell.get("s"), self._plain)
            if len(cell) and (text := style.show(self._value(cell))):
                cells += [""] * (column - 1 - len(cells))
                cells.append(text)
                bold &= style.bold
        return cells, bold

    def _value(self, cell: Any) -> str | float | bool:
        kind = cell.get("t", "n")
        if kind == "inlineStr":
            return "".join(map(_rich_text, cell.iterfind("{*}is")))
        text: str | None = cell[0].text if cell[0].tag.endswith("v") else cell.findtext("{*}v")
        if not text:  # Programs write formulas without results, which Excel works out on opening.
            formula = cell.findtext("{*}f")
            return f"={formula} (not calculated)" if formula is not None and kind == "n" else ""
        match kind:
            case "n":
                return int(text) if _WHOLE.fullmatch(text) else float(text)
            case "s":
                return self._strings[int(text)]
            case "b":
                return text in {"1", "true"}
            case "d":
                return as_shown(from_ISO8601(text))
        return text


def _styles(part: Any, from_1904: bool) -> Iterator[CellStyle]:
    custom = part.iterfind("{*}numFmts/{*}numFmt")
    formats = _FORMATS | {int(each.get("numFmtId")): each.get("formatCode") for each in custom}
    fonts = dict(enumerate(part.iterfind("{*}fonts//{*}font")))
    for style in part.iterfind("{*}cellXfs/{*}xf"):
        font = fonts.get(int(style.get("fontId", 0)))
        number_format = formats.get(int(style.get("numFmtId", 0))) or "General"
        yield CellStyle(number_format, _is_on(font, "b"), _is_on(font, "strike"), from_1904)


def _is_on(font: Any, name: str) -> bool:
    return font is not None and is_on(font.find(f"{{*}}{name}"))


def _rich_text(item: Any) -> str:
    text = ""
    for child in item:
        if child.tag.endswith("}t"):
            text += child.text or ""
        elif child.tag.endswith("}r"):
            run, font = child.findtext("{*}t") or "", child.find("{*}rPr")
            if mark := _POSITIONS.get(attribute(child.find("{*}rPr/{*}vertAlign"), "val")):
                run = mark.around(run)
            text += notation.STRUCK.around(run) if _is_on(font, "strike") else run
    return str(unescape(text))


def _comments(package: Package, sheet: str) -> Iterator[tuple[str, str]]:
    for part in package.related(sheet, "comments"):
        for each in package.tree(part).iter("{*}comment"):
            yield each.get("ref"), notation.comment(_rich_text(each.find("{*}text")))

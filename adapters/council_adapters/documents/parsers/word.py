"""Word: paragraphs and tables in order, a section for each heading, tracked changes accepted."""

import io
from collections.abc import Iterator
from typing import Any

from docx.opc.part import PartFactory
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.package import Package
from docx.parts.document import DocumentPart

from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid
from council_core.ports.documents import Reading, Section, Unreadable

# python-docx opens only .docx, although templates and files with macros hold the same text.
for _content_type in (
    "application/vnd.ms-word.document.macroEnabled.main+xml",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.template.main+xml",
):
    PartFactory.part_type_for[_content_type] = DocumentPart

_MARGINS = ("footnotes", "endnotes", "comments", "header", "footer")
_SYMBOLS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_TEXT = {qn("w:t"), qn("m:t")}
_UNSEEN = {
    qn("w:pPr"),
    qn("w:del"),
    qn("w:moveFrom"),
    # A second copy of each text box, for old versions of Word.
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}


def read(source: Source) -> Reading:
    part: Any = Package.open(io.BytesIO(source.data)).main_document_part
    headings = {style.style_id for style in part.styles if _is_heading_style(style)}
    outline = Outline()
    for block in _within(part.element.body, "w:p", "w:tbl"):
        if block.tag == qn("w:tbl"):
            outline.add_table(Grid(list(enumerate(_rows(block), 1))))
        elif block.style in headings or block.xpath("w:pPr/w:outlineLvl[@w:val < 9]"):
            outline.heading(_text(block).strip())
        else:
            outline.add(_text(block).strip())
    if not outline.reading("").sections and part.element.xpath("//w:drawing | //w:pict"):
        raise Unreadable("FILE_SCANNED")
    for margin in _margins(part):
        outline.start(margin.locator)
        outline.add(margin.text)
    return outline.reading(source.name)


def _is_heading_style(style: Any) -> bool:
    name = (style.name or "").lower()
    outlined = style.element.xpath("w:pPr/w:outlineLvl[@w:val < 9]")
    return name == "title" or name.startswith("heading ") or bool(outlined)


def _margins(part: Any) -> Iterator[Section]:
    for margin in _MARGINS:
        texts = (
            _text(parse_xml(relation.target_part.blob)).strip()
            for relation in part.rels.values()
            if relation.reltype.endswith(f"/{margin}") and not relation.is_external
        )
        yield Section(margin, "\n".join(dict.fromkeys(texts)))


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The nearest descendants of these kinds, through wrappers such as content controls."""
    for child in element:
        if child.tag in map(qn, tags):
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, *tags)


def _text(element: Any) -> str:
    if element.tag in _UNSEEN:
        return ""
    if element.tag in _TEXT:
        return str(element.text or "")
    text = _SYMBOLS.get(element.tag) or "".join(map(_text, element))
    return f"{text}\n" if element.tag == qn("w:p") else text


def _rows(table: Any) -> Iterator[list[str]]:
    above: list[str] = []
    for row in _within(table, "w:tr"):
        cells = [""] * row.grid_before
        for cell in _within(row, "w:tc"):
            continues = cell.vMerge == "continue" and len(cells) < len(above)
            cells.append(above[len(cells)] if continues else _text(cell))
            cells.extend([""] * (cell.grid_span - 1))
        yield cells
        above = cells

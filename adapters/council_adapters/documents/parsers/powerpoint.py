"""PowerPoint: a section a slide, with its tables, its charts' figures and its notes."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.shapes.group import GroupShape

from council_adapters.documents.parsers.cells import as_shown
from council_adapters.documents.parsers.outline import picture_warning
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.parsers.tables import table_text
from council_core.ports.documents import MAX_PAGES, Reading, Section, Unreadable


def read(source: Source) -> Reading:
    slides = Presentation(io.BytesIO(source.data)).slides
    if len(slides) > MAX_PAGES:
        raise Unreadable("TOO_MANY_PAGES.slides", count=len(slides), limit=MAX_PAGES)
    sections, pictures = [], []
    for number, slide in enumerate(slides, 1):
        texts = [*_texts(slide.shapes), *_diagrams(slide), _notes(slide)]
        if text := "\n\n".join(text for text in texts if text.strip()):
            sections.append(Section(f"slide {number}", text))
        elif slide.element.xpath(".//p:pic"):
            pictures.append(number)
    if pictures and not sections:
        raise Unreadable("FILE_SCANNED")
    return Reading(source.name, sections, warning=picture_warning(pictures, "slide"))


def _texts(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _texts(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            yield table_text([cell.text for cell in row.cells] for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            yield "\n".join(_chart_lines(shape.chart))


def _chart_lines(chart: Any) -> Iterator[str]:
    if chart.has_title:
        yield chart.chart_title.text_frame.text
    try:
        for plot in chart.plots:
            for series in plot.series:
                points = zip(plot.categories, series.values, strict=False)
                figures = "; ".join(f"{label}: {as_shown(value)}" for label, value in points)
                yield f"Chart of {series.name}: {figures or '(figures not read)'}"
    except (NotImplementedError, ValueError):  # python-pptx knows only the common kinds.
        yield "(A chart whose figures were not read)"


def _diagrams(slide: Any) -> Iterator[str]:
    """Yields the words of SmartArt, which keeps them in a part of its own."""
    for relation in slide.part.rels.values():
        if relation.reltype.endswith("/diagramData"):
            data = etree.XML(relation.target_part.blob, etree.XMLParser(resolve_entities=False))
            yield "\n".join("".join(paragraph.itertext()) for paragraph in data.iter("{*}p"))


def _notes(slide: Any) -> str:
    frame = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    return f"Notes: {frame.text}" if frame is not None and frame.text.strip() else ""

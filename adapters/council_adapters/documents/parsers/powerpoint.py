"""PowerPoint: a section a slide, with its tables, its charts' figures and its notes."""

import io
from collections.abc import Iterable, Iterator
from typing import Any

from lxml import etree
from pptx import Presentation
from pptx.shapes.group import GroupShape

from council_adapters.documents.parsers.cells import as_shown
from council_adapters.documents.parsers.outline import Outline, picture_warning
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid
from council_core.ports.documents import MAX_PAGES, Reading, Unreadable


def read(source: Source) -> Reading:
    slides = Presentation(io.BytesIO(source.data)).slides
    if len(slides) > MAX_PAGES:
        raise Unreadable("TOO_MANY_PAGES.slides", count=len(slides), limit=MAX_PAGES)
    outline, pictures = Outline(), []
    for number, slide in enumerate(slides, 1):
        outline.start(f"slide {number}")
        parts = [part for part in (*_parts(slide.shapes), *_diagrams(slide), _notes(slide)) if part]
        for part in parts:
            outline.add_table(part) if isinstance(part, Grid) else outline.add(part)
        if not parts and slide.element.xpath(".//p:pic"):
            pictures.append(number)
    outline.warn(picture_warning(pictures, "slide"))
    reading = outline.reading(source.name)
    if pictures and not reading.sections:
        raise Unreadable("FILE_SCANNED")
    return reading


def _parts(shapes: Iterable[Any]) -> Iterator[str | Grid]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        if isinstance(shape, GroupShape):
            yield from _parts(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            rows = ([cell.text for cell in row.cells] for row in shape.table.rows)
            yield Grid(list(enumerate(rows, 1)))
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

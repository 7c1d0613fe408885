"""What lies over a PDF's page: form fields, comments, links and strike-outs."""

from collections.abc import Callable, Iterator
from ctypes import POINTER, c_ushort, cast, create_string_buffer
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.layout import Box

_TICKED = {raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON}


@dataclass(frozen=True)
class Field:
    name: str
    value: str
    box: Box


@dataclass
class Annotations:
    fields: list[Field] = field(default_factory=list)
    strikes: list[Box] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def annotations_of(page: pdfium.PdfPage, characters: pdfium.PdfTextPage) -> Annotations:
    found = Annotations()
    for at in range(raw.FPDFPage_GetAnnotCount(page)):
        note, area = raw.FPDFPage_GetAnnot(page, at), raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(note, area)
        bottom, top = sorted((area.bottom, area.top))
        box, kind = Box(area.left, bottom, area.right, top), raw.FPDFAnnot_GetSubtype(note)
        if kind == raw.FPDF_ANNOT_WIDGET:
            found.fields += _field(page.pdf.formenv, note, box)
        elif kind == raw.FPDF_ANNOT_STRIKEOUT:
            found.strikes += list(_marked_lines(note)) or [box]
        if kind not in {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_POPUP}:
            found.remarks += _remark(page.pdf, note, characters, box)
        raw.FPDFPage_CloseAnnot(note)
    return found


def _field(form: Any, note: Any, box: Box) -> Iterator[Field]:
    if not form:  # A page cut from a form keeps its fields, but not the form.
        name, value = (_text(raw.FPDFAnnot_GetStringValue, note, key) for key in (b"T", b"V"))
    else:
        name = _text(raw.FPDFAnnot_GetFormFieldName, form, note)
        value = _text(raw.FPDFAnnot_GetFormFieldValue, form, note)
        if raw.FPDFAnnot_GetFormFieldType(form, note) in _TICKED:
            value = notation.checkbox(bool(raw.FPDFAnnot_IsChecked(form, note)))
    if value.strip():
        yield Field(name, " ".join(value.split()), box)


def _marked_lines(note: Any) -> Iterator[Box]:
    points = raw.FS_QUADPOINTSF()
    for at in range(raw.FPDFAnnot_CountAttachmentPoints(note)):
        raw.FPDFAnnot_GetAttachmentPoints(note, at, points)
        xs, ys = (points.x1, points.x2, points.x3), (points.y1, points.y2, points.y3)
        yield Box(min(xs), min(ys), max(xs), max(ys))


def _remark(document: Any, note: Any, characters: pdfium.PdfTextPage, box: Box) -> Iterator[str]:
    if link := raw.FPDFAnnot_GetLink(note):
        action, buffer = raw.FPDFLink_GetAction(link), create_string_buffer(4096)
        raw.FPDFAction_GetURIPath(document, action, buffer, len(buffer))
        remark = buffer.value.decode(errors="replace")
    else:
        text, author = (_text(raw.FPDFAnnot_GetStringValue, note, k) for k in (b"Contents", b"T"))
        remark = text and notation.comment(text, author)
    if remark:
        beneath = " ".join(characters.get_text_bounded(*box).split())
        yield f"“{beneath}”: {remark}" if beneath and beneath != remark else remark


def _text(getter: Callable[..., int], *arguments: Any) -> str:
    """Returns the UTF-16 string of one of PDFium's getters, which first gives its size."""
    buffer = create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, cast(buffer, POINTER(c_ushort)), len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").rstrip("\0")

"""PDF, a section a page."""

import re
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from council_adapters.documents import limits
from council_adapters.documents.decoding import tidy
from council_adapters.documents.parsers.outline import picture_warning
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import MAX_PAGES, Reading, Section, Unreadable

_STAMP_CHARACTERS = 40
_BROKEN_WORD = re.compile(r"[\x02\ufffe]")  # PDFium's marks for a hyphen that ends a line


def read(source: Source) -> Reading:
    try:
        document = pdfium.PdfDocument(source.data)
    except pdfium.PdfiumError as error:
        if error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
            raise Unreadable("FILE_ENCRYPTED") from error
        raise
    if len(document) > MAX_PAGES:
        raise Unreadable("TOO_MANY_PAGES", count=len(document), limit=MAX_PAGES)

    budget = limits.TextBudget()
    sections, scans = [], []
    for number, page in enumerate(document, 1):
        with closing(page):
            # The hyphen stays: dropping it would turn "10-20" into another number.
            text = _BROKEN_WORD.sub("-", page.get_textpage().get_text_range()).strip()
            if _is_scan(page, text):
                scans.append(number)
        if text:
            sections.append(Section(f"page {number}", budget.spend(tidy(text))))
    if scans and (not sections or len(scans) == len(document)):
        raise Unreadable("FILE_SCANNED")
    return Reading(source.name, sections, warning=picture_warning(scans, "page"))


def _is_scan(page: pdfium.PdfPage, text: str) -> bool:
    """Whether the page is a picture, with at most a page number or a scanner's stamp as text."""
    if len(text) > _STAMP_CHARACTERS:
        return False
    pictures = list(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    if not text:
        return bool(pictures)
    width, height = page.get_size()
    boxes = (picture.get_bounds() for picture in pictures)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area > 0.7 * width * height)

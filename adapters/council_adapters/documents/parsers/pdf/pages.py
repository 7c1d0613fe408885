"""PDF, a section a page. A page without text is kept as a picture."""

import re
import zlib
from collections.abc import Iterator
from contextlib import closing
from functools import partial

import pypdfium2 as pdfium
from pypdfium2 import raw

from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.layout import Box, Line, Phrase, laid_out
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.pdf.annotations import Field, annotations_of
from council_adapters.documents.parsers.pdf.lines import BREAK, PageText
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid
from council_core.ports.documents import MAX_PAGES, Unreadable
from council_core.ports.models import Image
from council_core.reasons import Reason

_STAMP_CHARACTERS = 40
# These are shares of the page's area.
_SCAN, _LARGER_THAN_A_LOGO = 0.7, 0.08
_BROKEN_WORD = re.compile(rf"\b(\w+){BREAK}\n?(\w*)")
_PACKED_STREAM = re.compile(rb"stream\r?\n(?=x[\x01\x5e\x9c\xda])")
_AXIS_LABEL = re.compile(r"[$€£]?\d[\d,. ]{0,15}[%kKM€]?")
_PIECE = 16 * 1024
_KEEPS_ITS_HYPHEN = {
    *("all", "anti", "cross", "full", "half", "high", "long", "low", "non", "one", "self"),
    *("short", "third", "three", "two", "well"),
}


def read(source: Source, outline: Outline) -> None:
    try:
        document = pdfium.PdfDocument(source.data)
    except pdfium.PdfiumError as error:
        if error.err_code in {raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY}:
            raise Unreadable("FILE_ENCRYPTED") from error
        raise
    if len(document) > MAX_PAGES:
        raise Unreadable("TOO_MANY_PAGES", count=len(document), limit=MAX_PAGES)
    if _is_damaged(source.data):
        outline.warn(Reason.of("PARTLY_READ.damaged"))
    document.init_forms()
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        outline.warn(Reason.of("PARTLY_READ.xfa"))

    pages: list[list[str | Grid]] = []
    for number, page in enumerate(document, 1):
        with closing(page):
            pages.append(list(_parts(page, f"page {number}", outline)))
    prose = " ".join(part for parts in pages for part in parts if isinstance(part, str))
    words = set(re.findall(r"[\w-]+", prose.lower())) if BREAK in prose else set()
    for number, parts in enumerate(pages, 1):
        outline.start(f"page {number}")
        for part in parts:
            if isinstance(part, Grid):
                part.rows = [(at, [c.replace(BREAK, "-") for c in row]) for at, row in part.rows]
            elif BREAK in part:
                part = _BROKEN_WORD.sub(partial(_rejoined, words=words), part).replace(BREAK, "-")
            outline.add_part(part)


def _is_damaged(data: bytes) -> bool:
    """Whether it is cut short or has a broken stream. PDFium reads what it can, and is silent."""
    if b"%%EOF" not in data[-4096:]:
        return True
    for stream in () if b"/Encrypt" in data else _PACKED_STREAM.finditer(data):
        unpacker, end = zlib.decompressobj(), data.find(b"endstream", stream.end())
        packed = data[stream.end() : end].rstrip(b"\r\n")  # Some writers leave out the checksum.
        try:
            for at in range(0, len(packed), _PIECE):
                unpacker.decompress(packed[at : at + _PIECE])
        except zlib.error:
            return True
    return False


def _parts(page: pdfium.PdfPage, locator: str, outline: Outline) -> Iterator[str | Grid]:
    text = PageText(page)
    width, height = page.get_size()
    shares = [(box.right - box.left) * box.height / (width * height) for box in text.pictures]
    length = len(text.text.strip())
    # A scan may carry a page number or a scanner's stamp as text, or have its letters drawn.
    drawn = not length and raw.FPDFPage_CountObjects(page) > 0
    if drawn or (length <= _STAMP_CHARACTERS and sum(shares) > _SCAN):
        outline.add_scan(locator, _photograph, page)
        text.text = ""
    else:
        outline.pictures_left_out += sum(_LARGER_THAN_A_LOGO < share < _SCAN for share in shares)
        outline.pictures_left_out += text.has_rules and _has_axis(text.text)
    notes = annotations_of(page, text.characters)
    if text.is_prose and not notes.fields and not notes.strikes:
        yield text.text.replace("\r\n", "\n")
    else:
        lines = text.lines(notes.strikes)
        loose = [field for field in notes.fields if not _fill_in(field, lines)]
        yield from laid_out(lines)
        yield "\n".join(f"{field.name}: {field.value}" for field in loose)
    yield "\n".join(notes.remarks)


def _has_axis(text: str) -> bool:
    """Whether lines such as 0, 200, 400 and 600 follow each other, as beside a drawn chart."""
    labels = (_AXIS_LABEL.fullmatch(line.strip()) for line in text.splitlines())
    values = [int(re.sub(r"\D", "", label[0])) if label else -1 for label in labels]
    for at in range(len(values) - 3):
        ticks = sorted(values[at : at + 4])
        if ticks[1] > 0 and ticks == [step * ticks[1] for step in range(4)]:
            return True
    return False


def _fill_in(field: Field, lines: list[Line]) -> bool:
    """Writes a field's value beside the label that it stands next to, if it has one."""
    level = [
        (line, at)
        for line in lines
        for at, phrase in enumerate(line)
        if phrase.box.is_level_with(field.box)
    ]
    ticked = field.value in {notation.checkbox(True), notation.checkbox(False)}

    def distance(box: Box) -> float:
        after, before = box.left - field.box.right, field.box.left - box.right
        # A tick box may stand on either side of its label, and other fields follow theirs.
        return max(after, before) if ticked or after < 0 else float("inf")

    line, at = min(level, key=lambda each: distance(each[0][each[1]].box), default=([], 0))
    if not line or distance(line[at].box) > 12 * line[at].box.height:
        return False
    label, box = line[at]
    pair = (field.value, label) if field.box.left < box.left else (label, field.value)
    line[at] = Phrase(" ".join(pair), box)
    return True


def _rejoined(match: re.Match[str], words: set[str]) -> str:
    """Returns a word that was broken over two lines, with its hyphen only if that is its own."""
    start, end = match.groups()
    whole, hyphenated = start + end, f"{start}-{end}"
    if not (whole.isalpha() and end.islower()):
        return hyphenated  # such as 10-20 and Anglo-French
    if whole.lower() in words:
        return str(whole)
    own = hyphenated.lower() in words or (start.lower() in _KEEPS_ITS_HYPHEN and len(end) > 3)
    return hyphenated if own else str(whole)


def _photograph(page: pdfium.PdfPage) -> Image:
    from council_adapters.documents.parsers import images  # Pillow, which few PDFs need

    picture = page.render(scale=images.LONGEST_SIDE / max(page.get_size())).to_pil()
    return images.encoded(picture.convert("RGB"), "jpeg")

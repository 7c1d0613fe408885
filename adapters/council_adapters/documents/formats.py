"""Tells what a file is, by its content first and its name second, and hands it to a parser."""

import io
import pkgutil
import re
import zipfile
from dataclasses import replace
from enum import Enum

from council_adapters.documents import refusals
from council_adapters.documents.decoding import NotText, sniff_delimiter, tidy
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.refusals import Refusal, TextBudget
from council_core.ports.documents import Reading, Section


class Format(Enum):
    """Parsers are named, not imported, so that a file pays only for its own library."""

    TEXT = "text", "plain:read_text", "txt log"
    MARKDOWN = "Markdown", "plain:read_markdown", "md markdown mdx"
    CSV = "a table", "plain:read_csv", "csv tsv tab"
    JSON = "JSON", "plain:read_json", "json jsonl ndjson geojson"
    HTML = "a web page", "webpages:read", "html htm xhtml"
    PDF = "a PDF", "pdfs:read", "pdf"
    WORD = "a Word document", "word:read", "docx docm dotx"
    EXCEL = "an Excel workbook", "excel:read", "xlsx xlsm xltx"
    POWERPOINT = "a PowerPoint deck", "powerpoint:read", "pptx pptm"
    IMAGE = "an image", "images:read", "png jpg jpeg gif webp bmp tif tiff"

    def __init__(self, label: str, parser: str, extensions: str) -> None:
        self.label = label
        self.parser = f"{__package__}.parsers.{parser}"
        self.extensions = extensions.split()


PLAIN = {Format.TEXT, Format.MARKDOWN, Format.CSV, Format.JSON}

_BY_EXTENSION = {extension: kind for kind in Format for extension in kind.extensions}
_BY_MEDIA_TYPE = {
    "text/html": Format.HTML,
    "application/xhtml+xml": Format.HTML,
    "text/markdown": Format.MARKDOWN,
    "text/csv": Format.CSV,
    "text/tab-separated-values": Format.CSV,
    "application/json": Format.JSON,
}
_BY_FOLDER = {"word/": Format.WORD, "xl/": Format.EXCEL, "ppt/": Format.POWERPOINT}
_LEGACY_EXTENSIONS = {"doc", "xls", "ppt", "pps"}
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*", re.DOTALL
)
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b", re.IGNORECASE)


def parse(source: Source, kind: Format) -> Reading:
    """Tidy, non-empty sections within the limit on text, or a picture.

    Raises:
        Refusal: For everything that is wrong with the file.
    """
    try:
        reading: Reading = pkgutil.resolve_name(kind.parser)(source)
    except (Refusal, MemoryError):
        raise
    except ModuleNotFoundError as error:
        raise refusals.missing_extra() from error
    except Exception as error:  # Parsers raise nearly anything at a damaged file.
        raise refusals.corrupt(kind.label) from error

    budget = TextBudget()
    sections = [
        Section(one_line(section.locator), budget.spend(tidy(section.text).strip("\n").rstrip()))
        for section in reading.sections
    ]
    sections = [section for section in sections if section.text]
    if not sections and not reading.image:
        raise refusals.empty()
    return replace(reading, title=one_line(reading.title), sections=tuple(sections))


def one_line(label: str) -> str:
    text = " ".join(tidy(label).split())
    return text if len(text) <= 255 else f"{text[:254]}…"


def detect(source: Source) -> Format:
    """Raises Refusal for what no parser reads."""
    data = source.data
    if not data:
        raise refusals.empty()
    named = _BY_EXTENSION.get(source.extension)
    # Some programs put a few bytes in front of a PDF.
    if b"%PDF-" in data[: 1024 if named is Format.PDF else 8]:
        return Format.PDF
    if _IMAGE.match(data):
        return Format.IMAGE
    if data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        return _packaged(source, named)
    if data.startswith(_OLE):
        # A password wraps even a modern Office file in the old container.
        locked = "EncryptedPackage".encode("utf-16-le") in data
        raise refusals.encrypted() if locked else refusals.legacy()
    if data.startswith(b"{\\rtf"):
        raise refusals.legacy()
    if data[4:8] == b"ftyp":
        raise refusals.unsupported("a video, a recording or a HEIC photo")
    return _textual(source, named)


def _packaged(source: Source, named: Format | None) -> Format:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as package:
            parts = package.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise refusals.corrupt(named.label if named else "an Office file") from error
    names = {part.filename for part in parts}
    if "xl/workbook.bin" in names:
        raise refusals.legacy()
    for folder, kind in _BY_FOLDER.items():
        if "[Content_Types].xml" in names and any(name.startswith(folder) for name in names):
            # These sizes can be trusted: zipfile never returns more than a part declares.
            if (size := sum(part.file_size for part in parts)) > refusals.MAX_UNPACKED_BYTES:
                raise refusals.too_large_unpacked(size)
            return kind
    raise refusals.unsupported("an OpenDocument or EPUB file" if "mimetype" in names else "a ZIP")


def _textual(source: Source, named: Format | None) -> Format:
    claims_binary = named if named not in {*PLAIN, Format.HTML} else None
    try:
        text = source.decoded().text
    except NotText:
        if claims_binary:
            raise refusals.corrupt(claims_binary.label) from None
        legacy = source.extension in _LEGACY_EXTENSIONS
        raise refusals.legacy() if legacy else refusals.unsupported() from None
    if not text.strip():
        raise refusals.empty()
    if served := _BY_MEDIA_TYPE.get(source.media_type or ""):
        return served
    if claims_binary and claims_binary is not Format.EXCEL:
        raise refusals.corrupt(claims_binary.label)
    if _HTML.match(text):
        return Format.HTML
    if claims_binary or source.extension == "xls":
        return _exported_table(text)
    # Excel saves "Unicode text" as tab-separated .txt.
    if source.extension == "txt" and _is_tab_separated(text):
        return Format.CSV
    return named or Format.TEXT


def _exported_table(text: str) -> Format:
    """Many "Export to Excel" buttons give HTML or CSV under Excel's name."""
    if "<table" in text[:4096].lower():
        return Format.HTML
    if sniff_delimiter(text) is None:
        raise refusals.corrupt(Format.EXCEL.label)
    return Format.CSV


def _is_tab_separated(text: str) -> bool:
    lines = [line for line in text[:65536].splitlines()[:50] if line.strip()]
    tabs = {line.count("\t") for line in lines}
    return len(lines) > 1 and len(tabs) == 1 and "\t" in lines[0].strip()

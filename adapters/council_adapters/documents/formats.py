"""Tells what a file is, by its content first and its name second, and hands it to a parser."""

import io
import pkgutil
import re
import zipfile
from enum import Enum

from council_adapters.documents import decoding
from council_adapters.documents.parsers.delimited import DELIMITERS
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Reading, Unreadable
from council_core.reasons import Reason


class Format(Enum):
    """Parsers are named, not imported, so that a file pays only for its own library."""

    TEXT = "parsers.plain:read_text", "txt log"
    MARKDOWN = "parsers.plain:read_markdown", "md markdown mdx"
    CSV = "parsers.plain:read_csv", "csv tsv tab"
    JSON = "parsers.plain:read_json", "json jsonl ndjson geojson"
    NOTEBOOK = "parsers.plain:read_notebook", "ipynb"
    HTML = "parsers.webpages:read", "html htm xhtml"
    PDF = "parsers.pdf.pages:read", "pdf"
    WORD = "parsers.office.documents:read_word", "docx docm dotx"
    OLD_WORD = "parsers.office.documents:read_old_word", "doc"
    RICH_TEXT = "parsers.office.documents:read_rich_text", "rtf"
    OPEN_TEXT = "parsers.office.documents:read_open_text", "odt ott"
    EPUB = "parsers.office.documents:read_epub", "epub"
    POWERPOINT = "parsers.office.documents:read_powerpoint", "pptx pptm ppsx"
    OLD_POWERPOINT = "parsers.office.documents:read_old_powerpoint", "ppt pps"
    OPEN_SLIDES = "parsers.office.documents:read_open_slides", "odp otp"
    EXCEL = "parsers.sheets.xlsx:read", "xlsx xlsm xltx"
    OLD_EXCEL = "parsers.sheets.xls:read", "xls"
    BINARY_EXCEL = "parsers.office.documents:read_binary_excel", "xlsb"
    OPEN_SHEET = "parsers.sheets.ods:read", "ods ots"
    EMAIL = "containers:read_email", "eml mht mhtml"
    OUTLOOK = "containers:read_outlook", "msg"
    ZIP = "containers:read_zip", "zip"
    IMAGE = "parsers.images:read", "png jpg jpeg gif webp bmp tif tiff heic heif"
    OCR = "parsers.ocr:read", ""

    def __init__(self, parser: str, extensions: str) -> None:
        self.parser = f"{__package__}.{parser}"
        self.extensions = extensions.split()


_PLAIN = {Format.TEXT, Format.MARKDOWN, Format.JSON}
_TEXTUAL = {*_PLAIN, Format.CSV, Format.HTML, Format.NOTEBOOK, Format.EMAIL}
_BY_EXTENSION = {extension: kind for kind in Format for extension in kind.extensions}
_BY_MEDIA_TYPE = {
    "text/html": Format.HTML,
    "application/xhtml+xml": Format.HTML,
    "text/markdown": Format.MARKDOWN,
    "text/csv": Format.CSV,
    "text/tab-separated-values": Format.CSV,
    "application/json": Format.JSON,
    "message/rfc822": Format.EMAIL,
}
_BY_OFFICE_PART = {
    "xl/workbook.bin": Format.BINARY_EXCEL,
    "word/": Format.WORD,
    "xl/": Format.EXCEL,
    "ppt/": Format.POWERPOINT,
}
_BY_DECLARED_TYPE = {
    b"opendocument.text": Format.OPEN_TEXT,
    b"opendocument.spreadsheet": Format.OPEN_SHEET,
    b"opendocument.presentation": Format.OPEN_SLIDES,
    b"epub": Format.EPUB,
}
_BY_STREAM = {
    "WordDocument": Format.OLD_WORD,
    "Workbook": Format.OLD_EXCEL,
    "Book": Format.OLD_EXCEL,
    "PowerPoint Document": Format.OLD_POWERPOINT,
    "__properties_version1.0": Format.OUTLOOK,
}
_RECORDINGS = {"aac", "amr", "m4a", "mp3", "oga", "ogg", "opus", "wav"}
_HEAD = 4096
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b", re.IGNORECASE)


def parse(source: Source, kind: Format | None = None) -> Reading:
    """Returns tidy, non-empty sections within the limit on text, or pictures.

    Raises:
        Unreadable: For everything that is wrong with the file.
    """
    outline = Outline(source.name)
    parse_into(source, outline, kind)
    return outline.reading()


def parse_into(source: Source, outline: Outline, kind: Format | None = None) -> None:
    try:
        kind = kind or _detect(source, outline)
        pkgutil.resolve_name(kind.parser)(source, outline)
    except (Unreadable, MemoryError):
        raise
    except ModuleNotFoundError as error:
        raise Unreadable("MISSING_EXTRA.file") from error
    except Exception as error:  # Parsers raise nearly anything at a damaged file.
        raise _corrupt(kind or _BY_EXTENSION.get(source.extension)) from error
    if outline.is_empty:
        raise Unreadable("FILE_SCANNED" if outline.pictures_left_out else "FILE_EMPTY")


def is_plain(source: Source) -> bool:
    """Whether it is of a format whose short files are safe to parse in the bot's own process."""
    return not source.data.startswith((_OLE, *_ZIP)) and _detect(source, Outline()) in _PLAIN


def _detect(source: Source, outline: Outline) -> Format:
    """Returns the format, or raises Unreadable for one that no parser reads."""
    data, named = source.data, _BY_EXTENSION.get(source.extension)
    if data.startswith(_ZIP):
        return _packaged(data, named, outline)
    if data.startswith(_OLE):
        return _compound(data)
    if data.startswith(b"{\\rtf"):
        return Format.RICH_TEXT
    # Some programs put a few bytes in front of a PDF.
    if data.startswith(b"%PDF-") or (named is Format.PDF and b"%PDF-" in data[:1024]):
        return Format.PDF
    family, _, kind = decoding.detect(data[:_HEAD]).media_type.partition("/")
    if family == "image" and kind in Format.IMAGE.extensions:
        return Format.IMAGE
    if family == "audio" or (family != "text" and source.extension in _RECORDINGS):
        raise Unreadable("FILE_UNSUPPORTED.audio")
    if family == "video":
        raise Unreadable("FILE_UNSUPPORTED.video")
    return _textual(source, named)


def _packaged(data: bytes, named: Format | None, outline: Outline) -> Format:
    package = zipfile.ZipFile(io.BytesIO(data))
    names = package.namelist()
    # These sizes can be trusted: zipfile never returns more than a part declares.
    outline.budget.count_unpacked(sum(part.file_size for part in package.infolist()))
    if "[Content_Types].xml" in names or "_rels/.rels" in names:
        for part, kind in _BY_OFFICE_PART.items():
            if any(name.startswith(part) for name in names):
                return kind
        if named and named in _BY_OFFICE_PART.values():
            return named
        raise _unknown()
    if "Index/Document.iwa" in names:
        raise Unreadable("FILE_UNSUPPORTED.iwork")
    if "mimetype" not in names:
        return Format.ZIP
    manifest = "META-INF/manifest.xml"
    listed = package.read(manifest) if manifest in names else b""
    if b"encryption-data" in listed or "META-INF/rights.xml" in names:
        raise Unreadable("FILE_ENCRYPTED")
    for declared, kind in _BY_DECLARED_TYPE.items():
        if declared in package.read("mimetype"):
            return kind
    raise _unknown()


def _compound(data: bytes) -> Format:
    import olefile

    container = olefile.OleFileIO(io.BytesIO(data))
    if container.exists("EncryptedPackage"):  # A password wraps even a modern Office file so.
        raise Unreadable("FILE_ENCRYPTED")
    for stream, kind in _BY_STREAM.items():
        if container.exists(stream):
            container.openstream(stream)
            if any("incomplete" in problem for _, problem in container.parsing_issues):
                raise _corrupt(kind)
            return kind
    raise Unreadable("FILE_LEGACY")


def _textual(source: Source, named: Format | None) -> Format:
    claims_binary = None if named in _TEXTUAL else named
    try:
        text = source.decoded().text
    except UnicodeDecodeError:
        raise (_corrupt(claims_binary) if claims_binary else _unknown()) from None
    if not text.strip():
        raise Unreadable("FILE_EMPTY")
    if text.startswith("-----BEGIN PGP MESSAGE"):
        raise Unreadable("FILE_ENCRYPTED")
    if served := _BY_MEDIA_TYPE.get(source.media_type or ""):
        return served
    if claims_binary in {Format.EXCEL, Format.OLD_EXCEL}:
        return _exported_table(text)
    if named is Format.OLD_WORD and "MIME-Version:" in text[:_HEAD]:
        return Format.EMAIL  # Wikis' "Export to Word" gives a web page in an e-mail's form.
    if claims_binary and claims_binary is not Format.OLD_WORD:
        raise _corrupt(claims_binary)
    if _HTML.match(text):
        return Format.HTML
    # Excel saves "Unicode text" as tab-separated .txt.
    if source.extension == "txt" and _is_tab_separated(text):
        return Format.CSV
    return named if named and not claims_binary else Format.TEXT


def _exported_table(text: str) -> Format:
    """Returns HTML or CSV, which many "Export to Excel" buttons give under Excel's name."""
    if _HTML.match(text) or "<table" in text[:_HEAD].lower():
        return Format.HTML
    if not any(delimiter in text for delimiter in DELIMITERS):
        raise _corrupt(Format.EXCEL)
    return Format.CSV


def _is_tab_separated(text: str) -> bool:
    lines = [line for line in text[:65536].splitlines()[:50] if line.strip()]
    tabs = {line.count("\t") for line in lines}
    return len(lines) > 1 and len(tabs) == 1 and "\t" in lines[0].strip()


def _corrupt(kind: Format | None) -> Unreadable:
    name = kind.name.lower().removeprefix("old_").removeprefix("binary_") if kind else "office"
    return Unreadable("FILE_CORRUPT", format=Reason.of(f"FILE_FORMAT.{name}"))


def _unknown() -> Unreadable:
    return Unreadable("FILE_UNSUPPORTED", format=Reason.of("FILE_FORMAT.unknown"))

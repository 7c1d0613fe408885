"""Tells what a file is, by its content first and its name second, and hands it to a parser."""

import io
import pkgutil
import re
import zipfile
from enum import Enum

from council_adapters.documents import decoding
from council_adapters.documents.limits import MAX_UNPACKED_BYTES, MB
from council_adapters.documents.parsers.delimited import DELIMITERS
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Reading, Unreadable
from council_core.reasons import Reason


class Format(Enum):
    """Parsers are named, not imported, so that a file pays only for its own library."""

    TEXT = "plain:read_text", "txt log"
    MARKDOWN = "plain:read_markdown", "md markdown mdx"
    CSV = "plain:read_csv", "csv tsv tab"
    JSON = "plain:read_json", "json jsonl ndjson geojson"
    HTML = "webpages:read", "html htm xhtml"
    PDF = "pdfs:read", "pdf"
    WORD = "word:read", "docx docm dotx"
    EXCEL = "excel:read", "xlsx xlsm xltx"
    POWERPOINT = "powerpoint:read", "pptx pptm"
    IMAGE = "images:read", "png jpg jpeg gif webp bmp tif tiff"

    def __init__(self, parser: str, extensions: str) -> None:
        self.parser = f"{__package__}.parsers.{parser}"
        self.extensions = extensions.split()


PLAIN = {Format.TEXT, Format.MARKDOWN, Format.JSON}
"""The formats whose short files are safe to parse in the bot's own process."""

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
_HEAD = 4096
_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html)\b", re.IGNORECASE)


def parse(source: Source, kind: Format) -> Reading:
    """Returns tidy, non-empty sections within the limit on text, or a picture.

    Raises:
        Unreadable: For everything that is wrong with the file.
    """
    try:
        reading: Reading = pkgutil.resolve_name(kind.parser)(source)
    except (Unreadable, MemoryError):
        raise
    except ModuleNotFoundError as error:
        raise Unreadable("MISSING_EXTRA.file") from error
    except Exception as error:  # Parsers raise nearly anything at a damaged file.
        raise _corrupt(kind) from error

    if not reading.sections and not reading.image:
        raise Unreadable("FILE_EMPTY")
    return reading


def detect(source: Source) -> Format:
    """Returns the format, or raises Unreadable for one that no parser reads."""
    data, named = source.data, _BY_EXTENSION.get(source.extension)
    family, _, kind = decoding.detect(data[:_HEAD]).media_type.partition("/")
    # Some programs put a few bytes in front of a PDF.
    if kind == "pdf" or (named is Format.PDF and b"%PDF-" in data[:1024]):
        return Format.PDF
    if family == "image" and kind in Format.IMAGE.extensions:
        return Format.IMAGE
    if family in {"audio", "video"} or kind in {"heic", "heif", "avif"}:
        raise _unsupported("media")
    if data.startswith(b"PK") and family == "application":
        return _packaged(source, named)
    if data.startswith(_OLE):
        # A password wraps even a modern Office file in the old container.
        locked = "EncryptedPackage".encode("utf-16-le") in data
        raise Unreadable("FILE_ENCRYPTED" if locked else "FILE_LEGACY")
    if data.startswith(b"{\\rtf"):
        raise Unreadable("FILE_LEGACY")
    return _textual(source, named)


def _packaged(source: Source, named: Format | None) -> Format:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as package:
            parts = package.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise _corrupt(named) from error
    names = {part.filename for part in parts}
    if "xl/workbook.bin" in names:
        raise Unreadable("FILE_LEGACY")
    for folder, kind in _BY_FOLDER.items():
        if "[Content_Types].xml" in names and any(name.startswith(folder) for name in names):
            # These sizes can be trusted: zipfile never returns more than a part declares.
            if (size := sum(part.file_size for part in parts)) > MAX_UNPACKED_BYTES:
                raise Unreadable(
                    "TOO_LARGE_UNPACKED", megabytes=size / MB, limit=MAX_UNPACKED_BYTES // MB
                )
            return kind
    raise _unsupported("open_document" if "mimetype" in names else "zip")


def _textual(source: Source, named: Format | None) -> Format:
    claims_binary = named if named not in {*PLAIN, Format.CSV, Format.HTML} else None
    try:
        text = source.decoded().text
    except UnicodeDecodeError:
        if claims_binary:
            raise _corrupt(claims_binary) from None
        legacy = source.extension in _LEGACY_EXTENSIONS
        raise Unreadable("FILE_LEGACY") if legacy else _unsupported("unknown") from None
    if not text.strip():
        raise Unreadable("FILE_EMPTY")
    if served := _BY_MEDIA_TYPE.get(source.media_type or ""):
        return served
    if claims_binary and claims_binary is not Format.EXCEL:
        raise _corrupt(claims_binary)
    if _HTML.match(text):
        return Format.HTML
    if claims_binary or source.extension == "xls":
        return _exported_table(text)
    # Excel saves "Unicode text" as tab-separated .txt.
    if source.extension == "txt" and _is_tab_separated(text):
        return Format.CSV
    return named or Format.TEXT


def _exported_table(text: str) -> Format:
    """Returns HTML or CSV, which many "Export to Excel" buttons give under Excel's name."""
    if "<table" in text[:4096].lower():
        return Format.HTML
    if not any(delimiter in text for delimiter in DELIMITERS):
        raise _corrupt(Format.EXCEL)
    return Format.CSV


def _is_tab_separated(text: str) -> bool:
    lines = [line for line in text[:65536].splitlines()[:50] if line.strip()]
    tabs = {line.count("\t") for line in lines}
    return len(lines) > 1 and len(tabs) == 1 and "\t" in lines[0].strip()


def _corrupt(kind: Format | None) -> Unreadable:
    name = kind.name.lower() if kind else "office"
    return Unreadable("FILE_CORRUPT", format=Reason.of(f"FILE_FORMAT.{name}"))


def _unsupported(kind: str) -> Unreadable:
    return Unreadable("FILE_UNSUPPORTED", format=Reason.of(f"FILE_FORMAT.{kind}"))

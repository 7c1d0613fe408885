"""Bytes to text, and text to rows, however people, Windows and spreadsheets saved them."""

import codecs
import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from council_core.text import well_formed

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet would show it, and its cells."""

_SAMPLE = 64 * 1024
_DELIMITERS = "\t;,|"  # Tabs and semicolons win ties: beside them, commas are decimal marks.
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",  # Before UTF-16, whose mark it starts with.
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LATIN = ("cp1252", "cp1250", "mac_roman", "cp850")
_OTHER_SCRIPTS = "cp1251 cp1253 cp1255 cp1256 cp874 cp932 euc_kr euc_jp gb18030 big5 koi8_r"

_CONTROL_BYTE = re.compile(rb"[\x01-\x07\x0e-\x19\x1c-\x1f]")
_INVISIBLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]")
_LINE_END = re.compile(r"\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_STRAY_BYTE = re.compile(r"[\udc80-\udcff]")
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.DOTALL)
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


class NotText(ValueError):
    """The bytes are binary data."""


class Decoded(NamedTuple):
    text: str
    guess: str | None = None
    """The encoding, where it had to be guessed and was not Windows-1252."""


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """Tidy text from any common encoding. `declared` counts only where the bytes leave doubt.

    Raises:
        NotText: It is binary.
    """
    for mark, encoding in _BOMS.items():
        if data.startswith(mark):
            return Decoded(tidy(data.decode(encoding, "replace")))
    if wide := _unmarked_utf16(data):
        return Decoded(tidy(wide))
    sample = data[:_SAMPLE].replace(b"\0", b"")
    if len(_CONTROL_BYTE.findall(sample)) > len(sample) / 50:
        raise NotText
    text, guess = _narrow(data.removeprefix(codecs.BOM_UTF8), declared)
    return Decoded(tidy(text), guess)


def tidy(text: str) -> str:
    """One kind of line end, composed accents, and no NUL, colour code or lone surrogate."""
    text = _INVISIBLE.sub("", _LINE_END.sub("\n", text))
    return unicodedata.normalize("NFC", well_formed(text))


def unfenced(text: str) -> str:
    """Data without the code fence that it was copied in."""
    return match[1] if (match := _FENCED.fullmatch(text)) else text


def sniff_delimiter(text: str) -> str | None:
    """The delimiter that splits the most rows evenly, or None for a single column."""

    start = "\n".join(text.split("\n", 200)[:200])

    def even_rows(delimiter: str) -> int:
        widths = Counter(map(len, _split(start, delimiter)))
        split = sum(count for width, count in widths.items() if width > 1)
        if split * 3 < widths[1]:
            return 0
        return max((count for width, count in widths.items() if width > 1), default=0)

    best = max(_DELIMITERS, key=even_rows)
    return best if even_rows(best) else None


def delimited_rows(text: str) -> Iterator[Row]:
    """The rows that hold anything, with trimmed cells. Excel's `sep=` line is obeyed."""
    text = unfenced(text)
    if stated := _SEPARATOR_LINE.match(text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        delimiter = sniff_delimiter(text) or "\t"
    for number, cells in enumerate(_split(text, delimiter), 1):
        trimmed = [cell.strip() for cell in cells]
        if any(trimmed):
            yield number, trimmed


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    return csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)


def _unmarked_utf16(data: bytes) -> str | None:
    # Latin letters leave a zero in every other byte; other scripts leave control codes.
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) < len(sample) / 6 and len(_CONTROL_BYTE.findall(sample)) < len(sample) / 100:
        return None
    with suppress(UnicodeDecodeError):
        text = data.decode("utf-16-be" if even > odd else "utf-16-le")
        start = text[:2000].replace("\0", "")
        unprintable = sum(not (char.isprintable() or char.isspace()) for char in start)
        if even != odd and unprintable <= len(start) / 25:
            return text
    return None


def _narrow(data: bytes, declared: str | None) -> tuple[str, str | None]:
    text = data.decode("utf-8", "surrogateescape")
    strays = sum(1 for _ in _STRAY_BYTE.finditer(text))
    if not strays:
        return text, None
    if declared:
        with suppress(LookupError, ValueError):
            # As in browsers, a claim of Latin-1 means Windows-1252.
            latin1 = codecs.lookup(declared).name == "iso8859-1"
            return data.decode("cp1252" if latin1 else declared), None
    sound = len(text) - len(text.encode("ascii", "ignore")) - strays
    if sound >= 2 * strays:  # UTF-8, with a few bytes pasted in from Windows
        return _STRAY_BYTE.sub(
            lambda byte: bytes([ord(byte[0]) & 0xFF]).decode("cp1252", "replace"), text
        ), None
    encoding = _legacy_encoding(data)
    return data.decode(encoding, "replace"), None if encoding == "cp1252" else encoding


def _legacy_encoding(data: bytes) -> str:
    lines = (line for line in data.splitlines() if not line.isascii())
    sample = b"\n".join(islice(lines, 200))[:_SAMPLE]
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", sample)]
    # Accents come in ones and twos; other scripts fill whole words.
    if sum(run for run in runs if run > 2) > sum(runs) / 2:
        from charset_normalizer import from_bytes

        if match := from_bytes(sample, cp_isolation=_OTHER_SCRIPTS.split()).best():
            return match.encoding
    return min(_LATIN, key=lambda encoding: _oddities(sample.decode(encoding, "replace")))


def _oddities(text: str) -> int:
    """Counts what the wrong code page leaves behind: symbols and capitals inside words."""
    count = text.count("\ufffd")
    for match in re.finditer(r"(?<=[A-Za-z])[^\x00-\x7f’‘´“”–—…·°µ²³®™\xa0\xad]", text):
        before, char, after = text[match.start() - 1], match[0], text[match.end() : match.end() + 1]
        count += (char.isupper() and before.islower()) or (not char.isalpha() and after.isalpha())
    return count

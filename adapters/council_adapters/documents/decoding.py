"""Turns bytes into text, for every reader of people's files."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from council_core.text import well_formed

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Rarer ones are left out, because each makes chardet misjudge more Windows-1252.
COMMON = (
    *UNICODE,
    *("cp1252", "cp1254", "iso8859-10", "cp1251", "koi8_r", "cp1253", "cp1255", "cp1256"),
    *("cp1250", "mac_roman", "cp850", "cp866"),
    *("cp932", "euc_jp", "cp949", "gb18030", "big5"),
)
_CERTAIN = 0.95

_INVISIBLE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]")
_LINE_END = re.compile(r"\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
_FENCED = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.DOTALL)


class Detected(NamedTuple):
    encoding: str | None
    """None for what does not look like text."""
    guess: str | None
    """The encoding again, if the bytes leave doubt. The author should then be told."""
    media_type: str


class Decoded(NamedTuple):
    text: str
    guess: str | None = None


def detect(data: bytes, among: Sequence[str] = COMMON) -> Detected:
    """Returns the encoding and the type of file that the bytes show, or declare."""
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=among, no_match_encoding=None
    )
    encoding = "utf-8" if found["encoding"] == "ascii" else found["encoding"]
    certain = found["confidence"] >= _CERTAIN or str(encoding).lower().startswith("utf")
    return Detected(encoding, None if certain else encoding, found["mime_type"] or "")


def decode(data: bytes, among: Sequence[str] = COMMON) -> Decoded:
    """Returns the tidied text.

    Raises:
        UnicodeDecodeError: The bytes are not text.
    """
    encoding, guess, _ = detect(data, among)
    # A log with many colour codes does not look like text, but is valid UTF-8.
    return Decoded(tidy(data.decode(encoding, "replace") if encoding else data.decode()), guess)


def tidy(text: str) -> str:
    """Returns the text with one kind of line end, composed accents, and no control codes."""
    if not text.replace("\n", "").isprintable():  # which most text is, and far quicker to tell
        text = well_formed(_INVISIBLE.sub("", _LINE_END.sub("\n", text)))
    return unicodedata.normalize("NFC", text)


def one_line(label: str) -> str:
    """Returns a name or a locator tidied, on one line, and short enough to store."""
    text = " ".join(tidy(label).split())
    return text if len(text) <= 255 else f"{text[:254]}…"


def unfenced(text: str) -> str:
    """Returns data without the code fence that it was copied in."""
    return match[1] if (match := _FENCED.fullmatch(text)) else text

"""Checking that a quote is really in its source."""

import re
import unicodedata

from council_core.text import characters_apart, words

_GAP = re.compile(r"\[?(?:\.{3}|[…⋯]|・{3}|[(（]中略[)）])\]?")
_BROKEN_WORD = re.compile(r"(?<=\w)[-\u00ad]\s*\n\s*(?=\w)|\u00ad")
_THAI = re.compile(r"([\u0e00-\u0e7f])")


def is_quoted(quote: str, source: str) -> bool:
    """Whether the quote's words are in the source, in order, whatever their case or punctuation.

    An ellipsis may stand for words that are left out.
    """
    # The second spelling is for "1，200", where a full-width comma groups digits.
    spellings = {(quote, source), (_narrowed(quote), _narrowed(source))}
    return any(_is_in(*each) for each in spellings)


def _narrowed(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _is_in(quote: str, source: str) -> bool:
    parts = [spaced for part in _GAP.split(quote) if (spaced := _spaced(part)).strip()]
    readings = {source, _BROKEN_WORD.sub("", source)}
    return bool(parts) and any(_holds_in_order(_spaced(text), parts) for text in readings)


def _spaced(text: str) -> str:
    # Padded, so that "40" is not found in "140". In unspaced scripts each character is a word.
    said = words(characters_apart(_THAI.sub(r" \1 ", text)))
    return f" {' '.join(said)} "


def _holds_in_order(text: str, parts: list[str]) -> bool:
    position = 0
    for part in parts:
        if (found := text.find(part, position)) < 0:
            return False
        position = found + len(part) - 1
    return True

"""Matches a text's words against the phrases in phrases.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from council_core.text import UNSPACED

Words = tuple[str, ...]

_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[\u0900-\u0963])+")
"""Each character of Japanese and Chinese is taken for a word."""
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_DOUBLED = re.compile(rf"([^\W\d{UNSPACED}])\1+")


def plain_words(text: str) -> Words:
    """Returns a text's words without case, Latin accents or doubled letters, as in "thanksss"."""
    unaccented = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold())
    return tuple(_WORD.findall(_DOUBLED.sub(r"\1", unicodedata.normalize("NFC", unaccented))))


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        listed = [each.strip() for each in phrases]
        self._leading = {plain_words(each) for each in listed if not each.startswith("*")}
        self._anywhere = {plain_words(each) for each in listed if each.startswith("*")}
        self._lengths = sorted({len(each) for each in self._leading | self._anywhere})

    def mark(self, words: Words) -> bool:
        """Whether the words start with one of the phrases, or hold one that may be anywhere."""
        spans = (words[at : at + n] for at in range(len(words)) for n in self._lengths)
        return self._opening(words) > 0 or not self._anywhere.isdisjoint(spans)

    def make_up(self, words: Words) -> bool:
        """Whether the words are nothing but these phrases, one after another."""
        ends = {0}
        for at in range(len(words)):
            if at in ends:
                ends |= {at + n for n in self._lengths if words[at : at + n] in self._leading}
        return len(words) in ends

    def stripped_from(self, words: Words) -> Words:
        """Returns the words without those of these phrases that they start with."""
        while length := self._opening(words):
            words = words[length:]
        return words

    def end(self, words: Words) -> bool:
        """Whether the words end with one of the phrases."""
        return any(words[-n:] in self._leading for n in self._lengths)

    def _opening(self, words: Words) -> int:
        return max((n for n in self._lengths if words[:n] in self._leading), default=0)


@cache
def phrases(*lists: str) -> Phrases:
    """Returns the phrases in these lists of the file, in every language."""
    texts = (language[name] for language in _languages().values() for name in lists)
    return Phrases(each for text in texts for each in text.split(","))


@cache
def _languages() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "phrases.toml").read_text("utf-8"))

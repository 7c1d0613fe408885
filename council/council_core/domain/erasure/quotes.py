"""Recognising quotes of erased words, and cutting them out.

A text is known by its marks: each run of four words, and each word that gives it away alone, such
as a password, a figure or an address.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from council_core.domain.erasure.texts import with_texts
from council_core.text import ERASED, HANGUL, UNSPACED, half_width

T = TypeVar("T")

RUN = 4

_UNSPACED = f"\u0e00-\u0eff{UNSPACED}"
_PART = re.compile(rf"[^\W_{_UNSPACED}{HANGUL}]+|[{HANGUL}]+")
_LETTERS = rf"[^\W_{_UNSPACED}]+"
_WORD = re.compile(rf"[{_UNSPACED}]|{_LETTERS}(?:[!-/:-@\[-`{{-~]+{_LETTERS})*")
"""Letters and digits, with any signs between them. In unspaced scripts, one character."""
_SHORT_RUN = re.compile(rf"[{UNSPACED}](?: [{UNSPACED}]){{1,2}}")
"""Two or three characters, such as a name, which mark a text that holds nothing else."""
_CODE = re.compile(r"\d|[^\w'-]|_|.[A-Z]")
"""A digit, a sign or an inner capital, which ordinary words lack."""


class Redactor:
    """Follows what is said, in order, to tell quotes of erased words from other uses of them."""

    def __init__(self, erased: Iterable[str] = ()) -> None:
        self.marks = set(erased)
        """The marks of the words that are to go."""
        self._heard: set[str] = set()

    def erase(self, texts: Iterable[str]) -> None:
        """Marks these texts to go, but for what had been heard before them."""
        self.marks |= telling_marks(texts) - self._heard

    def hear(self, texts: Iterable[str]) -> None:
        self._heard |= _all_marks(texts)

    def keep(self, texts: Iterable[str]) -> None:
        """Hears people's words that stand. From here on, anyone may repeat them."""
        standing = _all_marks(texts)
        self._heard |= standing
        self.marks -= standing

    def redact(self, value: T, identifiers: Collection[str] = ()) -> T:
        """Returns a text or a record with each quote replaced by `ERASED`."""
        if not self.marks:
            return value
        return with_texts(value, lambda _, text: text if text in identifiers else self._cut(text))

    def _cut(self, text: str) -> str:
        found = list(_WORD.finditer(half_width(text)))
        words = [_folded(each[0]) for each in found]
        quoted = {at for at, word in enumerate(words) if not self.marks.isdisjoint(_forms(word))}
        for length in _lengths(text):
            for at, run in enumerate(_runs(words, length)):
                if run in self.marks:
                    quoted.update(range(at, at + length))
        kept, start = [], 0
        for is_quote, stretch in groupby(range(len(found)), quoted.__contains__):
            if is_quote:
                places = list(stretch)
                kept.append(text[start : found[places[0]].start()])
                start = found[places[-1]].end()
        return ERASED.join([*kept, text[start:]])


def telling_marks(texts: Iterable[str]) -> set[str]:
    """Returns the marks by which a quote of these texts is known."""
    marks: set[str] = set()
    for text in texts:
        words = _WORD.findall(half_width(text).replace("\\", ""))
        marks.update(_runs([_folded(word) for word in words], RUN))
        if _SHORT_RUN.fullmatch(whole := " ".join(words)):
            marks.add(whole)
        # The shorter a text is, the more of it one word gives away.
        long = 5 if len(words) < RUN else 8 if len(words) <= 50 else 13
        for word in words:
            telling = (each for each in _forms(word) if len(each) >= long or _is_code(each, word))
            marks.update(map(_folded, telling))
    return marks


def _is_code(form: str, word: str) -> bool:
    return len(form) >= (3 if form == word else 4) and bool(_CODE.search(form))


def _all_marks(texts: Iterable[str]) -> set[str]:
    marks: set[str] = set()
    for text in texts:
        folded = _folded(half_width(text))
        words = _WORD.findall(folded)
        marks.update(words, _PART.findall(folded), *(_runs(words, n) for n in _lengths(text)))
    return marks


def _folded(text: str) -> str:
    """Returns text without its case, or the backslashes that Markdown put in it."""
    return text.replace("\\", "").casefold()


def _forms(word: str) -> list[str]:
    return [word, *_PART.findall(word)]


def _lengths(text: str) -> tuple[int, ...]:
    """Returns how many of this text's words in a row may be a mark."""
    return (2, 3, RUN) if re.search(f"[{UNSPACED}]", text) else (RUN,)


def _runs(words: list[str], length: int) -> Iterator[str]:
    return map(" ".join, zip(*(words[at:] for at in range(length)), strict=False))

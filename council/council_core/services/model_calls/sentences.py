"""Ending a model's text at a full stop, where a limit has cut it short."""

import re

from council_core.text import UNSPACED

_CLOSERS = r"""["'”’»)\]」』）】》*_]*"""
# Scripts with stops of their own need no space after them. A last "3." may have been "3.5".
_SENTENCE_END = re.compile(
    rf"[。！？｡।॥؟۔։።፧။។།]{_CLOSERS}|[.!?…]{_CLOSERS}(?=\s+(?P<next>\S)|\s+$)|(?<!\d)[.!?…]{_CLOSERS}$"
    rf"|(?<=[{UNSPACED}])[!?．]{_CLOSERS}"
)
_NUMBER_OR_TITLE = re.compile(r"(?:^|\n) *\d\d?$|\b(?:\w\.\w|Dr|Mrs?|Ms|St|vs)$")


def whole_sentences(text: str) -> str:
    """Returns a text without its unfinished last sentence, or marked as cut if that is all."""
    ends = [found.end() for found in _SENTENCE_END.finditer(text) if _ends_a_sentence(found)]
    return text[: ends[-1]] if ends else marked_as_cut(text)


def marked_as_cut(text: str) -> str:
    """Returns a text with … in place of its last word, which may be half of one."""
    whole_words = text.rpartition(" ")[0]
    kept = whole_words if len(whole_words) > len(text) * 0.7 else text[:-1]
    return kept.rstrip(" ,;:，、；：") + "…"


def _ends_a_sentence(stop: re.Match[str]) -> bool:
    """Whether a stop is not that of an abbreviation, or of a list's number."""
    if not stop[0].startswith("."):
        return True
    before = stop.string[max(stop.start() - 8, 0) : stop.start()]
    return not ((stop["next"] or "").islower() or _NUMBER_OR_TITLE.search(before))

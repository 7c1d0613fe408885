"""Finding the links in what a person typed. Pure."""

import re
import unicodedata

from council_core.text import says_more_than

MAX_LINKS = 5

_LINK = re.compile(r"https?://(?:[^\s<>()\"`]|\([^\s<>()]*\)){1,4000}", re.IGNORECASE)
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\uff66-\uff9f\U00020000-\U000323af"
)
"""Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean, which leave no space after a link."""
_RUNS_ON = re.compile(
    rf"(?<=[/=#])[^/=#{_UNSPACED}]*[^/=#_:\-{_UNSPACED}](?=[{_UNSPACED}])"
    r"|(?=\|\||[,;]https?://)"
)
"""Ends where prose, a spoiler's bars or another link begins. A part of a path may be in such a
script if it starts so, as in /wiki/北京."""
_IN_TITLES = "–·・’"


def links_in(text: str) -> list[str]:
    """Returns the distinct addresses in a text, in order."""
    links, start = [], 0
    while found := _LINK.search(text, start):
        link = _without_prose(found[0])
        links += [link] if link.partition("//")[2] else []
        start = found.start() + len(link)
    return list(dict.fromkeys(links))


def _without_prose(run: str) -> str:
    """Returns the address at the start of a run of characters that has no space in it."""
    for place, char in enumerate(run):
        is_mark = not char.isascii() and unicodedata.category(char)[0] in "PSC"
        if is_mark and not (char in _IN_TITLES and "/wiki/" in run[:place]):
            run = run[:place]
            break
    if prose := _RUNS_ON.search(run):
        run = run[: prose.end()]
    return run.rstrip(f".,;:!?'*_~]}}|{_IN_TITLES}")


def is_link(name: str) -> bool:
    return _LINK.match(name) is not None


def has_words(text: str) -> bool:
    """Whether a text says anything besides its links."""
    return says_more_than(text, links_in(text))


def links_to_read(text: str) -> list[str]:
    """Returns the links to open, and one more, by which to tell the author of the limit."""
    return links_in(text)[: MAX_LINKS + 1]

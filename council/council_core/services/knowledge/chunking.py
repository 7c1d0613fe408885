"""Cutting a document into passages that can be read, and quoted, on their own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from council_core.ports.documents import Section
from council_core.text import well_formed

TARGET = 900
SHORTEST = 300
LONGEST = 2400
"""Only a sentence or a table row longer than this is cut."""

_CLOSERS = r"""["'”’»)\]」』）]*"""
_SENTENCE_END = re.compile(rf"[.!?…]{_CLOSERS}(?=\s+(\S))|[。！？｡।॥؟۔։።။។]+{_CLOSERS}")
_ABBREVIATION = re.compile(r"(?:\b[^\W\d]|\b(?:Mrs?|Ms|Dr|Prof|St|No|Fig|vs|approx))\.$")
_ROW = re.compile(r"[|\t]")
_ITEM = re.compile(r"\s*(?:[-*•#]|\d+[.)])")
_PAUSE = re.compile(r"[\s,;，、；]")


def chunk(sections: Iterable[Section]) -> list[Section]:
    return [
        Section(well_formed(section.locator), text)
        for section in sections
        for piece in _pieces(section.text)
        if (text := well_formed(piece).strip())
    ]


def tops_of_sheets(passages: Sequence[Section], most: int) -> list[Section]:
    """Returns so many of a workbook's passages, in order, shared out among its sheets' tops."""
    seen, depths = Counter[str](), []
    for passage in passages:
        sheet = passage.locator.rpartition(",")[0]  # "Costs, rows 2–13"
        depths.append(seen[sheet])
        seen[sheet] += 1
    kept = sorted(range(len(passages)), key=depths.__getitem__)[:most]
    return [passages[at] for at in sorted(kept)]


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > TARGET + SHORTEST:
        # A window at a time: one regex call over a whole file would hold the interpreter's lock.
        end = start + _best_cut(text[start : start + LONGEST + 1])
        yield text[start:end]
        start = end
    yield text[start:]


def _best_cut(window: str) -> int:
    rest = [len(window)] if len(window) <= LONGEST else []
    whole = [*_unit_ends(window), *rest]
    line_ends = [found.end() for found in re.finditer("\n", window)]
    pauses = [found.end() for found in _PAUSE.finditer(window)]
    for cuts, shortest in ((whole, SHORTEST), (whole, 1), (line_ends, 1), (pauses, SHORTEST)):
        if allowed := [cut for cut in cuts if shortest <= cut <= LONGEST]:
            return min(allowed, key=lambda cut: abs(cut - TARGET))
    cut = TARGET
    while cut < LONGEST and unicodedata.category(window[cut]).startswith("M"):
        cut += 1
    return cut


def _unit_ends(window: str) -> Iterator[int]:
    """Where a sentence, row, list item or paragraph ends. A PDF's wrapped line is none of them."""
    lines = window.splitlines(keepends=True)
    start = 0
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        end = start + len(line)
        is_row = _ROW.search(line)
        if not is_row:
            yield from _sentence_ends(window, start, end)
        if following and (is_row or following.isspace() or _ITEM.match(following)):
            yield end
        start = end


def _sentence_ends(window: str, start: int, end: int) -> Iterator[int]:
    # Reads a little past the line, to see how the next one starts.
    for found in _SENTENCE_END.finditer(window, start, end + 8):
        runs_on = (found[1] or "").islower()
        shortened = _ABBREVIATION.search(window, max(0, found.start() - 8), found.end())
        if found.end() <= end and not runs_on and not shortened:
            yield found.end()

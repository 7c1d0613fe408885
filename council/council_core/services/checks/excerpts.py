"""Cutting a page down to what is kept of it."""

import textwrap
from collections import Counter

from council_core.ports.documents import Reading
from council_core.text import telling_words

KEPT, PIECE = 6000, 600
"""Characters of a page, and of each piece that is chosen from it."""
LONGEST_PAGE = 1_000_000


def excerpt(reading: Reading, sought: str) -> str:
    """Returns a page's text or, if that is long, the parts nearest to what is sought."""
    text = "\n".join(section.text for section in reading.sections)[:LONGEST_PAGE]
    if len(text) <= KEPT:
        return text
    pieces = textwrap.wrap(text, PIECE, replace_whitespace=False, break_on_hyphens=False)
    wanted = telling_words(sought, 1)
    matches = [wanted & telling_words(piece, 1) for piece in pieces]
    spread = Counter(word for found in matches for word in found)
    ranked = sorted(range(len(pieces)), key=lambda n: -sum(1 / spread[w] for w in matches[n]))
    kept = set(ranked[: KEPT // PIECE])
    shown = (
        piece if n in kept else "[…]"
        for n, piece in enumerate(pieces)
        if n in kept or n == 0 or n - 1 in kept
    )
    return " ".join(shown)

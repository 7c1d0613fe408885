"""Which evidence a check rests on. A doubtful case counts, since a check is cheap to ask again."""

from collections.abc import Mapping

from council_core.domain.checks import CheckKind, CheckRequest
from council_core.domain.debate.state import Debate
from council_core.text import significant_digits, telling_words

SHORTEST_WORD = 5
"""Letters. Shorter words are mostly common ones."""


def evidence_behind(request: CheckRequest, debate: Debate, shown: Mapping[int, str]) -> set[int]:
    """Returns the evidence that a request takes a figure, a name or an address from.

    It may take them by way of an earlier check. `shown` is what its asker saw of each piece.
    """
    taken = _marks(request.request, request.kind) - _marks(debate.opened.question, request.kind)
    earlier = (c for c in debate.checks.values() if taken & _marks(c.result, request.kind))
    used = {number for number, text in shown.items() if taken & _marks(text, request.kind)}
    return used.union(*(check.rests_on for check in earlier))


def _marks(text: str, kind: CheckKind) -> set[str]:
    """Returns what shows that one text draws on another. Code's words are Python's own."""
    long_words = telling_words(text, SHORTEST_WORD) - {"https"}
    return significant_digits(text) | (set() if kind is CheckKind.COMPUTE else long_words)

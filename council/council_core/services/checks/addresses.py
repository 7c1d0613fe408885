"""Which addresses may be read. One of a model's own making could carry a secret out in its path."""

import re

from council_core.domain.debate.state import Debate

_THEN_PROSE = r"""(?=[.,;:!?)>\]*_~|'"`]*(?:\s|$))"""


def has_addresses(debate: Debate, question: str = "") -> bool:
    return any("://" in text for text in _texts(debate, question))


def known_address(debate: Debate, wanted: str, question: str = "") -> str | None:
    """Returns the address as a person typed it or a search returned it, or None if neither did.

    `question` is what a person is asking the council now.
    """
    if not re.match(r"https?://", wanted := wanted.strip("<> ").rstrip("/")):
        return None
    whole = re.compile(rf"(?<![\w/=?&]){re.escape(wanted)}/?{_THEN_PROSE}")
    found = (whole.search(text) for text in _texts(debate, question))
    return next((each[0] for each in found if each), None)


def _texts(debate: Debate, question: str) -> list[str]:
    """Returns what people typed and the addresses that checks found, but no document's text."""
    said = debate.opened.discussion.messages if debate.opened.discussion else ()
    return [
        question,
        debate.opened.question,
        *(each.text for each in said),
        *(piece.text for piece in debate.admitted),
        *(each.name for piece in debate.admitted for each in piece.attachments),
        *(page.url for check in debate.checks.values() for page in check.pages),
    ]

"""The result of the quick format."""

from datetime import date

from council_core.domain.people import Place
from council_core.domain.usage import Usage
from council_core.reasons import Reason
from council_core.record import Record


class Dissent(Record):
    member: str
    why: str


class PastDecision(Record):
    """The earlier debate that answers a question."""

    debate: str
    question: str
    verdict: Reason
    day: date
    place: Place


class QuickAnswer(Record):
    headline: str
    """The answer itself, as plain text."""
    why: str = ""
    dissents: tuple[Dissent, ...] = ()
    from_history: bool = False
    """The question was what had been decided before, so members' opinions do not count."""
    decision: PastDecision | None = None
    caveats: tuple[Reason, ...] = ()
    usage: Usage = Usage()

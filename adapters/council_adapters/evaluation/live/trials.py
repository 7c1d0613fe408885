"""What is kept of one question's live run. Answers are as given, and are marked later."""

from collections.abc import Iterator

from council_core.domain.councils.tally import Tally, Vote
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.failures import Cause
from council_core.domain.usage import Usage
from council_core.reasons import Reason
from council_core.record import Record

OWN_FAILINGS = {Cause.MALFORMED, Cause.TOO_LONG}
"""These count as wrong answers. Any other failure says nothing of how well a model answers."""


class Attempt(Record):
    """One model's answer alone."""

    answer: str | None = None
    confidence: float = 0
    usage: Usage = Usage()
    seconds: float = 0


class Effort(Record):
    usage: Usage
    seconds: float


class Unchecked(Record):
    """The same question, debated with checks turned off."""

    tally: Tally | None
    debating: Effort


class Trial(Record):
    openings: dict[str, Attempt]
    """By member's name."""
    ballots: tuple[Vote, ...]
    tally: Tally | None
    """None when too few members gave a usable answer."""
    debating: Effort
    samples: tuple[Attempt, ...]
    sampling: Effort
    unchecked: Unchecked | None = None


class Unscored(Exception):
    """A question could not be given a fair run, so it is left for another time."""

    def __init__(self, cause: Cause, reason: Reason | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.reason = reason


def mishap(debate: Debate) -> Unscored | None:
    """Returns what has spoiled this debate, other than the models' own failings."""
    absences = list(_absences(debate))
    if absence := next((each for each in absences if each.cause not in OWN_FAILINGS), None):
        return Unscored(absence.cause, absence.reason)
    poll = debate.sitting.poll
    if debate.sitting.cut_short or (poll and any(b.carried for b in poll.ballots.values())):
        return Unscored(Cause.OVER_BUDGET)
    if not (debate.running or debate.brief or absences):
        return Unscored(Cause.OUTAGE, debate.ending)
    return None


def openings(debate: Debate) -> dict[str, Attempt]:
    found = {seat.name: Attempt() for seat in debate.seats}
    for member, turn in debate.rounds[0].turns.items():
        found[debate.seat(member).name] = Attempt(
            answer=turn.answer,
            confidence=turn.confidence,
            usage=turn.usage,
            seconds=turn.latency_ms / 1000,
        )
    return found


def _absences(debate: Debate) -> Iterator[ev.MemberAbsent]:
    return (entry.event for entry in debate.entries if isinstance(entry.event, ev.MemberAbsent))

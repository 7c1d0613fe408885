"""The few facts about a debate that are kept beside its log, to list and find it by."""

from collections.abc import Sequence
from enum import StrEnum

from council_core.domain.debate import events as ev
from council_core.domain.debate.values import Format
from council_core.domain.debate.verdict import proved_right
from council_core.domain.people import Person, Place
from council_core.reasons import Reason
from council_core.record import Record


class Status(StrEnum):
    RUNNING = "running"
    COMPLETE = "complete"
    STOPPED = "stopped"
    FAILED = "failed"


class DebateSummary(Record):
    id: str
    question: str
    place: Place
    """With the thread that the debate runs in, once that exists."""
    starter: Person
    council: str | None
    status: Status
    format: Format = Format.DELIBERATION
    verdict: Reason | None = None
    outcome: Reason | None = None
    opened_at: float


def summary_changes(events: Sequence[ev.Event]) -> tuple[Status | None, dict[str, Reason]]:
    """Returns the new status if these events change it, and any new verdict or outcome."""
    status, changes = None, {}
    for event in events:
        match event:
            case ev.BriefWritten(brief=brief):
                status, changes["verdict"] = Status.COMPLETE, brief.verdict
            case ev.VoteDecided() | ev.QuickAnswered():
                status = Status.COMPLETE
            case ev.Stopped():
                status = Status.STOPPED
            case ev.Failed():
                status = Status.FAILED
            case ev.Reopened():
                status = Status.RUNNING
            case ev.OutcomeRecorded(result=result):
                changes["outcome"] = proved_right(result)
    return status, changes

"""The few facts about a debate that are kept beside its log, to list and find it by."""

from collections.abc import Sequence
from enum import StrEnum

from council_core.domain.debate import events as ev
from council_core.domain.people import Person, Place
from council_core.record import Record

NONE_OF_THEM = "None of them"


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
    verdict: str | None = None
    outcome: str | None = None
    opened_at: float


def summary_changes(events: Sequence[ev.Event]) -> dict[str, str]:
    """The fields of a summary that these events change, with their new values."""
    changes: dict[str, str] = {}
    for event in events:
        match event:
            case ev.BriefWritten(brief=brief):
                changes |= {"status": Status.COMPLETE, "verdict": brief.verdict}
            case ev.Stopped():
                changes["status"] = Status.STOPPED
            case ev.Failed():
                changes["status"] = Status.FAILED
            case ev.Reopened():
                changes["status"] = Status.RUNNING
            case ev.OutcomeRecorded(result=result):
                changes["outcome"] = result or NONE_OF_THEM
    return changes

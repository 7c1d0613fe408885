"""The few facts about a debate that are kept beside its log, to list and find it by."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from council_core.domain.debate import events as ev
from council_core.domain.debate.results.verdict import choice_of
from council_core.domain.debate.values import Format
from council_core.domain.follow_up import Owner, Reminder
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
    chosen: Reason | None = None
    decision_owner: Owner | None = None
    reminder: Reminder | None = None
    opened_at: float

    def review_is_due(self, now: float) -> bool:
        return self.reminder is not None and self.reminder.at <= now

    def answers_to(self, person: str) -> bool:
        """Whether the person with this id started the debate, or has accepted its decision."""
        return person in {self.starter.id, self.decision_owner and self.decision_owner.account}


_CHANGE_ITS_WORDS = (
    ev.BriefWritten,
    ev.EvidenceAdded,
    ev.EvidenceRead,
    ev.EvidenceCorrected,
    ev.EvidenceWithdrawn,
)
"""After one of these, history indexes the debate again."""


def summary_changes(events: Sequence[ev.Event]) -> tuple[Status | None, dict[str, Any]]:
    """Returns the new status if these events change it, and the other fields that they change."""
    status, changes = None, dict[str, Any]()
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
                changes |= {"outcome": choice_of(result), "reminder": None}
            case ev.TeamDecided(option=option):
                changes["chosen"] = choice_of(option)
            case ev.OwnerSet(owner=owner):
                changes["decision_owner"] = owner
            case ev.ReminderSet(reminder=reminder):
                changes["reminder"] = reminder
    if any(isinstance(event, _CHANGE_ITS_WORDS) for event in events):
        changes["indexed"] = None
    return status, changes


class Due(StrEnum):
    """What is due. A debate has at most one time for each. These values are stored."""

    WAKING = "waking"
    READING = "reading"
    ERASURE = "erasure"
    REVIEW = "review"


def due_changes(events: Sequence[ev.Event]) -> dict[Due, float | None]:
    """Returns the due times that these events set, with None for those that they clear."""
    changes: dict[Due, float | None] = {Due.ERASURE: 0} if takes_words_back(events) else {}
    if any(isinstance(e, ev.EvidenceAdded | ev.EvidenceCorrected) and e.unread for e in events):
        changes[Due.READING] = 0
    for event in events:
        match event:
            case ev.WordsErased(more_owed=False):
                changes[Due.ERASURE] = None
            case ev.Parked(until=until):
                changes[Due.WAKING] = until
            case ev.EvidenceAdded() | ev.WaitEnded() | ev.Stopped():
                changes[Due.WAKING] = None
            case ev.ReminderSet(reminder=reminder):
                changes[Due.REVIEW] = reminder.at if reminder else None
            case ev.OutcomeAsked() | ev.OutcomeRecorded():
                changes[Due.REVIEW] = None
    return changes


def takes_words_back(events: Sequence[ev.Event]) -> bool:
    """Whether these events leave words in the log that are to be erased."""
    return any(isinstance(event, ev.Retraction) for event in events)


def rejoins_queue(events: Sequence[ev.Event]) -> bool:
    """Whether these events send a debate to the back of its workspace's queue."""
    return any(isinstance(event, ev.Reopened | ev.WaitEnded) for event in events)

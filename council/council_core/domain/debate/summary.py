"""The few facts about a debate that are kept beside its log, to list and find it by."""

from collections.abc import Sequence
from enum import StrEnum

from council_core.domain.debate import events as ev
from council_core.domain.debate.results.verdict import proved_right
from council_core.domain.debate.values import Format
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


class Due(StrEnum):
    """What is due. A debate has at most one time for each. These values are stored."""

    WAKING = "waking"
    ERASURE = "erasure"


def due_changes(events: Sequence[ev.Event]) -> dict[Due, float | None]:
    """Returns the due times that these events set, with None for those that they clear."""
    changes: dict[Due, float | None] = {Due.ERASURE: 0} if takes_words_back(events) else {}
    for event in events:
        match event:
            case ev.WordsErased(more_owed=False):
                changes[Due.ERASURE] = None
            case ev.Parked(until=until):
                changes[Due.WAKING] = until
            case ev.EvidenceAdded() | ev.WaitEnded() | ev.Stopped():
                changes[Due.WAKING] = None
    return changes


def takes_words_back(events: Sequence[ev.Event]) -> bool:
    """Whether these events leave words in the log that are to be erased."""
    kinds = (ev.EvidenceWithdrawn, ev.EvidenceCorrected, ev.QuestionWithdrawn, ev.QuestionCorrected)
    return any(isinstance(event, kinds) for event in events)


def rejoins_queue(events: Sequence[ev.Event]) -> bool:
    """Whether these events send a debate to the back of its workspace's queue."""
    return any(isinstance(event, ev.Reopened | ev.WaitEnded) for event in events)

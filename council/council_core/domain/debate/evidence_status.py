"""What became of each piece of evidence. Every surface and export takes its account from here."""

from enum import StrEnum

from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief


class EvidenceStatus(StrEnum):
    WAITING = "waiting"
    """The debate is running, and members have yet to answer with it."""
    WEIGHED = "weighed"
    BEFORE_ANSWERS = "before_answers"
    """It was weighed, but came before anyone had an answer for it to change."""
    UNREADABLE = "unreadable"
    TOO_LATE = "too_late"
    WITHDRAWN = "withdrawn"

    @property
    def was_seen(self) -> bool:
        return self in {EvidenceStatus.WEIGHED, EvidenceStatus.BEFORE_ANSWERS}


def evidence_statuses(debate: Debate) -> dict[int, EvidenceStatus]:
    """Returns the status of each piece, by its number, as the log now stands."""
    seen, poll = _seen(debate), debate.sitting.poll
    # Ballots cast while the round was still open are cast again for new evidence.
    is_closed = poll is not None and (poll.tally is not None or not poll.early)

    def status_of(piece: Evidence) -> EvidenceStatus:
        if piece.withdrawn:
            return EvidenceStatus.WITHDRAWN
        if piece.is_unreadable:
            return EvidenceStatus.UNREADABLE
        if piece.number in seen:
            return seen[piece.number]
        missed_the_ballot = piece.pending and is_closed and not piece.is_blank
        in_time = debate.running and not missed_the_ballot
        return EvidenceStatus.WAITING if in_time else EvidenceStatus.TOO_LATE

    return {number: status_of(piece) for number, piece in debate.evidence.items()}


def changed_since(debate: Debate, brief: Brief) -> list[Evidence]:
    """Returns the evidence that a brief rested on, and that is now withdrawn or corrected.

    A change during the ballot counts, if it came too late to restart the round.
    """
    added: set[int] = set()
    shown: set[int] = set()
    changed: set[int] = set()
    is_written = False
    for entry in debate.entries:
        match entry.event:
            case ev.EvidenceAdded(number=number):
                added.add(number)
            case ev.EvidenceCorrected(number=number) | ev.EvidenceWithdrawn(number=number):
                changed.add(number)
            case ev.RoundOpened() | ev.BallotOpened() if not is_written:
                shown, changed = set(added), set()
            case ev.BriefWritten(brief=written) if written is brief:
                is_written, shown = True, (shown & changed) | set(brief.evidence)
    return [debate.evidence[number] for number in sorted(changed & shown)]


def _seen(debate: Debate) -> dict[int, EvidenceStatus]:
    """Returns the pieces that a turn or a fresh ballot was made with, as they now read."""
    waiting: dict[int, EvidenceStatus] = {}
    shown: dict[int, EvidenceStatus] = {}
    seen: dict[int, EvidenceStatus] = {}
    arriving = EvidenceStatus.BEFORE_ANSWERS
    for entry in debate.entries:
        match event := entry.event:
            case ev.EvidenceAdded(number=number) | ev.EvidenceCorrected(number=number):
                waiting[number] = arriving
                shown.pop(number, None)
                seen.pop(number, None)
            case ev.QuestionsAsked():  # Any openings were dropped unheard.
                arriving = EvidenceStatus.BEFORE_ANSWERS
            case ev.RoundOpened() | ev.BallotOpened():
                shown, waiting = shown | waiting, {}
            case ev.TurnTaken() | ev.BallotCast():
                if not (isinstance(event, ev.BallotCast) and event.ballot.carried):
                    seen, shown, arriving = seen | shown, {}, EvidenceStatus.WEIGHED
    return seen

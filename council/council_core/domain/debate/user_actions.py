"""What people may do to a debate. Each rule looks at its state and gives the events to store."""

from collections import Counter
from collections.abc import Sequence

from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.options import DebateOption
from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Attachment, RepliedTo
from council_core.domain.people import Person
from council_core.errors import CouncilError
from council_core.reasons import Reason
from council_core.text import says_more_than

MAX_RESTARTS = 3
MAX_RESTARTS_IN_ALL = 12
"""With those that were given back, so that posting and withdrawing cannot go on for ever."""
MAX_EVIDENCE = 200
"""Standing pieces from the starter, and as many again from everyone else together."""
MAX_EVIDENCE_EACH = 40
"""Standing pieces from any one person but the starter."""
MAX_EVIDENCE_EVER = 500
"""Pieces from one person with the withdrawn ones, so that a log cannot grow for ever."""


def add_evidence(
    debate: Debate,
    author: Person,
    text: str,
    *,
    unread: Sequence[str] = (),
    origin: str | None = None,
    reopen: bool = True,
    replies_to: RepliedTo | None = None,
) -> list[ev.Event]:
    """Adds evidence. Without `reopen`, an ended debate only lists it as not weighed.

    Files or links with no words beside them restart nothing until `finish_reading`.
    """
    if origin and debate.evidence_from(origin):
        return []
    require_room_for_evidence(debate, author)
    added = ev.EvidenceAdded(
        number=max(debate.evidence, default=0) + 1,
        author=author,
        text=text,
        unread=tuple(unread),
        origin=origin,
        shares_receipt=True,
        replies_to=replies_to,
    )
    if reopen and not debate.running:
        return [added, ev.Reopened(by=author)]
    is_blank = bool(unread) and not says_more_than(text, unread)
    return [added, *(() if is_blank else _restart(debate))]


def finish_reading(debate: Debate, number: int, attachment: Attachment) -> list[ev.Event]:
    """Stores a file as read. If its evidence had nothing else to weigh, the round restarts now."""
    piece, read = debate.evidence[number], ev.EvidenceRead(number=number, attachments=(attachment,))
    is_news = piece in debate.being_read and attachment.stored_as
    return [read, *(_restart(debate) if is_news else ())]


def require_room_for_evidence(debate: Debate, author: Person) -> None:
    """Raises unless this person may add a piece. Nobody can use up the starter's room."""
    starter = debate.opened.starter.id
    given = [piece for piece in debate.evidence.values() if piece.number]
    if sum(piece.author.id == author.id for piece in given) >= MAX_EVIDENCE_EVER:
        raise CouncilError("TOO_MUCH_EVIDENCE.ever", limit=MAX_EVIDENCE_EVER)
    standing = Counter(piece.author.id for piece in given if not piece.withdrawn)
    own_limit = MAX_EVIDENCE if author.id == starter else MAX_EVIDENCE_EACH
    if standing[author.id] >= own_limit:
        raise CouncilError("TOO_MUCH_EVIDENCE.yours", limit=own_limit)
    if author.id != starter and standing.total() - standing[starter] >= MAX_EVIDENCE:
        raise CouncilError("TOO_MUCH_EVIDENCE", limit=MAX_EVIDENCE)


def correct_evidence(
    debate: Debate, number: int, text: str, *, unread: Sequence[str], kept: Sequence[str]
) -> list[ev.Event]:
    piece = numbered(debate, number)
    if piece.withdrawn:
        return []
    corrected = ev.EvidenceCorrected(
        number=number, text=text, unread=tuple(unread), kept=tuple(kept)
    )
    return [corrected, *(_restart(debate) if piece.admitted or piece.is_blank else ())]


def withdraw_evidence(debate: Debate, number: int) -> list[ev.Event]:
    piece = numbered(debate, number)
    if piece.withdrawn:
        return []
    restart = _restart(debate, without=piece) if piece.admitted and not piece.is_blank else []
    return [ev.EvidenceWithdrawn(number=number), *restart]


def hear_reply(debate: Debate, message: str, fingerprint: str, *, sure: bool) -> list[ev.Event]:
    """Marks a reply as unsorted. If it is `sure` evidence, the round stops before it is filed."""
    if debate.replies.knows(message, fingerprint):
        return []
    heard = ev.ReplyHeard(message=message, fingerprint=fingerprint)
    return [heard, *(_restart(debate) if sure else ())]


def settle_reply(debate: Debate, message: str, fingerprint: str) -> list[ev.Event]:
    if message not in debate.replies.unsorted and debate.replies.knows(message, fingerprint):
        return []
    return [ev.ReplySorted(message=message, fingerprint=fingerprint)]


def ask(debate: Debate, asked: ev.CouncilAsked) -> list[ev.Event]:
    return [] if asked.origin and debate.exchange_from(asked.origin) else [asked]


def withdraw_question(debate: Debate, number: int) -> list[ev.Event]:
    return [] if debate.exchanges[number].withdrawn else [ev.QuestionWithdrawn(number=number)]


def correct_question(debate: Debate, origin: str, text: str) -> list[ev.Event]:
    exchange = debate.exchange_from(origin)
    if exchange is None or exchange.withdrawn or exchange.asked.text == text:
        return []
    return [ev.QuestionCorrected(number=exchange.number, text=text)]


def stop(debate: Debate, by: Person | None, reason: Reason | None = None) -> list[ev.Event]:
    return [ev.Stopped(by=by, reason=reason)] if debate.running else []


def reopen(debate: Debate, by: Person) -> list[ev.Event]:
    return [] if debate.running else [ev.Reopened(by=by)]


def pause(debate: Debate, by: Person) -> list[ev.Event]:
    if not debate.running:
        raise CouncilError("ROUND_NOT_OPEN")
    return [] if is_paused(debate) else [ev.Paused(by=by)]


def resume(debate: Debate, by: Person) -> list[ev.Event]:
    if debate.awaits_answers:
        return [*([ev.Continued(by=by)] if is_paused(debate) else ()), ev.WaitEnded(by=by)]
    if not (is_held(debate) or is_paused(debate)):
        raise CouncilError("ROUND_NOT_OPEN")
    # Closing interrupts nothing, so the review or ballot that is under way is not paid for twice.
    return [ev.Continued(by=by) if is_paused(debate) else ev.RoundClosed()]


def back(debate: Debate, by: Person, option: DebateOption) -> list[ev.Event]:
    """Casts a person's ballot. It closes with the brief, which would sway those who came after."""
    if not debate.running:
        raise CouncilError("DEBATE_NOT_RUNNING.ballot")
    voted = ev.PersonVoted(person=by.id, choice=option.id)
    return [] if debate.people_votes.get(by.id) == option.id else [voted]


def ask_for_outcome(debate: Debate, now: float) -> list[ev.Event]:
    """Asks how the decision turned out, if its review is due and has not been asked for yet."""
    state = debate.follow_up
    is_due = state.reminder and state.reminder.at <= now
    return [ev.OutcomeAsked()] if is_due and not (state.awaits_outcome or debate.running) else []


def is_paused(debate: Debate) -> bool:
    if is_held(debate) and debate.latest_round.paused_at:
        return True
    return debate.running and debate.sitting.pause is not None


def is_held(debate: Debate) -> bool:
    """Whether a round has been heard and is still open."""
    current = debate.latest_attempt
    if current is None or not debate.running or debate.restarting:
        return False
    return current.held_at is not None and not current.closed


def is_out_of_restarts(debate: Debate, current: Round, without: Evidence | None = None) -> bool:
    """Whether evidence must wait. A restart is given back once all that caused it is withdrawn.

    `without` is a piece that is about to be.
    """
    standing = {e.number for e in debate.evidence.values() if not e.withdrawn and e is not without}
    tries = [a for a in debate.attempts if a.number == current.number]
    reruns = [a for a in tries if a.rerun and a.opened > debate.sitting.since]
    used = sum(not standing.isdisjoint(rerun.evidence) for rerun in reruns)
    in_all = debate.sitting.restarts[current.number]
    return current.crowded or used >= MAX_RESTARTS or in_all >= MAX_RESTARTS_IN_ALL


def _restart(debate: Debate, without: Evidence | None = None) -> list[ev.Event]:
    """Withdraws the round, unless the change joins a restart or must wait for the next round."""
    current = debate.latest_attempt
    if current is None or not debate.running or debate.restarting or debate.sitting.cut_short:
        return []
    if is_out_of_restarts(debate, current, without):
        return []
    return [ev.RoundWithdrawn(round=current.number)]


def numbered(debate: Debate, number: int) -> Evidence:
    if number not in debate.evidence:
        raise CouncilError("EVIDENCE_NOT_FOUND", number=number)
    return debate.evidence[number]

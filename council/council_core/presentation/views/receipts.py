"""Receipts, which show people that their evidence was taken, and what follows from it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from council_core.conversation.thread_history import RECEIPT
from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import LONG_TEXT, Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.user_actions import MAX_RESTARTS, is_out_of_restarts
from council_core.language import listed
from council_core.presentation.messages import explain, message
from council_core.presentation.views import buttons
from council_core.presentation.views.phrasing import labelled
from council_core.presentation.views.view import (
    MODERATOR,
    Post,
    View,
    is_spoiler,
    lines,
    without_spoilers,
)
from council_core.text import bold, inline

BURST_GAP = 5
"""Seconds after one piece of evidence within which the next shares its receipt."""
BURST_SPAN = 20
"""Seconds for which a receipt grows. By then a crowd's replies have pushed it off the screen."""
BURST_SIZE = 25
"""Each piece may need a button to be withdrawn by, and neither platform takes more."""
FIRST_QUOTE, LATER_QUOTE = 160, 60


@dataclass
class _Burst:
    entries: list[ev.Entry] = field(default_factory=list)
    pieces: list[Evidence] = field(default_factory=list)
    is_open: bool = True

    def takes(self, entry: ev.Entry) -> bool:
        close = entry.at - self.entries[-1].at <= BURST_GAP
        young = entry.at - self.entries[0].at <= BURST_SPAN
        return self.is_open and close and young and len(self.entries) < BURST_SIZE


def receipts(debate: Debate) -> Iterator[tuple[int, Post]]:
    """Yields each burst's receipt, with its place in the log. Its first piece gives its key."""
    for burst in _bursts(debate):
        if debate.opened.discussion and not burst.pieces[-1].number:
            continue  # a discussion's files are context, which the introduction accounts for
        first, key = burst.entries[0], f"{RECEIPT}{burst.pieces[0].number}"
        yield first.seq, Post(key, MODERATOR, _receipt(debate, burst), secondary=True)


def which_to_withdraw(debate: Debate, pieces: list[Evidence]) -> View:
    """Returns the choice that a shared receipt's button gives someone who may withdraw several."""
    choices = (_acknowledgement(debate, piece, LATER_QUOTE) for piece in pieces)
    pressable = tuple(buttons.withdraw(debate.id, piece.number) for piece in pieces)
    return View(lines(message("REPLY.which_to_withdraw"), *choices), buttons=pressable)


def _bursts(debate: Debate) -> list[_Burst]:
    """Groups the evidence. Only earlier entries decide a piece's group, so it never moves."""
    bursts: list[_Burst] = []
    for entry in debate.entries:
        match entry.event:
            case ev.EvidenceAdded(number=number, shares_receipt=shares):
                if not (shares and bursts and bursts[-1].takes(entry)):
                    bursts.append(_Burst(is_open=shares))
                bursts[-1].entries.append(entry)
                bursts[-1].pieces.append(debate.evidence[number])
            case ev.RoundOpened() | ev.BallotOpened() | ev.BriefWritten() | ev.Stopped() if bursts:
                bursts[-1].is_open = False  # what comes next has another fate
    return bursts


def _receipt(debate: Debate, burst: _Burst) -> View:
    first, *later = burst.pieces
    text = lines(
        _acknowledgement(debate, first, FIRST_QUOTE),
        *(_acknowledgement(debate, each, LATER_QUOTE) for each in later),
    )
    if not (standing := [piece for piece in burst.pieces if not piece.withdrawn]):
        return View(text)
    last = later[-1].number if later else None
    pressable = [buttons.not_evidence(debate.id, first.number, last)] if first.number else []
    standing = [piece for piece in standing if not piece.is_unreadable]
    if not standing:
        return View(text, footer=message("EVIDENCE.passed_over"), buttons=tuple(pressable))
    if not debate.running and any(piece.pending for piece in standing):
        pressable.insert(0, buttons.reopen(debate.id))
    return View(text, footer=_what_follows(debate, burst, standing), buttons=tuple(pressable))


def _acknowledgement(debate: Debate, piece: Evidence, quote_limit: int) -> str:
    label, author = bold(piece.label), bold(piece.author.name)
    if piece.withdrawn:
        return message("RECEIPT.withdrawn", label=label, author=author)
    who = message("EVIDENCE.from", label=label, author=author)
    if post := piece.replies_to:
        who = message("RECEIPT.replying", label=label, author=author, member=bold(post.name))
    surface = debate.opened.place.surface
    source = piece.text if piece.number else debate.opened.question
    said = without_spoilers(source, surface)

    def unspoiled(name: str, about: str) -> str:
        hidden = is_spoiler(name, source, surface)
        return about.replace(name, message("PHRASE.spoiler")) if hidden else about

    read = [each for each in piece.attachments if each.stored_as or not each.problem]
    files = [unspoiled(each.name, each.name) for each in read if each.name != LONG_TEXT]
    unread = (name for name in piece.unread if name != LONG_TEXT)
    files += [unspoiled(name, message("RECEIPT.reading", name=name)) for name in unread]
    problems = [unspoiled(a.name, explain(a.problem)) for a in piece.attachments if a.problem]
    return lines(
        labelled(who, inline(said, quote_limit)) if piece.text else who,
        f"📎 {inline(listed(files), 300)}" if files else None,
        *(f"⚠ {inline(problem, 400)}" for problem in problems),
    )


def _what_follows(debate: Debate, burst: _Burst, standing: list[Evidence]) -> str:
    waiting = [piece for piece in standing if piece.pending]
    if not waiting:
        return _what_followed(debate, burst, len(standing))
    if debate.attempts and all(each.is_blank for each in waiting):
        return message("EVIDENCE.being_read")
    # One that was corrected may be waiting again, beside others that have been weighed.
    which = "" if waiting == standing else listed(piece.label for piece in waiting)
    return labelled(which, _what_awaits(debate, len(waiting)))


def _what_awaits(debate: Debate, pieces: int) -> str:
    if not debate.running:
        return message("RECEIPT.ended")
    if (current := debate.latest_attempt) is None or debate.restarting:
        return message("RECEIPT.taken")  # The round's heading announces a restart.
    if debate.sitting.poll:
        return message("RECEIPT.ballot_begun", pieces=pieces)
    if debate.sitting.cut_short:
        return message("RECEIPT.for_the_ballot", pieces=pieces)
    if not is_out_of_restarts(debate, current):  # its author could not pay for a restart
        return message("RECEIPT.kept_for_later")
    if current.crowded:
        return message("RECEIPT.busy", pieces=pieces)
    return message("RECEIPT.out_of_restarts", pieces=pieces, times=MAX_RESTARTS)


def _what_followed(debate: Debate, burst: _Burst, pieces: int) -> str:
    """Returns what became of evidence that has been weighed, which may have had to wait."""
    added = burst.entries[0]
    assert isinstance(added.event, ev.EvidenceAdded)
    if not added.event.shares_receipt:  # worded as it was posted, so that it is not edited
        after = debate.entries[added.seq].event if added.seq < debate.seq else None
        if isinstance(after, ev.RoundWithdrawn):
            return message("RECEIPT.reruns", pieces=pieces, number=after.round)
        return message("RECEIPT.taken")
    met = next((each for each in reversed(debate.attempts) if each.opened < added.seq), None)
    for entry in debate.entries[added.seq :] if met else ():
        match entry.event:
            case ev.Reopened():
                break
            case ev.RoundOpened(round=number) if met and number == met.number:
                break
            case ev.RoundOpened(round=number):
                return message("RECEIPT.seen_from_round", pieces=pieces, number=number)
            case ev.BallotOpened():
                return message("RECEIPT.seen_at_ballot", pieces=pieces)
    return message("RECEIPT.taken")

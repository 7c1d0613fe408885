"""Compares what each member answered, and how sure it was, before and after each new evidence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from council_core.debate.formats.deliberation.positions import takes_a_side
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import labelled
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import ConfidenceShift, Shift, Turn
from council_core.text import figures, gist, telling_words, words

LEAST_SWING = 0.1
"""The smallest change of confidence that is reported. Models drift by less for no reason."""

_SHORT_WORD = re.compile(r"[^\W\d]{1,3}")


@dataclass
class Movement:
    answers: list[Shift] = field(default_factory=list)
    confidences: list[ConfidenceShift] = field(default_factory=list)
    all_compared: bool = True


@dataclass(frozen=True)
class _Answer:
    said: str
    text: str | None
    """Its option's label, or what was said if it has no option. None is undecided."""
    confidence: float
    is_known: bool = True


def compare_answers(debate: Debate) -> Movement:
    """Returns the answers that changed after evidence, and the confidence in those that did not."""
    moved = Movement()
    for member, evidence, before, after in _answers_around_evidence(debate):
        whose = {"evidence": evidence, "member": member}
        if _differ_in_figures(before, after):
            moved.answers.append(Shift(**whose, before=before.said, after=after.said))
        elif gist(before.said) == gist(after.said) or before.text == after.text:
            if round(abs(after.confidence - before.confidence), 2) >= LEAST_SWING:
                swing = ConfidenceShift(**whose, before=before.confidence, after=after.confidence)
                moved.confidences.append(swing)
        elif _may_be_the_same(before, after):
            moved.all_compared = False
        else:
            moved.answers.append(Shift(**whose, before=before.text, after=after.text))
    return moved


def _differ_in_figures(one: _Answer, other: _Answer) -> bool:
    """Whether two answers give different figures, and nothing else shows that they differ."""
    first, second = set(figures(one.said)), set(figures(other.said))
    alike = one.text == other.text or _may_be_the_same(one, other)
    return alike and not (first <= second or second <= first)


def _may_be_the_same(one: _Answer, other: _Answer) -> bool:
    """Whether an answer that has no option may be the other one, in other words."""
    if not (unknown := [each.said for each in (one, other) if not each.is_known]):
        return False
    shared = telling_words(one.text or "", 4) & telling_words(other.text or "", 4)
    # A word as short as "yes" says nothing of what it agrees to.
    bare = (_SHORT_WORD.fullmatch(" ".join(words(said))) for said in unknown)
    return bool(shared) or any(bare)


def _answers_around_evidence(
    debate: Debate,
) -> Iterator[tuple[str, tuple[int, ...], _Answer, _Answer]]:
    """Yields a member, some evidence, its last answer before it saw that, and its next one."""
    reviews = {attempt.opened: attempt.review for attempt in debate.attempts}
    added: list[int] = []
    unseen: dict[str, list[int]] = defaultdict(list)
    latest: dict[str, _Answer] = {}
    placed: dict[str, str] = {}
    for entry in debate.entries:
        match entry.event:
            case ev.EvidenceAdded(number=n) | ev.EvidenceCorrected(number=n):
                piece = debate.evidence[n]
                added += [] if piece.withdrawn or piece.is_blank else [n]
                continue
            case ev.QuestionsAsked():
                latest.clear()  # Those openings were dropped unheard.
                continue
            case ev.RoundOpened() | ev.BallotOpened():
                for seat in debate.seats:
                    unseen[seat.id] += added
                review = reviews.get(entry.seq)
                added, placed = [], review.positions if review else {}
                continue
            case ev.TurnTaken(turn=turn):
                member, answer = turn.member, _answer_in(debate, turn, placed.get(turn.member))
            case ev.BallotCast(ballot=ballot) if not ballot.carried:
                vote = ballot.vote
                label = vote.choice and debate.label(vote.choice)
                member, answer = vote.voter, _Answer(label or "", label, vote.confidence)
            case _:
                continue
        if (evidence := unseen.pop(member, ())) and member in latest:
            yield member, tuple(dict.fromkeys(evidence)), latest[member], answer
        latest[member] = answer


def _answer_in(debate: Debate, turn: Turn, placed: str | None) -> _Answer:
    said, sure = turn.answer, turn.confidence
    if option := placed or turn.option:
        return _Answer(said, debate.label(option), sure)
    if not takes_a_side(said):
        return _Answer(said, None, sure)
    named = labelled(said, debate.known_options.values())
    return _Answer(said, named.label if named else said, sure, is_known=named is not None)

"""The parts of a brief that are facts of the log. Code draws them, and the writer cannot."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from council_core.debate.formats.deliberation.positions import takes_a_side
from council_core.domain.councils.tally import Tally
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import labelled, most_held
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Camp, Disagreement, QuoteStatus, Shift, Source, Turn
from council_core.reasons import Reason
from council_core.text import gist, words

MOST_SOURCES = 8

_SHORT_WORD = re.compile(r"[^\W\d]{1,3}")


def opening_answer(debate: Debate) -> str | None:
    review = debate.rounds[0].review
    leaders, _ = most_held(review.positions if review else {})
    return leaders[0] if len(leaders) == 1 else None


def split(debate: Debate) -> tuple[Disagreement, ...]:
    """Returns how the ballots divided, for when the writer names no disagreement."""
    camps = defaultdict(list)
    for member, ballot in debate.poll.ballots.items():
        if ballot.vote.choice is not None:
            camps[debate.label(ballot.vote.choice)].append(member)
    if len(camps) < 2:
        return ()
    issue = debate.review.disagreement if debate.review else ""
    sides = (Camp(position=option, members=tuple(members)) for option, members in camps.items())
    return (Disagreement(issue=issue, camps=tuple(sides)),)


def weighed(debate: Debate) -> tuple[int, ...]:
    """Returns the evidence that a turn or a fresh ballot was made with."""
    unseen = set(debate.poll.evidence)
    if any(not ballot.carried for ballot in debate.poll.ballots.values()):
        unseen.clear()
    else:
        heard = max(each.opened for each in debate.rounds if each.turns)
        unseen.update(n for each in debate.attempts if each.opened > heard for n in each.evidence)
    return tuple(piece.number for piece in debate.admitted if piece.number not in unseen)


@dataclass(frozen=True)
class _Answer:
    said: str
    text: str | None
    """Its option's label, or what was said if it has no option. None is undecided."""
    is_known: bool = True


def shifts(debate: Debate) -> tuple[tuple[Shift, ...], bool]:
    """Returns the answers that changed after evidence, and whether all could be compared."""
    # What the moderator waited for came before any member had an answer to change.
    found, all_compared = [], debate.wait is None or not debate.attempts[0].evidence
    for member, evidence, before, after in _answers_around_evidence(debate):
        if gist(before.said) == gist(after.said) or before.text == after.text:
            continue
        if _may_be_the_same(before, after):
            all_compared = False
        else:
            found.append(
                Shift(evidence=evidence, member=member, before=before.text, after=after.text)
            )
    return tuple(found), all_compared


def _may_be_the_same(one: _Answer, other: _Answer) -> bool:
    """Whether an answer that has no option may be the other one, in other words."""
    if not (unknown := [each.said for each in (one, other) if not each.is_known]):
        return False
    shared = set(words(one.text or "")) & set(words(other.text or ""))
    # A word as short as "yes" says nothing of what it agrees to.
    bare = (_SHORT_WORD.fullmatch(" ".join(words(said))) for said in unknown)
    return any(len(word) > 3 for word in shared) or any(bare)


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
                added += [] if debate.evidence[n].withdrawn else [n]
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
                label = ballot.vote.choice and debate.label(ballot.vote.choice)
                member, answer = ballot.vote.voter, _Answer(label or "", label)
            case _:
                continue
        if (evidence := unseen.pop(member, ())) and member in latest:
            yield member, tuple(dict.fromkeys(evidence)), latest[member], answer
        latest[member] = answer


def _answer_in(debate: Debate, turn: Turn, placed: str | None) -> _Answer:
    if option := placed or turn.option:
        return _Answer(turn.answer, debate.label(option))
    if not takes_a_side(turn.answer):
        return _Answer(turn.answer, None)
    named = labelled(turn.answer, debate.known_options.values())
    return _Answer(turn.answer, named.label if named else turn.answer, is_known=named is not None)


def sources(debate: Debate, writers: Iterable[Source]) -> tuple[Source, ...]:
    """Returns each cited source once, the checked ones first, and none that failed its check."""
    cited = [s for each in reversed(debate.rounds) for t in each.turns.values() for s in t.sources]
    gone = {words(piece.label) for piece in debate.evidence.values() if piece.withdrawn}
    kept: dict[str, Source] = {}
    for source in [*writers, *cited]:
        if source.standing is not QuoteStatus.UNVERIFIED and words(source.title)[:1] not in gone:
            checked = source.standing is QuoteStatus.VERIFIED
            kept.setdefault(source.title if checked else source.quote, source)
    ranked = sorted(kept.values(), key=lambda source: source.standing is not QuoteStatus.VERIFIED)
    return tuple(ranked[:MOST_SOURCES])


def absences(debate: Debate) -> dict[str, Reason]:
    """Returns why each member that missed a turn or the ballot did."""
    missed = [*(each.absent for each in debate.rounds), debate.poll.absent]
    return {
        member: _absence_note(debate, member, absence.reason)
        for each in missed
        for member, absence in each.items()
        if absence.reason != debate.sitting.cut_short
    }


def _absence_note(debate: Debate, member: str, reason: Reason) -> Reason:
    """Adds that a member voted all the same, so that its ballot does not seem uncounted."""
    ballot = debate.poll.ballots.get(member)
    if ballot is None or ballot.carried:
        return reason
    missed = [each.number for each in debate.rounds if member in each.absent]
    rounds = [Reason.of("ROUND", number=number) for number in missed]
    return Reason.of("ABSENT.but_voted", rounds=rounds, reason=reason)


def caveats(debate: Debate, tally: Tally) -> Iterator[Reason]:
    """Yields what a reader should know before relying on the tally."""
    ballots, seats = debate.poll.ballots.values(), len(debate.seats)
    if len(ballots) < seats and len(ballots) <= debate.quorum:
        yield Reason.of("CAVEAT.thin_quorum", voted=len(ballots), members=seats)
    if tally.winner and tally.heads[tally.winner] < max(tally.heads.values()):
        yield Reason.of("CAVEAT.fewer_heads")
    if debate.sitting.cut_short:
        yield Reason.of("CAVEAT.cut_short", reason=debate.sitting.cut_short)
    if any(ballot.carried for ballot in ballots):
        yield Reason.of("CAVEAT.carried_ballots")
    if debate.context and debate.context.assumptions:
        yield Reason.of("CAVEAT.assumed", assumptions=debate.context.assumptions)
    elif debate.wait and not debate.admitted:
        yield Reason.of("CAVEAT.unanswered", questions=debate.wait.questions)
    if debate.recalled and debate.recalled.caveat:
        yield debate.recalled.caveat

"""The parts of a brief that are facts of the log. Code draws them, and the writer cannot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from council_core.domain.councils.tally import Result, Tally
from council_core.domain.debate import events as ev
from council_core.domain.debate.options import (
    UNDECIDED,
    closest_option,
    may_mean_the_same,
    most_held,
)
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Camp, Disagreement, Shift, Source, Standing
from council_core.reasons import Reason
from council_core.text import gist, listed, words

MOST_SOURCES = 8


def verdict(tally: Tally) -> str:
    if tally.winner is not None:
        return tally.winner
    if tally.result is Result.TIED:
        return f"Tied between {listed(f'“{option}”' for option in tally.leaders)}"
    if not tally.voters:
        return "No decision: every member abstained"
    if not tally.leaders:
        return "No decision: no ballot carried any weight"
    return "No decision: the council was not unanimous"


def opening_answer(debate: Debate) -> str | None:
    review = debate.rounds[0].review
    leaders, _ = most_held(review.positions if review else {})
    return leaders[0] if len(leaders) == 1 else None


def split(debate: Debate) -> tuple[Disagreement, ...]:
    """How the ballots divided, for when the writer names no disagreement."""
    camps = defaultdict(list)
    for member, ballot in debate.poll.ballots.items():
        if ballot.vote.choice is not None:
            camps[ballot.vote.choice].append(member)
    if len(camps) < 2:
        return ()
    issue = (debate.review and debate.review.disagreement) or "Which option to take"
    sides = (Camp(position=option, members=tuple(members)) for option, members in camps.items())
    return (Disagreement(issue=issue, camps=tuple(sides)),)


def weighed(debate: Debate) -> tuple[int, ...]:
    """The evidence that a turn or a ballot was made with. A carried ballot saw nothing new."""
    unseen = set(debate.poll.evidence)
    if any(not ballot.carried for ballot in debate.poll.ballots.values()):
        unseen.clear()
    else:
        heard = max(each.opened for each in debate.rounds if each.turns)
        unseen.update(n for each in debate.attempts if each.opened > heard for n in each.evidence)
    return tuple(piece.number for piece in debate.admitted if piece.number not in unseen)


def shifts(debate: Debate) -> tuple[Shift, ...]:
    """Each member's last answer before it saw some evidence, where its next one differs."""
    attempts = {attempt.opened: attempt for attempt in debate.attempts}
    found: list[Shift] = []
    added: list[int] = []
    latest: dict[str, tuple[str, str]] = {}
    unseen: dict[str, list[int]] = defaultdict(list)
    positions: dict[str, str] = {}

    options = [*debate.options, UNDECIDED]

    def answered(member: str, said: str, option: str) -> None:
        evidence = tuple(dict.fromkeys(unseen.pop(member, ())))
        said_before, before = latest.get(member, (said, option))
        latest[member] = said, option
        if not evidence or gist(said) == gist(said_before) or gist(option) == gist(before):
            return
        if (before in options and option in options) or not may_mean_the_same(before, option):
            found.append(Shift(evidence=evidence, member=member, before=before, after=option))

    for entry in debate.entries:
        match entry.event:
            case ev.EvidenceAdded(number=n) | ev.EvidenceCorrected(number=n):
                added += [] if debate.evidence[n].withdrawn else [n]
            case ev.RoundOpened() | ev.BallotOpened():
                for seat in debate.seats:
                    unseen[seat.id] += added
                review = attempts[entry.seq].review if entry.seq in attempts else None
                added, positions = [], review.positions if review else {}
            case ev.TurnTaken(turn=turn):
                option = positions.get(turn.member) or closest_option(turn.answer, debate.options)
                answered(turn.member, turn.answer, option or turn.answer)
            case ev.BallotCast(ballot=ballot) if not ballot.carried:
                choice = ballot.vote.choice or UNDECIDED
                answered(ballot.vote.voter, choice, choice)
    return tuple(found)


def sources(debate: Debate, writers: Iterable[Source]) -> tuple[Source, ...]:
    """Each once, the checked ones first. A quote that failed its check supports nothing."""
    cited = [s for each in reversed(debate.rounds) for t in each.turns.values() for s in t.sources]
    gone = {words(piece.label) for piece in debate.evidence.values() if piece.withdrawn}
    kept: dict[str, Source] = {}
    for source in [*writers, *cited]:
        if source.standing is not Standing.UNVERIFIED and words(source.title)[:1] not in gone:
            checked = source.standing is Standing.VERIFIED
            kept.setdefault(source.title if checked else source.quote, source)
    ranked = sorted(kept.values(), key=lambda source: source.standing is not Standing.VERIFIED)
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
    if debate.recalled and debate.recalled.caveat:
        yield debate.recalled.caveat

"""The parts of a brief that are facts of the log. Code draws them, and the writer cannot."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from council_core.debate.formats.deliberation.brief.shifts import compare_answers
from council_core.domain.councils.tally import Tally
from council_core.domain.debate.evidence_status import evidence_statuses
from council_core.domain.debate.options import most_held
from council_core.domain.debate.results.verdict import verdict
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, Camp, Disagreement, QuoteStatus, Source
from council_core.reasons import Reason
from council_core.text import bold, words

MOST_SOURCES = 8


def plain_brief(debate: Debate, tally: Tally) -> Brief:
    """Returns the brief without its writer. The winning ballots' reasons are its summary."""
    ballots = debate.poll.cast
    leading = [b for b in ballots if b.vote.choice in tally.leaders] or ballots
    moved = compare_answers(debate)
    return Brief(
        verdict=verdict(debate.labelled(tally)),
        tally=tally,
        opening_answer=opening_answer(debate),
        summary=" ".join(
            f"{bold(debate.seat(b.vote.voter).name)}: {b.reason}" for b in leading[:3]
        ),
        disagreements=split(debate),
        ballots=ballots,
        evidence=tuple(n for n, status in evidence_statuses(debate).items() if status.was_seen),
        shifts=tuple(moved.answers),
        confidence_shifts=tuple(moved.confidences),
        all_compared=moved.all_compared,
        sources=sources(debate, ()),
        absent=absences(debate),
        caveats=tuple(caveats(debate, tally)),
    )


def opening_answer(debate: Debate) -> str | None:
    """Returns the option that most members opened with, if one led."""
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

"""Who is called to speak in the next round. The depth of a debate follows its disagreement."""

from collections.abc import Sequence

from council_core.debate.formats.deliberation.camps import agree_with_confidence, confidences
from council_core.debate.formats.deliberation.sides import assign_sides
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Assignment, InterventionKind, Review, Side
from council_core.text import figures


def next_round(debate: Debate, review: Review | None) -> ev.RoundOpened:
    """Returns the opening of the round that follows this review, with its speakers' sides."""
    number = len(debate.rounds) + 1
    if review is None:
        return ev.RoundOpened(round=number)
    if debate.pending or any(each.evidence for each in debate.attempts if each.number == number):
        # Evidence may change anyone's mind, so everyone is heard on it.
        return ev.RoundOpened(round=number, assignments=_sides(debate, review))
    if challenge := number == 2 and agree_with_confidence(debate, review):
        sides = _challenge(_sides(debate, review.model_copy(update={"furthest": None})), review)
    else:
        sides = _worth_hearing(_sides(debate, review), review, first_debate=number == 2)
    called = tuple(side.member for side in sides)
    return ev.RoundOpened(round=number, assignments=sides, called=called, challenge=challenge)


def _sides(debate: Debate, review: Review) -> tuple[Assignment, ...]:
    seats = [debate.seat(member) for member in debate.present]
    criteria = debate.context.criteria if debate.context else ()
    if debate.framing_outdated or debate.pending:
        criteria = tuple(each for each in criteria if not figures(each))
    return assign_sides(seats, review, confidences(debate), criteria)


def _challenge(sides: Sequence[Assignment], review: Review) -> tuple[Assignment, ...]:
    """Returns the member that makes the best case against, and the one that answers it.

    That is one whom the moderator has questioned, if it can be, since nobody else gets a turn.
    """
    challenger = next((side for side in sides if side.examines), sides[0])
    option = challenger.option
    backers = {s.member for s in sides if review.positions.get(s.member) == option}
    backers.discard(challenger.member)
    answers = next((each for each in _probed(review) if each in backers), challenger.examines)
    defence = {"side": Side.SUPPORT, "option": option}
    defender = (side.model_copy(update=defence) for side in sides if side.member == answers)
    return challenger.model_copy(update={"side": Side.OPPOSE, "examines": answers}), *defender


def _probed(review: Review) -> list[str]:
    return [each.member for each in review.interventions if each.kind is InterventionKind.PROBE]


def _worth_hearing(
    sides: Sequence[Assignment], review: Review, *, first_debate: bool
) -> tuple[Assignment, ...]:
    """Returns one speaker for each side, and whoever has a question to put or to answer.

    What is missing, and what could go wrong, are worth asking only in the first debate round.
    """
    involved = {m for side in sides if side.examines for m in (side.member, side.examines)}
    involved.update(_probed(review))
    covered = {(side.side, side.option) for side in sides if side.member in involved}
    spare = () if first_debate else (Side.SUPPLEMENT, Side.HIGHLIGHT_RISKS)
    for side in sides:
        if side.side not in spare and (side.side, side.option) not in covered:
            covered.add((side.side, side.option))
            involved.add(side.member)
    return tuple(side for side in sides if side.member in involved)

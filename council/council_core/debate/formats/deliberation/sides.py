"""Handing out sides, so that the leading option is both defended and attacked."""

from collections import Counter
from collections.abc import Mapping, Sequence

from council_core.debate.formats.deliberation.camps import convinced
from council_core.domain.councils.council import Seat
from council_core.domain.councils.roles import BaseRole
from council_core.domain.debate.values import Assignment, Review, Side
from council_core.text import words

SCEPTICS = {BaseRole.CRITIC, BaseRole.PESSIMIST, BaseRole.DEVIL_ADVOCATE}

# For members whose own perspective is already taken. There are as many as there can be members.
_SPARE_ANGLES = (
    "cost", "timing", "the people affected", "how hard it is to undo", "the weakest assumption",
    "the worst case", "the best case", "what it displaces", "the long run", "the first month",
    "how others have fared", "the cheapest test",
)  # fmt: skip


def leading_option(review: Review, confidence: Mapping[str, float]) -> str:
    """Returns the course with the most backing. A wish for more facts is no course."""
    heads = Counter(convinced(review.positions, confidence).values())

    def backing(option: str) -> tuple[bool, int, float]:
        holders = (member for member, held in review.positions.items() if held == option)
        total = sum(confidence.get(member, 0) for member in holders)
        return option not in review.wanting_facts, heads[option], total

    return max((option.id for option in review.options), key=backing)


def assign_sides(
    seats: Sequence[Seat],
    review: Review,
    confidence: Mapping[str, float],
    criteria: Sequence[str] = (),
) -> tuple[Assignment, ...]:
    """Returns each member's side. A lone member opposes, as its opening was the case in favour."""
    leading = leading_option(review, confidence)
    sceptics = {seat.id for seat in seats if seat.role.base in SCEPTICS}

    def warmth(member: str) -> tuple[int, bool, float]:
        """Returns how well a member would defend the leading option."""
        held = review.positions.get(member)
        lean = 0 if held is None else 1 if held == leading else -1
        return lean, member not in sceptics, lean * confidence.get(member, 0)

    firm = convinced(review.positions, confidence)
    courses = {member: held for member, held in firm.items() if held not in review.wanting_facts}
    ranked = sorted((seat.id for seat in seats), key=warmth)
    pair = [member for member in ranked if member in (review.furthest or ())]
    examiner, examined = pair if len(pair) == 2 else (ranked[0], ranked[-1])
    supporter = next((m for m in reversed(ranked) if m != examiner), None)
    dissenters = [m for m in ranked if m != supporter and warmth(m)[0] < 0]
    # A member that believes the case against makes it better than one that is told to.
    doubters = dissenters or [m for m in ranked if m != supporter and m in sceptics]
    opponent = next((m for m in doubters if m != examiner), examiner)

    def side_of(member: str) -> tuple[Side, str]:
        if member == opponent:
            return Side.OPPOSE, leading
        if member == supporter:
            return Side.SUPPORT, leading
        if member == examiner:
            return Side.CROSS_EXAMINE, courses.get(examined, leading)
        if member in sceptics:
            return Side.HIGHLIGHT_RISKS, leading
        if courses.get(member, leading) != leading:
            return Side.SUPPORT, courses[member]
        return Side.SUPPLEMENT, leading

    taken: set[tuple[str, ...]] = set()
    assignments = []
    for seat in seats:
        angles = (seat.perspective, *criteria, *_SPARE_ANGLES)
        focus = next(angle for angle in angles if words(angle) not in taken)
        taken.add(words(focus))
        side, option = side_of(seat.id)
        examines = examined if seat.id == examiner != examined else None
        assignments.append(
            Assignment(member=seat.id, side=side, option=option, focus=focus, examines=examines)
        )
    return tuple(assignments)

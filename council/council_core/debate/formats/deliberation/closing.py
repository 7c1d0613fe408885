"""Deciding when there has been enough debate."""

from enum import Enum, auto

from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Review


class Closing(Enum):
    CAP = auto()
    FINAL_ROUND = auto()
    AGREED = auto()
    NOTHING_NEW = auto()


def why_no_more_rounds(debate: Debate, review: Review) -> Closing | None:
    """Returns why the ballot follows the review of the latest round, or None if a round does."""
    latest = debate.latest_round
    if debate.sitting.cut_short:
        return Closing.CAP
    if latest.number >= debate.sitting.final_round:
        return Closing.FINAL_ROUND
    if debate.latest_attempt is None or debate.pending:
        return None
    agreed = (
        len(set(review.positions.values())) == 1 and latest.turns.keys() <= review.positions.keys()
    )
    if latest.number == 1:
        # Agreement on a decision may be a shared blind spot, so that always meets an opponent.
        return Closing.AGREED if debate.factual and agreed else None
    if agreed:
        return Closing.AGREED
    all_passed = all(turn.passed for turn in latest.turns.values())
    return Closing.NOTHING_NEW if all_passed or not review.anything_new else None

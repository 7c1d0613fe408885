"""What a debate does next. Pure: the same log always gives the same step."""

from enum import Enum, auto

from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Review


class Step(Enum):
    WAIT_IN_QUEUE = auto()
    RECALL = auto()
    CONVENE = auto()
    OPEN_ROUND = auto()
    SPEAK = auto()
    HOLD = auto()
    REVIEW = auto()
    RESTART = auto()
    OPEN_BALLOT = auto()
    VOTE = auto()
    WRITE_BRIEF = auto()


def next_step(debate: Debate) -> Step | None:
    if not debate.running:
        return None
    if not debate.sitting.started:
        return Step.WAIT_IN_QUEUE
    if debate.restarting:
        return Step.RESTART
    if debate.needs_recall:
        return Step.RECALL
    if not debate.seats:
        return Step.CONVENE
    if poll := debate.sitting.poll:
        return Step.WRITE_BRIEF if poll.tally else Step.VOTE
    return _step_in_round(debate) if debate.rounds else Step.OPEN_ROUND


def _step_in_round(debate: Debate) -> Step:
    latest = debate.round
    if not latest.closed:
        return Step.HOLD if latest.held_at else Step.SPEAK
    if latest.review is None:
        return Step.REVIEW
    return Step.OPEN_BALLOT if why_no_more_rounds(debate, latest.review) else Step.OPEN_ROUND


class Closing(Enum):
    CAP = auto()
    LAST_ROUND = auto()
    AGREED = auto()
    NOTHING_NEW = auto()


def why_no_more_rounds(debate: Debate, review: Review) -> Closing | None:
    """Given the review of the last round that stands, or None if another should follow."""
    latest = debate.round
    if debate.sitting.cut_short:
        return Closing.CAP
    if latest.number >= debate.sitting.last_round:
        return Closing.LAST_ROUND
    if debate.current is None or debate.pending:
        return None
    agreed = (
        len(set(review.positions.values())) == 1 and latest.turns.keys() <= review.positions.keys()
    )
    if latest.number == 1:
        # Agreement on a decision may be a shared blind spot, so that always meets an opponent.
        factual = debate.context is not None and debate.context.factual
        return Closing.AGREED if factual and agreed else None
    if agreed:
        return Closing.AGREED
    all_passed = all(turn.passed for turn in latest.turns.values())
    return Closing.NOTHING_NEW if all_passed or not review.anything_new else None

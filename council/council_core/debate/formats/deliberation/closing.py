"""Deciding when there has been enough debate."""

from enum import Enum, auto
from itertools import takewhile

from council_core.debate.formats.deliberation.camps import agree
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Review


class Closing(Enum):
    CAP = auto()
    FINAL_ROUND = auto()
    AGREED = auto()
    NOTHING_NEW = auto()
    NEEDS_FACTS = auto()


def is_last_round(debate: Debate) -> bool:
    """Whether the ballot follows the latest round, whatever its review finds."""
    latest = debate.latest_round
    challenged = latest.challenge and debate.latest_attempt is not None and not debate.pending
    return challenged or latest.number >= debate.sitting.final_round


def why_no_more_rounds(debate: Debate, review: Review) -> Closing | None:
    """Returns why the ballot follows the review of the latest round, or None if a round does."""
    latest = debate.latest_round
    if debate.sitting.cut_short:
        return Closing.CAP
    if is_last_round(debate):
        return Closing.FINAL_ROUND
    if debate.latest_attempt is None or debate.pending:
        return None
    if review.positions and set(review.positions.values()) <= set(review.wanting_facts):
        return None if _has_new_finding(debate) else Closing.NEEDS_FACTS
    if latest.number == 1:
        # Agreement on a decision may be a shared blind spot, so that always meets an opponent.
        return Closing.AGREED if debate.factual and agree(debate, review) else None
    if agree(debate, review):
        return Closing.AGREED
    all_passed = all(turn.passed for turn in latest.turns.values())
    stalled = all_passed or not review.anything_new
    return Closing.NOTHING_NEW if stalled and not _has_new_finding(debate) else None


def _has_new_finding(debate: Debate) -> bool:
    """Whether a check has found something since the last turn, which nobody has argued from."""
    events = (entry.event for entry in reversed(debate.entries))
    since = takewhile(lambda event: not isinstance(event, ev.TurnTaken), events)
    return any(isinstance(event, ev.CheckDone) and event.check.result for event in since)

"""The result of an evaluation, live or recorded, as data."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from council_adapters.evaluation.scoring import (
    Calibration,
    Estimate,
    accuracy,
    calibration,
    difference,
)
from council_core.record import Record


@dataclass
class Contender:
    """One way of answering. All contenders are marked on the same questions, in the same order."""

    name: str
    marks: list[float] = field(default_factory=list)
    claims: list[tuple[float, float]] = field(default_factory=list)
    """The chance claimed and the mark earned, for each answer that came with a chance."""
    is_member: bool = False
    cost: float | None = None
    """US dollars, over all the questions, as are `tokens` and `seconds`."""
    tokens: int | None = None
    seconds: float | None = None


class Score(Record):
    name: str
    is_member: bool
    accuracy: Estimate
    calibration: Calibration | None
    cost: float | None
    tokens: int | None
    seconds: float | None


class Comparison(Record):
    """The headline contender against another."""

    against: str
    lead: Estimate
    turned_right: int
    """Questions on which the headline contender did better."""
    turned_wrong: int


class Report(Record):
    title: str
    questions: int
    scores: tuple[Score, ...]
    """The headline contender comes first, and members last, best first."""
    comparisons: tuple[Comparison, ...]
    notes: tuple[str, ...]


def build_report(
    title: str, headline: Contender, others: Sequence[Contender], notes: Sequence[str] = ()
) -> Report:
    """Score each contender, and compare `headline` with the rest. Needs one question or more."""
    rivals = sorted(others, key=lambda each: (each.is_member, -sum(each.marks) * each.is_member))
    return Report(
        title=title,
        questions=len(headline.marks),
        scores=tuple(_score(each) for each in (headline, *rivals)),
        comparisons=tuple(_compare(headline, each) for each in rivals),
        notes=tuple(notes),
    )


def _score(contender: Contender) -> Score:
    return Score(
        name=contender.name,
        is_member=contender.is_member,
        accuracy=accuracy(contender.marks),
        calibration=calibration(contender.claims),
        cost=contender.cost,
        tokens=contender.tokens,
        seconds=contender.seconds,
    )


def _compare(headline: Contender, other: Contender) -> Comparison:
    pairs = list(zip(headline.marks, other.marks, strict=True))
    return Comparison(
        against=other.name,
        lead=difference(headline.marks, other.marks),
        turned_right=sum(ours > theirs for ours, theirs in pairs),
        turned_wrong=sum(ours < theirs for ours, theirs in pairs),
    )

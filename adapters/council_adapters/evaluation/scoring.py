"""Accuracy, differences and calibration, with their 95% intervals."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import fsum, sqrt
from statistics import fmean

from council_core.domain.councils.tally import Tally
from council_core.record import Record

_Z = 1.959964
_BINS = 10


class Estimate(Record):
    value: float
    low: float
    high: float


class Bin(Record):
    claimed: float
    observed: Estimate
    count: int


class Calibration(Record):
    error: float
    """The mean gap between the chance claimed and the share right, over ten equal-width bins."""
    bins: tuple[Bin, ...]


def mark(tally: Tally, truth: str | None) -> float:
    """Returns 1 if right and 0 if wrong. A tie earns what a draw among its leaders would."""
    return 1 / len(tally.leaders) if truth in tally.leaders else 0


def accuracy(marks: Sequence[float]) -> Estimate:
    """Returns the share right, with Wilson's interval, which holds near 0 and 1 too."""
    share, pull = fmean(marks), _Z**2 / len(marks)
    centre = (share + pull / 2) / (1 + pull)
    reach = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = max(centre - reach, 0), min(centre + reach, 1)
    return Estimate(value=share, low=min(low, share), high=max(high, share))


def difference(marks: Sequence[float], others: Sequence[float]) -> Estimate:
    """Returns how far `marks` lead `others` on the same questions.

    The interval adds one imagined win and one loss (Bonett and Price's), so that a few
    identical results do not read as proof of no difference.
    """
    gaps = [ours - theirs for ours, theirs in zip(marks, others, strict=True)]
    padded = [*gaps, 1, -1]
    centre = fmean(padded)
    reach = _Z * sqrt(fsum((gap - centre) ** 2 for gap in padded)) / len(padded)
    return Estimate(value=fmean(gaps), low=max(centre - reach, -1), high=min(centre + reach, 1))


def calibration(claims: Iterable[tuple[float, float]]) -> Calibration | None:
    """Compares each answer's claimed chance with its mark. None if there are no claims."""
    groups = defaultdict(list)
    for chance, earned in claims:
        groups[min(int(chance * _BINS), _BINS - 1)].append((chance, earned))
    bins = tuple(
        Bin(
            claimed=fmean(chance for chance, _ in group),
            observed=accuracy([earned for _, earned in group]),
            count=len(group),
        )
        for _, group in sorted(groups.items())
    )
    if not bins:
        return None
    gaps = [abs(each.claimed - each.observed.value) for each in bins]
    return Calibration(error=fmean(gaps, [each.count for each in bins]), bins=bins)

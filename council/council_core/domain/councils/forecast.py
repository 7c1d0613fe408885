"""How trusted votes become scores and chances, and how to fit that to what proved right.

A vote's strength is its weight × trust × confidence^power. An option's score is the p-norm of its
votes' strengths, where p is `overlap`: 1 adds them up, more than 1 discounts voters who err
together, and less rewards agreement. Whatever p is, a further supporter never hurts an option.
Chances are a softmax over the scores and "none of these". Strengths are kept as logarithms.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from math import exp, fsum, log
from typing import NamedTuple

Objective = Callable[[Sequence[float]], tuple[float, list[float]]]
"""Gives the value and the gradient at a point."""


class Parameter(NamedTuple):
    start: float
    reach: float
    """How far it may move, so that exponentials cannot overflow."""
    scale: float
    """Roughly how far it must move to change the value by 1."""


Minimiser = Callable[[Objective, Sequence[Parameter]], list[float]]
"""The port to a numerical library. It returns the parameters' values at a local minimum."""


class Shape(NamedTuple):
    """What is fitted for the council as a whole. All zeros is the confidence rule."""

    power: float = 0
    """Confidence is raised to 2·e^power."""
    overlap: float = 0
    """The logarithm of p."""
    sharpness: float = 0
    """The logarithm of how much a point of score moves the odds."""
    doubt: float = 0
    """Moves the odds that no option is right."""
    doubt_when_split: float = 0
    """Moves them further as the vote splits among more options."""

    def none_of_these(self, options: int) -> float:
        return 1 + self.doubt + self.doubt_when_split * log(options)


_SHAPE_SPREAD = Shape(power=0.7, overlap=0.3, sharpness=1, doubt=2, doubt_when_split=1)
UNUSED = len(Shape._fields)
"""The place of a parameter that stays at zero. A Shape comes before it, and beliefs after."""


def pool(strengths: Sequence[float], p: float) -> float:
    """The logarithm of one option's score. The order of its votes makes no difference."""
    top = max(strengths)
    return top + log(fsum([exp(p * (strength - top)) for strength in strengths])) / p


def chances(scores: Sequence[float], shape: Shape) -> list[float]:
    """The chance that each option is right, and last that none is."""
    sharpness = exp(shape.sharpness)
    odds = [sharpness * score for score in scores]
    odds.append(shape.none_of_these(len(scores)))
    top = max(odds)
    shares = [exp(each - top) for each in odds]
    total = sum(shares)
    return [share / total for share in shares]


class Term(NamedTuple):
    """A vote, ready for fitting. `trust` and `subject` are places in the list of parameters."""

    fixed: float
    log_confidence: float
    trust: int
    subject: int


class Example(NamedTuple):
    options: list[list[Term]]
    right: int
    """The place of the right option, or one past the last if none was."""


class Belief(NamedTuple):
    """A normal prior on one parameter."""

    centre: float
    spread: float


def likeliest(
    examples: Sequence[Example], shape: Shape, beliefs: Sequence[Belief], minimise: Minimiser
) -> tuple[Shape, list[float]]:
    """The most probable shape, starting from `shape`, and a value for each belief."""
    priors = [*map(Belief, shape, _SHAPE_SPREAD), Belief(0, 1), *beliefs]

    def objective(at: Sequence[float]) -> tuple[float, list[float]]:
        value, slope = _surprise(examples, at)
        slope[UNUSED] = 0
        for place, (centre, spread) in enumerate(priors):
            value += ((at[place] - centre) / spread) ** 2 / 2
            slope[place] += (at[place] - centre) / spread**2
        return value, slope

    uses = Counter(dict.fromkeys(range(UNUSED), len(examples)))
    for example in examples:
        uses.update(at for each in example.options for t in each for at in (t.trust, t.subject))
    parameters = [
        Parameter(centre, reach=10 * spread, scale=(spread**-2 + 0.2 * uses[place]) ** -0.5)
        for place, (centre, spread) in enumerate(priors)
    ]
    best = minimise(objective, parameters)
    return Shape(*best[:UNUSED]), best[UNUSED + 1 :]


def _surprise(examples: Sequence[Example], at: Sequence[float]) -> tuple[float, list[float]]:
    """The negative log-likelihood of the outcomes, and its gradient. `at` starts with a Shape."""
    shape = Shape(*at[:UNUSED])
    power, p, sharpness = 2 * exp(shape.power), exp(shape.overlap), exp(shape.sharpness)
    slope = [0.0] * len(at)
    value = by_power = by_overlap = by_sharpness = by_doubt = by_split = 0.0
    for options, right in examples:
        strengths = [
            [fixed + power * sure + at[trust] + at[subject] for fixed, sure, trust, subject in each]
            for each in options
        ]
        pooled = [each[0] if len(each) == 1 else pool(each, p) for each in strengths]
        odds = [sharpness * exp(each) for each in pooled]
        odds.append(shape.none_of_these(len(options)))
        normaliser = pool(odds, 1)
        value += normaliser - odds[right]

        for place, terms in enumerate(options):
            pull = (exp(odds[place] - normaliser) - (place == right)) * odds[place]
            by_sharpness += pull
            for (_, sure, trust, subject), strength in zip(terms, strengths[place], strict=True):
                behind = strength - pooled[place]
                share = pull * exp(p * behind)
                slope[trust] += share
                slope[subject] += share
                by_power += share * power * sure
                by_overlap += share * behind
        pull = exp(odds[-1] - normaliser) - (right == len(options))
        by_doubt += pull
        by_split += pull * log(len(options))
    slope[:UNUSED] = Shape(by_power, by_overlap, by_sharpness, by_doubt, by_split)
    return value, slope

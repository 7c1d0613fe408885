"""What known outcomes say about whom to trust, and how sure the council should be."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import exp, fsum, log
from typing import NamedTuple

from pydantic import Field

from council_core.domain.councils.forecast import (
    UNUSED,
    Belief,
    Example,
    Minimiser,
    Shape,
    Term,
    chances,
    likeliest,
    pool,
)
from council_core.domain.councils.vote import NAMED_ERROR_FACTOR, Vote
from council_core.record import Record

# How far trust is expected to stray from first impressions: a normal prior's deviation.
_TRUST_SPREAD = 0.2
_SUBJECT_SPREAD = 0.22

# Imagined ordinary outcomes, which real ones must outnumber before they count for much.
_ACCURACY_BALLAST = 40
_HABIT_BALLAST = 20
_CHANCE_BALLAST = 4

_TRUST_PER_LOG_ODDS = 2.4
_HABIT_POWER = 0.7
_HABIT_MINIMUM = 10

# With fewer cases a fold says nothing, and with more the fit flatters itself too little to matter.
_WORTH_CROSS_CHECKING = range(8, 1000)
_FOLDS = 4


class Case(Record):
    """A ballot whose outcome is known."""

    votes: tuple[Vote, ...]
    truth: str | None
    """None means that none of the options was right."""
    subject: str | None = None
    """Only recorded answers have one. A live debate does not."""


class ModelStanding(Record):
    """One model's record. Trust is a logarithm: 0 is neutral, and 0.69 doubles a vote."""

    right: int = 0
    total: int = 0
    """Votes cast, so an outcome counts once for each seat, and not for an abstention."""
    outcomes: int = 0
    """Outcomes at which it had a seat."""
    trust: float = 0
    subjects: dict[str, float] = Field(default_factory=dict)
    """Further trust, by subject."""
    habits: dict[str, float] = Field(default_factory=dict)
    """For choices that recur, such as "reject": how often it is right ÷ how often it is chosen."""


_UNKNOWN = ModelStanding.model_construct()  # Skips building a validator at import.


class Weighing(NamedTuple):
    scores: dict[str, float]
    """In multiples of `unit`, so that huge weights stay in range."""
    unit: float
    chances: dict[str, float]
    """Empty if the record knows none of the voters."""
    outcomes: int


class TrackRecord(Record):
    outcomes: int = 0
    models: dict[str, ModelStanding] = Field(default_factory=dict)
    """By `Vote.identity`."""
    shape: Shape = Shape()

    def standing(self, identity: str) -> ModelStanding:
        return self.models.get(identity, _UNKNOWN)

    def weigh(self, votes: Sequence[Vote], subject: str | None = None) -> Weighing | None:
        """Score the options. None if there is nothing to add to the plain confidence rule."""
        counted = _counted(votes)
        if not self.outcomes or not counted:
            return None
        scores = {choice: exp(each) for choice, each in self._log_scores(counted, subject).items()}
        unit = _mean_weight(counted)
        outcomes = max(self.standing(vote.identity).outcomes for _, vote in counted)
        if not outcomes:
            return Weighing(scores, unit, {}, 0)
        # A few lucky outcomes cannot buy near-certainty: after n, the most is (n + 2) / (n + 4).
        tempered = {
            choice: (outcomes * chance + _CHANCE_BALLAST / 2) / (outcomes + _CHANCE_BALLAST)
            for choice, chance in zip(scores, chances([*scores.values()], self.shape), strict=False)
        }
        return Weighing(scores, unit, tempered, outcomes)

    def _log_scores(
        self, counted: Sequence[tuple[str, Vote]], subject: str | None
    ) -> dict[str, float]:
        unit, power = _mean_weight(counted), 2 * exp(self.shape.power)
        strengths = defaultdict(list)
        for choice, vote in counted:
            standing = self.standing(vote.identity)
            trust = standing.trust + standing.subjects.get(subject or "", 0)
            fixed = _fixed_strength(choice, vote, unit, standing)
            strengths[choice].append(fixed + trust + power * log(vote.confidence))
        return {choice: pool(each, exp(self.shape.overlap)) for choice, each in strengths.items()}


def fit(
    cases: Iterable[Case], minimise: Minimiser, prior: TrackRecord | None = None
) -> TrackRecord:
    """Learn from outcomes that `prior` has not seen. With none, the result is the prior.

    The prior is where the fit starts, and is held no more firmly for being large: a server's
    questions may be unlike those that the operator measured.
    """
    prior = prior or TrackRecord()
    usable = [case for case in cases if _counted(case.votes)]
    if not usable:
        return prior
    record = _fit_weights(usable, prior, minimise)
    if len(usable) not in _WORTH_CROSS_CHECKING:
        return record
    shape = _cross_checked(usable, prior, record.shape, minimise)
    return record.model_copy(update={"shape": shape})


def _cross_checked(
    cases: Sequence[Case], prior: TrackRecord, shape: Shape, minimise: Minimiser
) -> Shape:
    """Returns the shape with its chances fitted on unseen cases, as weights flatter seen ones."""
    examples = []
    for fold in range(_FOLDS):
        seen = [case for at, case in enumerate(cases) if at % _FOLDS != fold]
        others = _fit_weights(seen, prior, minimise)
        for case in cases[fold::_FOLDS]:
            scores = others._log_scores(_counted(case.votes), case.subject)
            options = [[Term(score, 0, UNUSED, UNUSED)] for score in scores.values()]
            examples.append(Example(options, [*scores, case.truth].index(case.truth)))
    centre = prior.shape._replace(power=shape.power, overlap=shape.overlap)
    return likeliest(examples, centre, [], minimise)[0]


def _first_impressions(cases: Sequence[Case], prior: TrackRecord) -> dict[str, ModelStanding]:
    """Judge each model by its own votes. These counts settle far sooner than a joint fit does."""
    seated = Counter(name for case in cases for name in {vote.identity for vote in case.votes})
    cast: dict[str, list[tuple[str, str | None]]] = {name: [] for name in sorted(seated)}
    for case in cases:
        for vote in case.votes:
            if vote.choice is not None:
                cast[vote.identity].append((vote.choice, case.truth))
    right = {name: sum(said == truth for said, truth in each) for name, each in cast.items()}
    usual = (sum(right.values()) + 1) / (sum(map(len, cast.values())) + 2)
    before = {name: prior.standing(name) for name in cast}
    expected = {
        name: (old.right + _ACCURACY_BALLAST * usual) / (old.total + _ACCURACY_BALLAST)
        for name, old in before.items()
    }

    # Each vote is measured against the others on its ballot, so hard questions cost nobody trust.
    lead: dict[str, float] = defaultdict(float)
    for case in cases:
        voters = [vote for vote in case.votes if vote.choice is not None]
        gains = [(vote.choice == case.truth) - expected[vote.identity] for vote in voters]
        mean = fsum(gains) / len(gains)
        for vote, gain in zip(voters, gains, strict=True):
            lead[vote.identity] += gain - mean

    standings = {}
    for name, old in before.items():
        accuracy = expected[name] + lead[name] / (len(cast[name]) + _ACCURACY_BALLAST)
        earned = _TRUST_PER_LOG_ODDS * (_log_odds(accuracy) - _log_odds(expected[name]))
        standings[name] = ModelStanding(
            right=old.right + right[name],
            total=old.total + len(cast[name]),
            outcomes=old.outcomes + seated[name],
            trust=old.trust + earned,
            subjects=old.subjects,
            habits=old.habits | _habits(cast[name], old),
        )
    return standings


def _habits(cast: Sequence[tuple[str, str | None]], old: ModelStanding) -> dict[str, float]:
    said = Counter(choice for choice, _ in cast)
    true = Counter(truth for _, truth in cast if truth is not None)
    return {
        choice: (true[choice] + _HABIT_BALLAST * old.habits.get(choice, 1))
        / (said[choice] + _HABIT_BALLAST)
        for choice, times in (said + true).items()
        if times >= _HABIT_MINIMUM
    }


def _fit_weights(cases: Sequence[Case], prior: TrackRecord, minimise: Minimiser) -> TrackRecord:
    """Start from first impressions, then move every parameter together."""
    standings = prior.models | _first_impressions(cases, prior)
    places: dict[tuple[str, str | None], int] = {}

    def place(name: str, subject: str | None) -> int:
        return places.setdefault((name, subject), UNUSED + 1 + len(places))

    examples = []
    for case in cases:
        counted = _counted(case.votes)
        unit = _mean_weight(counted)
        options = defaultdict(list)
        for choice, vote in counted:
            fixed = _fixed_strength(choice, vote, unit, standings[vote.identity])
            subject = place(vote.identity, case.subject) if case.subject else UNUSED
            trust = place(vote.identity, None)
            options[choice].append(Term(fixed, log(vote.confidence), trust, subject))
        examples.append(Example(list(options.values()), [*options, case.truth].index(case.truth)))

    beliefs = [
        Belief(standings[name].subjects.get(about, 0), _SUBJECT_SPREAD)
        if about
        else Belief(standings[name].trust, _TRUST_SPREAD)
        for name, about in places
    ]
    shape, fitted = likeliest(examples, prior.shape, beliefs, minimise)

    models = {name: standing.model_dump() for name, standing in standings.items()}
    for (name, about), value in zip(places, fitted, strict=True):
        if about:
            models[name]["subjects"][about] = value
        else:
            models[name]["trust"] = value
    return TrackRecord(
        outcomes=prior.outcomes + len(cases),
        models={name: ModelStanding(**fields) for name, fields in models.items()},
        shape=shape,
    )


def _counted(votes: Sequence[Vote]) -> list[tuple[str, Vote]]:
    """The votes that score, each with its choice."""
    return [
        (vote.choice, vote)
        for vote in votes
        if vote.choice is not None and vote.weight and vote.confidence
    ]


def _mean_weight(counted: Sequence[tuple[str, Vote]]) -> float:
    heaviest = max(vote.weight for _, vote in counted)
    fraction = fsum([vote.weight / heaviest for _, vote in counted]) / len(counted)
    return heaviest * fraction


def _fixed_strength(choice: str, vote: Vote, unit: float, standing: ModelStanding) -> float:
    strength = log(vote.weight) - log(unit) + _HABIT_POWER * log(standing.habits.get(choice, 1))
    return strength + log(NAMED_ERROR_FACTOR) if vote.names_error else strength


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.99)
    return log(chance / (1 - chance))

"""The counting rules, for a debate's options and for proposals."""

import sys
from collections import Counter
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from enum import StrEnum

from council_core.domain.councils.track_record import TrackRecord
from council_core.domain.councils.vote import NAMED_ERROR_FACTOR, Vote
from council_core.record import Record

__all__ = [
    "APPROVE",
    "REJECT",
    "Decision",
    "Outcome",
    "Result",
    "Tally",
    "Vote",
    "Voting",
    "count",
    "decide",
]

APPROVE = "approve"
REJECT = "reject"

# Weights are added as the decimals that people typed, so 0.1 + 0.2 ties with 0.3. The precision
# spans the whole range of floats, so a huge weight neither overflows nor swallows a small one.
_EXACT = Context(prec=1000, rounding=ROUND_HALF_UP)


class Voting(StrEnum):
    MAJORITY = "majority"
    UNANIMOUS = "unanimous"
    WEIGHTED = "weighted"
    CONFIDENCE = "confidence"


class Result(StrEnum):
    DECIDED = "decided"
    TIED = "tied"
    NO_DECISION = "no_decision"


class Outcome(StrEnum):
    APPROVED = "approved"
    REJECTED = "rejected"
    TIED = "tied"
    NO_DECISION = "no_decision"


class Tally(Record):
    voting: Voting
    result: Result
    winner: str | None
    leaders: tuple[str, ...]
    """The options with the top score. Empty when nothing scored."""
    scores: dict[str, float]
    """Highest first."""
    heads: dict[str, int]
    voters: int
    """Those who did not abstain."""
    abstained: int
    aligned: int
    """Heads behind the winner, or the most behind one leader."""
    support: float
    """The top share of the score, 0 to 1. This is agreement, not a chance of being right."""
    chance: float | None = None
    """The calibrated chance that the winner is right. None without a winner or a record."""
    outcomes: int = 0
    """How many known outcomes stand behind `chance`."""


class Decision(Record):
    outcome: Outcome
    margin: int | float
    """Heads under majority and unanimous voting, otherwise score to two places."""
    tally: Tally


def count(
    votes: Sequence[Vote],
    voting: Voting,
    record: TrackRecord | None = None,
    *,
    subject: str | None = None,
) -> Tally:
    """Count a ballot among any options. Only `confidence` voting uses the record."""
    return _count(votes, voting, record, subject)[0]


def decide(votes: Sequence[Vote], voting: Voting, record: TrackRecord | None = None) -> Decision:
    """Count a ballot on a proposal, whose choices are APPROVE, REJECT or None."""
    if strays := {vote.choice for vote in votes} - {APPROVE, REJECT, None}:
        raise ValueError(f"A proposal is approved or rejected, not {strays}. None abstains.")
    tally, scores = _count(votes, voting, record)
    approvals, rejections = tally.heads.get(APPROVE, 0), tally.heads.get(REJECT, 0)

    if voting == Voting.UNANIMOUS and rejections:
        return Decision(outcome=Outcome.REJECTED, margin=rejections, tally=tally)
    if tally.winner is None:
        outcome = Outcome(tally.result.value)
    else:
        outcome = Outcome.APPROVED if tally.winner == APPROVE else Outcome.REJECTED
    if voting in (Voting.MAJORITY, Voting.UNANIMOUS):
        return Decision(outcome=outcome, margin=approvals - rejections, tally=tally)
    with localcontext(_EXACT):
        lead = scores.get(APPROVE, Decimal()) - scores.get(REJECT, Decimal())
        margin = _as_float(lead.quantize(Decimal("0.01")))
    return Decision(outcome=outcome, margin=margin, tally=tally)


def _count(
    votes: Sequence[Vote], voting: Voting, record: TrackRecord | None, subject: str | None = None
) -> tuple[Tally, dict[str, Decimal]]:
    heads = Counter(vote.choice for vote in votes if vote.choice is not None)
    scores = dict.fromkeys(heads, Decimal())
    weighing = record.weigh(votes, subject) if record and voting == Voting.CONFIDENCE else None
    with localcontext(_EXACT):
        if weighing:
            for option, score in weighing.scores.items():
                scores[option] = Decimal(repr(score)) * Decimal(repr(weighing.unit))
        else:
            for vote in votes:
                if vote.choice is not None:
                    scores[vote.choice] += _score(vote, voting)
        total = sum(scores.values(), Decimal())
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    leaders = tuple(option for option in ranked if scores[option] == scores[ranked[0]] > 0)

    if not leaders or (voting == Voting.UNANIMOUS and len(heads) > 1):
        result = Result.NO_DECISION
    else:
        result = Result.DECIDED if len(leaders) == 1 else Result.TIED
    winner = leaders[0] if result is Result.DECIDED else None
    chance = weighing.chances.get(winner) if weighing and winner is not None else None
    tally = Tally(
        voting=voting,
        result=result,
        winner=winner,
        leaders=leaders,
        scores={option: _as_float(scores[option]) for option in ranked},
        heads={option: heads[option] for option in ranked},
        voters=heads.total(),
        abstained=len(votes) - heads.total(),
        aligned=max((heads[option] for option in leaders), default=0),
        support=float(scores[leaders[0]] / total) if leaders else 0,
        chance=chance,
        outcomes=weighing.outcomes if weighing and chance is not None else 0,
    )
    return tally, scores


def _score(vote: Vote, voting: Voting) -> Decimal:
    if voting in (Voting.MAJORITY, Voting.UNANIMOUS):
        return Decimal(1)
    weight = Decimal(repr(vote.weight))
    if voting == Voting.WEIGHTED:
        return weight
    score = weight * Decimal(repr(vote.confidence)) ** 2
    return score * Decimal(NAMED_ERROR_FACTOR) if vote.names_error else score


def _as_float(number: Decimal) -> float:
    """The nearest float that JSON can carry: never infinite, and never -0.0."""
    return max(-sys.float_info.max, min(float(number), sys.float_info.max)) + 0.0

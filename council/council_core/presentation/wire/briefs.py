"""A brief, with its tally and ballots, as JSON."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from council_core.domain.councils import tally as tallies
from council_core.domain.debate import state as debates
from council_core.domain.debate import values
from council_core.domain.debate.evidence_status import (
    EvidenceStatus,
    changed_since,
    evidence_statuses,
)
from council_core.domain.usage import Usage
from council_core.presentation.messages import message
from council_core.presentation.views.brief.agreement import is_one_model, opened_with_winner
from council_core.presentation.views.decisions.peoples_ballot import peoples_ballot
from council_core.presentation.wire.base import (
    EvidenceId,
    Explained,
    Number,
    Shape,
    in_debates_language,
    taken_from,
)
from council_core.presentation.wire.checks import Figure
from council_core.presentation.wire.decisions import PeoplesBallot


class Source(Shape):
    title: str
    quote: str
    standing: values.QuoteStatus


class Tally(Shape):
    voting_method: tallies.Voting = taken_from("voting")
    outcome: tallies.Result = taken_from("result")
    winner: str | None
    votes: dict[str, int] = taken_from("heads")
    scores: dict[str, float]
    voters: int
    abstained: int
    aligned: int
    support: float = Field(
        description="The top share of the score: agreement, and not a chance of being right."
    )
    chance: float | None
    known_outcomes: int = taken_from("outcomes")


class NamedError(Shape):
    """An error that a critic found in this member's turn."""

    agent_id: str
    text: str


class Ballot(Shape):
    agent_id: str
    choice: str | None = Field(description="Null abstains.")
    confidence: float
    weight: Number
    reason: str
    error: NamedError | None

    @classmethod
    def of(cls, debate: debates.Debate, ballot: values.Ballot) -> Self:
        return cls(
            agent_id=ballot.vote.voter,
            choice=ballot.vote.choice and debate.label(ballot.vote.choice),
            confidence=ballot.vote.confidence,
            weight=ballot.vote.weight,
            reason=ballot.reason,
            error=ballot.error_by and NamedError(agent_id=ballot.error_by, text=ballot.error),
        )


class Side(Shape):
    position: str
    agent_ids: list[str] = taken_from("members")


class Disagreement(Shape):
    issue: Annotated[str, BeforeValidator(lambda issue: issue or message("UNNAMED_ISSUE"))]
    sides: list[Side] = taken_from("camps")


_Answer = Annotated[str, BeforeValidator(lambda answer: answer or message("UNDECIDED"))]


class Change(Shape):
    """A member's answer before and after some evidence."""

    evidence_ids: list[EvidenceId] = taken_from("evidence")
    agent_id: str = taken_from("member")
    before: _Answer
    after: _Answer


class ConfidenceChange(Shape):
    """How sure a member was before and after some evidence, of an answer that it kept."""

    evidence_ids: list[EvidenceId] = taken_from("evidence")
    agent_id: str = taken_from("member")
    before: float
    after: float


class EvidenceAccount(Shape):
    evidence_id: EvidenceId
    status: EvidenceStatus
    effect: str | None = Field(description="What it did to the figures, the terms or the plan.")


class Comparison(Shape):
    columns: list[str]
    rows: list[list[str]] = Field(description="Each is a heading, then a cell for each column.")


class LonePoint(Shape):
    agent_id: str = taken_from("member")
    text: str


class DraftMessage(Shape):
    title: str
    text: str


class Absence(Shape):
    agent_id: str
    reason: Explained


class Cost(Shape):
    dollars: float
    tokens: int
    unpriced_tokens: int

    @classmethod
    def of(cls, usage: Usage) -> Self:
        return cls(
            dollars=round(usage.cost, 6), tokens=usage.tokens, unpriced_tokens=usage.unpriced_tokens
        )


class Brief(Shape):
    recommendation: Explained
    summary: str
    terms: list[str]
    comparison: Comparison | None
    reasons: list[str]
    working: list[str]
    lone_point: LonePoint | None
    draft: DraftMessage | None
    demonstration: str | None = Field(
        description="The sentence to show beside a brief that templates wrote."
    )
    tally: Tally
    peoples_ballot: PeoplesBallot | None = Field(description="Null if nobody backed an option.")
    opening_answer: str | None
    aligned_at_start: int | None = Field(
        description="How many of the winner's voters held it in their blind openings."
    )
    same_model: bool
    ballots: list[Ballot]
    disagreements: list[Disagreement]
    risks: list[str]
    next_steps: list[str]
    would_change: list[str]
    departs_from: str | None
    evidence_weighed: list[EvidenceId]
    not_weighed: list[EvidenceId]
    evidence: list[EvidenceAccount]
    outdated_by: list[EvidenceId] = Field(
        description="What it rested on that has since been withdrawn or corrected."
    )
    changes: list[Change]
    confidence_changes: list[ConfidenceChange]
    sources: list[Source]
    checks: list[str] = Field(description="The ids of the checks that it rests on.")
    figures: list[Figure]
    absent: list[Absence]
    caveats: list[Explained]
    cost: Cost

    @classmethod
    @in_debates_language
    def of(cls, debate: debates.Debate, brief: values.Brief) -> Self:
        statuses = evidence_statuses(debate)
        accounts = [
            EvidenceAccount(
                evidence_id=n,
                status=status,
                effect=brief.effects.get(n) if status.was_seen else None,
            )
            for n, status in statuses.items()
        ]
        left_out = {EvidenceStatus.WAITING, EvidenceStatus.TOO_LATE, EvidenceStatus.UNREADABLE}
        return cls(
            recommendation=brief.verdict,
            summary=brief.summary,
            terms=brief.terms,
            comparison=brief.comparison,
            reasons=brief.reasons,
            working=brief.working,
            lone_point=brief.lone_point,
            draft=brief.draft,
            demonstration=message("DEMONSTRATION") if debate.demonstration else None,
            tally=debate.labelled(brief.tally),
            peoples_ballot=peoples_ballot(debate, brief),
            opening_answer=brief.opening_answer and debate.label(brief.opening_answer),
            aligned_at_start=opened_with_winner(debate, brief),
            same_model=is_one_model(debate),
            ballots=[Ballot.of(debate, ballot) for ballot in brief.ballots],
            disagreements=brief.disagreements,
            risks=brief.risks,
            next_steps=brief.next_steps,
            would_change=brief.would_change,
            departs_from=brief.departs_from or None,
            evidence_weighed=brief.evidence,
            not_weighed=[number for number, status in statuses.items() if status in left_out],
            evidence=accounts,
            outdated_by=[piece.number for piece in changed_since(debate, brief)],
            changes=brief.shifts,
            confidence_changes=brief.confidence_shifts,
            sources=brief.sources,
            checks=[f"C{number}" for number in brief.checks],
            figures=brief.figures,
            absent=[Absence(agent_id=member, reason=why) for member, why in brief.absent.items()],
            caveats=brief.caveats,
            cost=Cost.of(brief.usage),
        )

"""Councils, debates and briefs as JSON. Each `of` maps the domain to the wire."""

from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Self, TypeVar, cast

from pydantic import BeforeValidator, ConfigDict, Field

from council_core.domain.councils import tally as tallies
from council_core.domain.councils.council import Seat
from council_core.domain.debate import state as debates
from council_core.domain.debate import values
from council_core.domain.debate.evidence_status import (
    EvidenceStatus,
    changed_since,
    evidence_statuses,
)
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.summary import Status
from council_core.domain.usage import Usage
from council_core.language import speaking
from council_core.presentation.messages import explain, message
from council_core.presentation.views.brief.agreement import is_one_model, opened_with_winner
from council_core.presentation.views.decisions.peoples_ballot import peoples_ballot
from council_core.presentation.views.phrasing import answer_words
from council_core.presentation.wire.base import (
    EvidenceId,
    Explained,
    Number,
    Shape,
    Timestamp,
    absent_if_empty,
    taken_from,
)
from council_core.presentation.wire.checks import Check, Figure
from council_core.presentation.wire.decisions import (
    Decision,
    Owner,
    PeoplesBallot,
    Question,
    Review,
)
from council_core.text import plain

Mapper = TypeVar("Mapper", bound=Callable[..., Any])


def _in_its_language(of: Mapper) -> Mapper:
    """Makes a class method word its shape in the language of the debate that it is given first."""

    @wraps(of)
    def worded(cls: type, debate: debates.Debate, *more: object) -> object:
        with speaking(debate.language):
            return of(cls, debate, *more)

    return cast(Mapper, worded)


class Member(Shape):
    name: str
    role: str
    perspective: str
    weight: Number
    model: str | None = absent_if_empty()
    avatar: str | None = absent_if_empty()


class Council(Shape):
    id: str
    name: str
    topic: str
    voting_method: tallies.Voting = taken_from("voting")
    members: list[Member]
    created_at: Timestamp


class Agent(Shape):
    """A member as a debate seats it."""

    id: str
    name: str
    role: str = taken_from("role", "key")
    perspective: str
    weight: Number
    model: str | None = Field(description="Null when it speaks from templates.")
    emoji: str
    colour: str
    style_after: str | None = taken_from("role", "after")


class Source(Shape):
    title: str
    quote: str
    standing: values.QuoteStatus


class Turn(Shape):
    # Unlike every other shape, it was released with snake_case keys.
    model_config = ConfigDict(alias_generator=None)

    agent_id: str
    round: int
    reasoning: str
    answer: str
    confidence: float
    critique_of: list[str]
    stance: values.Stance | None
    sources: list[Source]
    tokens_used: int
    latency_ms: int
    model: str | None
    passed: bool
    changed_by: str
    probe_answer: str
    question: str

    @classmethod
    def of(cls, turn: values.Turn, round_number: int) -> Self:
        said = vars(turn) | {"answer": answer_words(turn.answer)}
        return cls(**said, agent_id=turn.member, round=round_number, tokens_used=turn.usage.tokens)


class Attachment(Shape):
    name: str
    read: bool = True
    problem: Explained | None = None


class Evidence(Shape):
    evidence_id: EvidenceId
    author: str
    text: str
    attachments: list[Attachment]
    withdrawn: bool
    status: EvidenceStatus = Field(description="In an event, what it was at that moment.")

    @classmethod
    def of(cls, piece: debates.Evidence, status: EvidenceStatus) -> Self:
        files = [Attachment.model_validate(each) for each in piece.attachments]
        files += [Attachment(name=name, read=False) for name in piece.unread]
        return cls(
            evidence_id=piece.number,
            author=piece.author.name,
            text=piece.text,
            attachments=[each for each in files if each.name != debates.LONG_TEXT],
            withdrawn=piece.withdrawn,
            status=status,
        )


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
    rows: list[list[str]] = Field(description="Each is an option, then a cell for each column.")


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
    @_in_its_language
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


class Debate(Shape):
    debate_id: str
    state: debates.Phase
    reason: Explained | None = Field(description="Why it stopped or failed.")
    question: str
    language: str = Field(
        description="The code of the language that it is held in, such as `es`. Until the "
        "question has been framed, it is the server's."
    )
    starter: str
    council: str | None = Field(description="Null when the council was convened for the question.")
    created_at: Timestamp
    agents: list[Agent]
    options: list[str]
    evidence: list[Evidence]
    checks: list[Check]
    outcome: Explained | None = Field(
        description="What proved right, once someone has recorded it."
    )
    decision: Decision
    brief: Brief | None = absent_if_empty()

    @classmethod
    @_in_its_language
    def of(cls, debate: debates.Debate) -> Self:
        return cls(
            debate_id=debate.id,
            state=debate.phase,
            reason=debate.ending,
            question=debate.opened.question,
            language=debate.language,
            starter=debate.opened.starter.name,
            council=debate.opened.council,
            created_at=debate.entries[0].at,
            agents=debate.seats,
            options=[option.label for option in debate.options],
            evidence=[
                Evidence.of(debate.evidence[n], status)
                for n, status in evidence_statuses(debate).items()
            ],
            checks=[Check.of(check) for check in debate.checks.values()],
            outcome=debate.outcome,
            decision=debate.follow_up,
            brief=debate.brief and Brief.of(debate, debate.brief),
        )


class MemberVote(Shape):
    member_name: str
    role: str
    vote: str
    weight: Number
    reason: str
    absent: bool


class Vote(Shape):
    """A vote on a proposal. Its outcome and margin are null unless it was decided."""

    vote_id: str
    proposal: str
    voting_method: tallies.Voting
    votes: list[MemberVote]
    outcome: tallies.Outcome | None
    margin: Number | None
    peoples_votes: dict[str, int] = Field(description="Heads for each choice, counted apart.")

    @classmethod
    @_in_its_language
    def of(cls, vote: debates.Debate) -> Self:
        def vote_of(seat: Seat) -> MemberVote:
            ballot = vote.poll.ballots.get(seat.id)
            return MemberVote(
                member_name=seat.name,
                role=seat.role.key,
                vote=(ballot and ballot.vote.choice) or ABSTAIN,
                weight=seat.weight,
                reason=plain(ballot.reason)
                if ballot
                else explain(vote.poll.absent[seat.id].reason),
                absent=ballot is None,
            )

        return cls(
            vote_id=vote.id,
            proposal=vote.opened.question,
            voting_method=vote.opened.voting,
            votes=list(map(vote_of, vote.seats)) if vote.decision else [],
            outcome=vote.decision and vote.decision.outcome,
            margin=vote.decision and vote.decision.margin,
            peoples_votes=Counter(vote.people_votes.values()),
        )


class DebateExport(Debate):
    transcript: list[Turn] = Field(default=[], description="The turns that stand.")
    moderator_questions: list[str] = Field(
        default=[], description="What it asked before anyone argued."
    )
    questions: list[Question] = Field(default=[], description="What people asked the members.")
    votes: list[Vote] = Field(default=[], description="The votes that drew on the debate.")

    @classmethod
    @_in_its_language
    def of(cls, debate: debates.Debate) -> Self:
        turns = [Turn.of(turn, r.number) for r in debate.rounds for turn in r.turns.values()]
        record = {
            "transcript": turns,
            "moderator_questions": list(debate.wait.questions) if debate.wait else [],
            "questions": Question.all_in(debate),
        }
        return super().of(debate).model_copy(update=record)


class QuickExport(DebateExport):
    answer: str | None = None
    why: str | None = None
    dissents: dict[str, str] = Field(default={}, description="Why each differs, by member's id.")

    @classmethod
    @_in_its_language
    def of(cls, debate: debates.Debate) -> Self:
        if (given := debate.quick_answer) is None:
            return super().of(debate)
        dissents = {each.member: each.why for each in given.dissents}
        said = {"answer": given.headline, "why": given.why, "dissents": dissents}
        return super().of(debate).model_copy(update=said)


class DebateSummary(Shape):
    debate_id: str = taken_from("id")
    question: str
    status: Status
    council: str | None
    recommendation: Explained | None = taken_from("verdict")
    outcome: Explained | None
    chosen: Explained | None
    owner: Owner | None = taken_from("decision_owner")
    review: Review | None = taken_from("reminder")
    created_at: Timestamp = taken_from("opened_at")

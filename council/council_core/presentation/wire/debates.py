"""A debate with its turns and evidence, as JSON: whole, as an export, or as a summary."""

from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import ConfigDict, Field

from council_core.domain.debate import evidence as pieces
from council_core.domain.debate import state as debates
from council_core.domain.debate import values
from council_core.domain.debate.evidence import LONG_TEXT
from council_core.domain.debate.evidence_status import EvidenceStatus, evidence_statuses
from council_core.domain.debate.outdated_checks import outdating_evidence
from council_core.domain.debate.summary import Status
from council_core.presentation.views.phrasing import answer_words
from council_core.presentation.wire.base import (
    EvidenceId,
    Explained,
    Shape,
    Timestamp,
    absent_if_empty,
    in_debates_language,
    taken_from,
)
from council_core.presentation.wire.briefs import Brief, Source
from council_core.presentation.wire.checks import Check
from council_core.presentation.wire.councils import Agent
from council_core.presentation.wire.decisions import Decision, Owner, Question, Review
from council_core.presentation.wire.votes import Vote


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
    may_outdate: list[str] | None = absent_if_empty()
    """The ids of the earlier checks whose inputs it may change."""

    @classmethod
    def of(
        cls,
        piece: pieces.Evidence,
        status: EvidenceStatus,
        outdating: Mapping[int, Sequence[pieces.Evidence]],
    ) -> Self:
        files = [Attachment.model_validate(each) for each in piece.attachments]
        files += [Attachment(name=name, read=False) for name in piece.unread]
        return cls(
            evidence_id=piece.number,
            author=piece.author.name,
            text=piece.text,
            attachments=[each for each in files if each.name != LONG_TEXT],
            withdrawn=piece.withdrawn,
            status=status,
            may_outdate=[f"C{n}" for n, later in sorted(outdating.items()) if piece in later],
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
    @in_debates_language
    def of(cls, debate: debates.Debate) -> Self:
        outdating = outdating_evidence(debate)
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
                Evidence.of(debate.evidence[n], status, outdating)
                for n, status in evidence_statuses(debate).items()
            ],
            checks=[Check.of(check) for check in debate.checks.values()],
            outcome=debate.outcome,
            decision=debate.follow_up,
            brief=debate.brief and Brief.of(debate, debate.brief),
        )


class DebateExport(Debate):
    transcript: list[Turn] = Field(default=[], description="The turns that stand.")
    moderator_questions: list[str] = Field(
        default=[], description="What it asked before anyone argued."
    )
    questions: list[Question] = Field(default=[], description="What people asked the members.")
    votes: list[Vote] = Field(default=[], description="The votes that drew on the debate.")

    @classmethod
    @in_debates_language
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
    @in_debates_language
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

"""A debate's public events. They are a projection of the log, whose own format is private."""

from typing import Annotated, Literal

from pydantic import Field

from council_core.domain.debate.state import Phase
from council_core.domain.debate.values import Stance
from council_core.presentation.views.brief.sections import Layout
from council_core.presentation.wire.base import (
    EvidenceId,
    Explained,
    Shape,
    absent_if_empty,
    taken_from,
)
from council_core.presentation.wire.briefs import Brief
from council_core.presentation.wire.checks import Check
from council_core.presentation.wire.councils import Agent
from council_core.presentation.wire.debates import Evidence, Turn


class Stored(Shape):
    """An event that is replayed. `Projection` fills in its debate and its `seq`."""

    type: str
    debate_id: str = Field(default="", serialization_alias="debateId")
    seq: int = 0


class Piece(Shape):
    """Some text as it is being written. It has no `seq`, and is not replayed."""

    type: str
    debate_id: str
    from_start: bool = Field(
        description="Whether it replaces the pieces before it. Otherwise it is appended to them."
    )


class SessionState(Stored):
    """`reason` says why it stopped or failed."""

    type: Literal["session:state"] = "session:state"
    state: Phase
    reason: Explained | None = absent_if_empty()


class SessionQueued(Stored):
    """The workspace has `limit` debates running, and this one waits."""

    type: Literal["session:queued"] = "session:queued"
    limit: int


class CouncilSeated(Stored):
    type: Literal["council:seated"] = "council:seated"
    agents: list[Agent]


class ModeratorNote(Stored):
    type: Literal["moderator:note"] = "moderator:note"
    kind: Literal["frame", "assignment", "cross_examine", "repetition", "probe", "off_topic"]
    text: str
    agent_ids: list[str]
    options: list[str] = Field(default=[], description="In a frame, what people can `back`.")


class ModeratorAsked(Stored):
    """A paced debate waits for answers, which are given as evidence, or for `continue`."""

    type: Literal["moderator:asked"] = "moderator:asked"
    questions: list[str]


class SessionResumed(Stored):
    """It no longer waits for answers."""

    type: Literal["session:resumed"] = "session:resumed"


class RoundOpened(Stored):
    type: Literal["round:opened", "round:restarted"]
    round: int
    evidence_ids: list[EvidenceId] = Field(
        description="What was added, corrected or withdrawn since the round before."
    )
    agent_ids: list[str] = Field(description="Who is to speak, which may not be every member.")


class AgentThinking(Piece):
    type: Literal["agent:thinking"] = "agent:thinking"
    agent_id: str
    round: int
    reasoning: str


class AgentTurn(Turn, Stored):
    model_config = Turn.model_config

    type: Literal["agent:turn"] = "agent:turn"


class AgentDebate(Stored):
    """The one new point of the turn before it."""

    type: Literal["agent:debate"] = "agent:debate"
    agent_id: str
    stance: Stance
    critique: str


class AgentAbsent(Stored):
    type: Literal["agent:absent"] = "agent:absent"
    agent_id: str
    round: int
    ballot: bool = Field(description="Whether it missed the ballot, and not the round.")
    reason: Explained


class AgentReply(Stored):
    """A member's answer to a person's question, or what the synthesizer wrote for a request."""

    type: Literal["agent:reply"] = "agent:reply"
    agent_id: str
    author: str
    question: str
    text: str


class BriefPoint(Shape):
    """One item of a section. Its words are Markdown, and read as `lead: text detail`."""

    lead: str
    text: str
    detail: str
    note: str
    agent_ids: list[str] = taken_from("members")
    share: float | None = Field(description="An option's part of the whole score, 0 to 1.")
    points: list["BriefPoint"]


class BriefSection(Shape):
    key: str
    title: str
    layout: Layout
    points: list[BriefPoint]
    note: str


class WordedBrief(Shape):
    """The brief in the words that chat shows, for a page to lay out. The wording may change."""

    heading: str
    notices: list[str]
    support: str
    same_model: str
    sections: list[BriefSection]
    footer: str


class EvidenceEvent(Evidence, Stored):
    worded: WordedBrief | None = absent_if_empty()
    """The latest brief as it now reads, if there is one."""


class EvidenceAdded(EvidenceEvent):
    type: Literal["evidence:added"] = "evidence:added"


class EvidenceChanged(EvidenceEvent):
    """Its files have been read, or it was corrected or withdrawn."""

    type: Literal["evidence:changed"] = "evidence:changed"


class CheckDone(Check, Stored):
    type: Literal["check:done"] = "check:done"


class CheckWithdrawn(Stored):
    """It went with the evidence or the question that it rested on."""

    type: Literal["check:withdrawn"] = "check:withdrawn"
    check_id: str


class WordsErased(Stored):
    """Earlier events have lost words. Whoever keeps them should read them again from the start."""

    type: Literal["words:erased"] = "words:erased"


class RoundWithdrawn(Stored):
    """The turns that the round has had so far no longer stand."""

    type: Literal["round:withdrawn"] = "round:withdrawn"
    round: int


class RoundHeld(Stored):
    """A paced round stays open for evidence."""

    type: Literal["round:held"] = "round:held"
    round: int
    paused: bool


class SessionPaused(Stored):
    """Someone has paused the debate in the middle of a step, or that pause has ended."""

    type: Literal["session:paused"] = "session:paused"
    paused: bool


class RoundClosed(Stored):
    type: Literal["round:closed"] = "round:closed"
    round: int


class RoundReviewed(Stored):
    type: Literal["round:reviewed"] = "round:reviewed"
    round: int
    options: list[str]
    positions: dict[str, str] = Field(
        description="The option that each member holds. The undecided are left out."
    )
    crux: str
    lean: str | None = Field(description="Where the council leans now, in Markdown.")


class CouncilConfidence(Stored):
    type: Literal["council:confidence"] = "council:confidence"
    score: float
    agents_aligned: int


class BallotOpened(Stored):
    type: Literal["ballot:opened"] = "ballot:opened"
    evidence_ids: list[EvidenceId]


class CouncilDrafting(Piece):
    type: Literal["council:drafting"] = "council:drafting"
    text: str


class CouncilAnswer(Stored):
    type: Literal["council:answer"] = "council:answer"
    text: str
    confidence: float
    contributing_agents: list[str]
    brief: Brief
    worded: WordedBrief


DebateEvent = Annotated[
    SessionState
    | SessionQueued
    | CouncilSeated
    | ModeratorNote
    | ModeratorAsked
    | SessionResumed
    | RoundOpened
    | AgentThinking
    | AgentTurn
    | AgentDebate
    | AgentAbsent
    | AgentReply
    | EvidenceAdded
    | EvidenceChanged
    | WordsErased
    | CheckDone
    | CheckWithdrawn
    | RoundWithdrawn
    | RoundHeld
    | SessionPaused
    | RoundClosed
    | RoundReviewed
    | CouncilConfidence
    | BallotOpened
    | CouncilDrafting
    | CouncilAnswer,
    Field(discriminator="type"),
]

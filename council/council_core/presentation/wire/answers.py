"""What the HTTP API's routes answer with, beside the shapes that other surfaces share."""

from typing import Literal

from pydantic import ConfigDict, Field

from council_core.domain.councils.roles import BaseRole
from council_core.domain.debate.replies import ReplyKind
from council_core.presentation.wire.base import (
    Explained,
    Shape,
    Timestamp,
    absent_if_empty,
    taken_from,
)
from council_core.presentation.wire.councils import Agent, Council
from council_core.presentation.wire.debates import Debate, DebateSummary
from council_core.presentation.wire.votes import Vote


class Refusal(Shape):
    """A stable code, and a message that names the cause and the fix."""

    error: str = taken_from("code")
    message: Explained = taken_from("reason")


class DebateStarted(Shape):
    debate_id: str


class EvidenceTaken(Shape):
    debate_id: str
    evidence_id: str


class ReplyTaken(Shape):
    debate_id: str
    kind: ReplyKind


class DebatePage(Shape):
    debates: list[DebateSummary]
    related: list[DebateSummary] = Field(
        default=[], description="Others that are close to a search in meaning, if it has one page."
    )
    partial: bool = Field(
        default=False,
        description="Some are not indexed yet, and were searched only by question and verdict.",
    )
    next_offset: int | None = Field(description="Null on the last page.")


class DebateRecord(Debate):
    votes: list[Vote] = Field(description="The votes that drew on the debate.")
    review_is_due: bool = Field(description="`outcome` or `later` answers it.")


class DueReview(Shape):
    """What it takes to ask how a decision turned out."""

    debate: DebateSummary
    options: list[str]
    would_change: list[str]


class ReviewPage(DebatePage):
    due: list[DueReview] = Field(description="The first few of `debates` whose day has come.")


class SeatedCouncil(Council):
    agents: list[Agent] = Field(
        description="The members, in the same order, as a debate would seat them."
    )


class CouncilPage(Shape):
    councils: list[SeatedCouncil]
    next_offset: int | None = Field(description="Null on the last page.")
    current_id: str | None


class Document(Shape):
    id: str
    title: str
    author: str = taken_from("author", "name")
    passages: int
    added_at: Timestamp


class DocumentPage(Shape):
    documents: list[Document]
    next_offset: int | None = Field(description="Null on the last page.")


class Role(Shape):
    key: str
    title: str
    base: BaseRole
    emoji: str
    focus: str
    brief: str
    style_after: str | None = taken_from("after")
    custom: bool = False


class PresetMember(Shape):
    name: str
    role: str
    perspective: str


class Preset(Shape):
    key: str
    title: str
    summary: str
    members: list[PresetMember] = taken_from("seats")


class RoleLibrary(Shape):
    roles: list[Role]
    presets: list[Preset]


class Identity(Shape):
    """Whose a token is, and what it opens."""

    workspace: str
    name: str
    language: str = Field(description="The code of the language that this caller is answered in.")
    debate_id: str | None = Field(description="The one debate that a room link's token opens.")
    demonstration: str | None = Field(
        description="With no model configured, the sentence to show beside what the templates say."
    )
    expires_at: Timestamp


class ViewField(Shape):
    title: str
    text: str


class ViewButton(Shape):
    """To press it, post its `options` to its `command`."""

    label: str
    command: str
    options: dict[str, str]
    style: Literal["plain", "primary", "danger"]


class ViewFile(Shape):
    name: str
    media_type: str
    content: str


class View(Shape):
    """A command's answer. Each `text` is Markdown, and the rest is plain.

    `warnings` repeat, by themselves, the doubts that `text` has about a change to a council.
    """

    text: str
    title: str
    fields: list[ViewField]
    footer: str
    buttons: list[ViewButton]
    file: ViewFile | None
    asks: bool = Field(description="Nothing has been done yet, and the first button confirms.")
    debate_id: str | None = taken_from("debate")
    warnings: list[str] | None = absent_if_empty()


class ActionMetadata(Shape):
    """A success has `action`, and that action's own fields. A failure has an `error` code."""

    model_config = ConfigDict(extra="allow")

    success: bool


class ActionAnswer(Shape):
    """Every string in it is HTML-escaped."""

    result: str
    metadata: ActionMetadata

"""The form of the writer's answer. `prompts/brief.md` explains the fields."""

from typing import Annotated

from pydantic import AfterValidator

from council_core.debate.formats.deliberation.answers import MemberTag
from council_core.debate.prompting.selection import Citation
from council_core.services.model_calls.output_schema import (
    Answer,
    Label,
    Line,
    Paragraph,
    Passage,
    Remark,
    Speech,
    Text,
    at_most,
    filled,
    offered,
)

BLANK = "–"
"""Stands for an empty cell, which would be dropped and so move those after it."""
EXTRAS = {"working", "reasons", "columns", "rows", "lone_point", "draft"}
"""The fields that give way to the question and the debate, where the window is small."""
FOR_DECISIONS = {"terms", "next_steps", "risks", "would_change", *EXTRAS} - {"working"}
"""The fields that a factual question does without."""


class TableRow(Answer):
    heading: Annotated[Label, AfterValidator(filled)]
    cells: tuple[Annotated[Label, AfterValidator(lambda cell: cell or BLANK)], ...] = at_most(3)


class MembersPoint(Answer):
    text: Remark = ""
    member: MemberTag = ""


class DraftAnswer(Answer):
    title: Label = ""
    text: Speech = ""


class HeldPosition(Answer):
    position: Line
    members: tuple[MemberTag, ...] = at_most(12)


class Dispute(Answer):
    issue: Label
    camps: tuple[HeldPosition, ...] = at_most(3)


class Effect(Answer):
    evidence: Annotated[Text, offered("evidence")]
    change: Remark


class BriefAnswer(Answer):
    purpose, max_tokens, prose = "brief", 2400, "summary"

    working: tuple[Remark, ...] = at_most(4)
    summary: Annotated[Paragraph, AfterValidator(filled)]
    terms: tuple[Remark, ...] = at_most(3)
    reasons: tuple[Passage, ...] = at_most(5)
    columns: tuple[Label, ...] = at_most(3)
    rows: tuple[TableRow, ...] = at_most(6)
    next_steps: tuple[Remark, ...] = at_most(5)
    risks: tuple[Remark, ...] = at_most(2)
    would_change: tuple[Remark, ...] = at_most(1)
    lone_point: MembersPoint = MembersPoint()
    draft: DraftAnswer = DraftAnswer()
    disagreements: tuple[Dispute, ...] = at_most(2)
    missing_facts: tuple[Remark, ...] = at_most(3)
    effects: tuple[Effect, ...] = at_most(4)
    departs_from: Remark = ""
    sources: tuple[Citation, ...] = at_most(3)

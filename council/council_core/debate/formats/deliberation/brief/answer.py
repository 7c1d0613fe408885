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
    Remark,
    at_most,
    filled,
)


class HeldPosition(Answer):
    position: Line
    members: tuple[MemberTag, ...] = at_most(12)


class Dispute(Answer):
    issue: Label
    camps: tuple[HeldPosition, ...] = at_most(3)


class BriefAnswer(Answer):
    purpose, max_tokens, prose = "brief", 1600, "summary"

    summary: Annotated[Paragraph, AfterValidator(filled)]
    disagreements: tuple[Dispute, ...] = at_most(2)
    risks: tuple[Remark, ...] = at_most(3)
    missing_facts: tuple[Remark, ...] = at_most(3)
    next_steps: tuple[Remark, ...] = at_most(3)
    would_change: tuple[Remark, ...] = at_most(2)
    departs_from: Remark = ""
    sources: tuple[Citation, ...] = at_most(3)

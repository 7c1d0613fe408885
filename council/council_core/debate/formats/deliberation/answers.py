"""The form of each answer that a model is asked for. The prompts explain the fields."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from council_core.debate.prompting.selection import Citation
from council_core.domain.debate.values import Stance
from council_core.services.model_calls.output_schema import (
    Answer,
    Confidence,
    Label,
    Line,
    Paragraph,
    Remark,
    Speech,
    Text,
    at_most,
    filled,
    offered,
    within,
)
from council_core.text import gist

NEW_POINT, NOTHING_NEW = "a new point", "nothing new"
NOBODY = "none"
NEW = "new"
"""A role or an option that is not among those listed."""
A_COURSE, WANTS_FACTS = "an answer", "only asks for facts"
OTHER, UNDECIDED = "other", "Undecided"

MemberTag = Annotated[Text, offered("members")]
_Lowered = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_CODE = r"^[a-z]{2,3}(-\w{2,8}){0,2}$"
LanguageCode = Annotated[Text, _Lowered, Field(pattern=_CODE, max_length=12)]
_Sentence = Annotated[
    Remark, AfterValidator(lambda text: f"{text}." if text[-1:].isalnum() else text)
]


def _spelt_out(choice: object, info: ValidationInfo) -> object:
    """Reads a letter alone, or a label alone, as the choice "A: label" that has it."""
    choices: Sequence[str] = (info.context or {})["options"]
    # Labels first, since one may itself be a letter.
    named = (
        o for part in (2, 0) for o in choices if gist(o.partition(": ")[part]) == gist(str(choice))
    )
    return next(named, choice) if choice not in choices and gist(str(choice)) else choice


class FrameAnswer(Answer):
    purpose, max_tokens = "frame", 800

    language: LanguageCode = ""
    kind: Annotated[Literal["decision", "factual", "nonsense"], _Lowered] = "decision"
    too_vague: bool = False
    framing: Paragraph = ""
    options: tuple[Label, ...] = at_most(4)
    constraints: tuple[Label, ...] = at_most(4)
    criteria: tuple[Label, ...] = at_most(4)
    stakes: Remark = ""
    unknowns: tuple[Remark, ...] = at_most(3)
    assumptions: tuple[_Sentence, ...] = at_most(3)


class Recruit(Answer):
    role: Annotated[Text, offered("roles")]
    name: Label = ""
    perspective: Label = ""
    emoji: Label = ""
    base: Annotated[Text, offered("bases")] = ""
    brief: Line = ""


class ConveneAnswer(FrameAnswer):
    purpose, max_tokens = "convene", 1400

    members: tuple[Recruit, ...] = at_most(5)


class TurnAnswer(Answer):
    purpose, max_tokens, prose = "turn", 1200, "reasoning"

    reasoning: Annotated[Speech, AfterValidator(filled)]
    answer: Annotated[Label, AfterValidator(filled)]
    option: Annotated[Text, offered("options")] = OTHER
    confidence: Confidence
    point: Remark = ""
    stance: Annotated[Stance, _Lowered] = Stance.AFFIRM
    critique_of: tuple[MemberTag, ...] = at_most(2)
    adds: Annotated[Text, offered("adds")] = NEW_POINT
    changed_by: Remark = ""
    probe_answer: Line = ""
    question: Remark = ""
    sources: tuple[Citation, ...] = at_most(3)


class HeldOption(Answer):
    id: Annotated[Text, offered("options")] = NEW
    label: Label = ""
    members: tuple[MemberTag, ...] = at_most(12)
    nature: Annotated[Text, offered("natures")] = A_COURSE

    @model_validator(mode="before")
    @classmethod
    def _from_a_bare_label(cls, data: object) -> object:
        return {"label": data} if isinstance(data, str) else data


class Ruling(Answer):
    kind: Annotated[Text, offered("faults")]
    member: MemberTag
    text: Line


class ReviewAnswer(Answer):
    purpose, max_tokens = "review", 1200

    options: tuple[HeldOption, ...] = at_most(6)
    disagreement: Remark = ""
    furthest: tuple[MemberTag, ...] = at_most(2)
    progress: Annotated[Text, offered("progress")] = ""
    interventions: tuple[Ruling, ...] = at_most(3)
    framing: Paragraph = ""
    criteria: tuple[Label, ...] = at_most(4)
    assumptions: tuple[_Sentence, ...] = at_most(3)


class BallotAnswer(Answer):
    purpose, max_tokens = "ballot", 350

    reason: Line = ""
    choice: Annotated[Text, offered("options"), BeforeValidator(_spelt_out), within("options")]
    confidence: Confidence
    error_in: MemberTag = NOBODY
    error: Remark = ""

"""The judge: a model that marks two unlabelled replies against a case's checklist."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from council_adapters.evaluation.decisions.material import Material
from council_adapters.evaluation.decisions.replies import Contender, Model, Reply
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.tokens import tokens_in
from council_core.domain.usage import Usage
from council_core.ports.models import Message
from council_core.record import Record
from council_core.services.model_calls.output_schema import Answer, Form, Text, offered, within

_FOR_THE_SCHEMA = 500


class MarksAnswer(Answer):
    assessment: Text
    checklist_met: tuple[Annotated[Text, offered("items"), within("items")], ...]
    score: Annotated[float, Field(ge=0, le=10)]


class JudgeAnswer(Answer):
    purpose: ClassVar[str] = "judgement"
    max_tokens: ClassVar[int] = 1600

    reply_a: MarksAnswer
    reply_b: MarksAnswer
    why: Text
    better: Literal["A", "B", "neither"]


class Marks(Record):
    assessment: str
    met: tuple[int, ...]
    """The numbers of the checklist's items."""
    score: float

    @classmethod
    def of(cls, answer: MarksAnswer) -> "Marks":
        met = tuple(sorted(set(map(int, answer.checklist_met))))
        return cls(assessment=answer.assessment, met=met, score=answer.score)


class Judgement(Record):
    marks: dict[Contender, Marks]
    """In the order in which the judge saw the replies."""
    better: Contender | None
    why: str
    usage: Usage


async def judge(model: Model, material: Material, replies: dict[Contender, Reply]) -> Judgement:
    """Returns the marks of two replies, which are shown as A and B in the order given."""
    (first, a), (second, b) = replies.items()
    items = {str(number): text for number, text in enumerate(material.case.checklist, 1)}
    system = prompt("evaluation.judge", day=model.today)
    task = prompt(
        "evaluation.judging",
        checklist="\n".join(f"{number}. {text}" for number, text in items.items()),
        a=fenced("reply", a.text or prompt("evaluation.no_answer"), id="A"),
        b=fenced("reply", b.text or prompt("evaluation.no_answer"), id="B"),
    )
    asked, _ = material.message(await model.room() - tokens_in(system, task) - _FOR_THE_SCHEMA)
    messages = [
        Message("system", system),
        Message("user", prompt("evaluation.asked", message=asked, task=task)),
    ]
    result = await model.ask(messages, Form(JudgeAnswer, {"items": list(items)}))
    answer = result.answer
    return Judgement(
        marks={first: Marks.of(answer.reply_a), second: Marks.of(answer.reply_b)},
        better={"A": first, "B": second}.get(answer.better),
        why=answer.why,
        usage=result.usage,
    )

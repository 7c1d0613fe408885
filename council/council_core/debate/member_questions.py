"""A person's question to one member, which is answered outside the debate's course."""

from typing import Annotated

from pydantic import AfterValidator

from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import Digest, conclusion, identity
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.prompting.task import Task
from council_core.debate.speakers import Speakers
from council_core.domain.councils.council import Seat
from council_core.domain.debate.state import Debate
from council_core.errors import CouncilError
from council_core.ports.ledger import Payer
from council_core.ports.models import ModelFailed
from council_core.services.engine import Engine
from council_core.services.model_calls.output_schema import Answer, Form, Speech, filled
from council_core.text import inline, paragraphs


class ReplyAnswer(Answer):
    purpose, max_tokens = "reply", 500

    reply: Annotated[Speech, AfterValidator(filled)]


async def question_member(
    engine: Engine, payer: Payer, debate: Debate, seat: Seat, question: str
) -> str:
    """Returns the member's answer, as Markdown."""

    def template() -> ReplyAnswer:
        asked, angle = inline(question, 200), inline(seat.perspective, 120)
        return ReplyAnswer(reply=prompt("templates.reply", question=asked, perspective=angle))

    anonymizer = Anonymizer(debate, seat.id)
    instructions = paragraphs(
        conclusion(debate, anonymizer),
        identity(seat, anonymizer),
        prompt("member_question.reply", question=fenced("question", question)),
    )
    task = Task(
        Form(ReplyAnswer), instructions, template, Digest(debate, anonymizer, debate.rounds)
    )
    sources = await PromptSources.gather(engine, debate)
    speaker = Speakers(engine, sources, await engine.meter.budget(payer)).on(seat.model)
    try:
        return anonymizer.reveal((await speaker.answer(task)).answer.reply)
    except ModelFailed as failure:
        raise CouncilError("MEMBER_ABSENT", name=seat.name, reason=failure.reason) from None

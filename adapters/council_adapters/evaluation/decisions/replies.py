"""The contenders' replies to a case: the council's brief, and one model's single reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from enum import StrEnum
from typing import Annotated, ClassVar

from pydantic import AfterValidator

from council_adapters.evaluation.decisions.material import Material
from council_adapters.evaluation.live.debater import Debater
from council_adapters.evaluation.live.trials import Effort, Unscored
from council_core.app import App
from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.task import room_in
from council_core.domain.debate.state import Debate
from council_core.domain.people import Payer
from council_core.ports.models import Message, ModelFailed
from council_core.presentation.views.brief.forwarding import forwarded_view
from council_core.presentation.views.card import card
from council_core.presentation.views.thread import thread
from council_core.record import Record
from council_core.services.model_calls.caller import CallResult
from council_core.services.model_calls.output_schema import A, Answer, Form, Text, filled
from council_core.text import paragraphs, word_count

_WORD = re.compile(r"\S*[^\W_]\S*")
_FOR_THE_REST = 300


class Contender(StrEnum):
    BRIEF = "brief"
    SINGLE = "single-reply"
    UNCHECKED = "brief-without-checks"


class Reply(Record):
    text: str
    """Empty if the council reached no brief."""
    effort: Effort
    thread: str = ""
    thread_words: int | None = None
    checks: int = 0
    saw_whole_files: bool = True

    @property
    def words(self) -> int:
        return count_words(self.text)


class SingleAnswer(Answer):
    purpose: ClassVar[str] = "single_reply"
    max_tokens: ClassVar[int] = 3000

    reply: Annotated[Text, AfterValidator(filled)]


@dataclass(frozen=True)
class Model:
    """A model that is asked outside any debate, through an app that can reach it."""

    name: str
    app: App
    payer: Payer

    @property
    def today(self) -> date:
        return datetime.fromtimestamp(self.app.clock.now(), UTC).date()

    async def room(self) -> int:
        return room_in(await self.app.model_profile(self.name))

    async def ask(self, messages: Sequence[Message], form: Form[A]) -> CallResult[A]:
        try:
            return await self.app.ask_model(self.name, messages, form, self.payer)
        except ModelFailed as failure:
            raise Unscored(failure.cause, failure.reason) from None


def count_words(markdown: str) -> int:
    """Counts the runs between spaces that hold a letter or a digit, as `word_count` does."""
    return word_count(_WORD.findall(markdown))


async def single_reply(model: Model, material: Material) -> Reply:
    """Returns what one model says in one call, given everything at once and no tools."""
    clock, system = model.app.clock, prompt("evaluation.assistant", day=model.today)
    asked, whole = material.message(await model.room() - _FOR_THE_REST)
    began = clock.monotonic()
    got = await model.ask([Message("system", system), Message("user", asked)], Form(SingleAnswer))
    effort = Effort(usage=got.usage, seconds=clock.monotonic() - began)
    return Reply(text=got.answer.reply, effort=effort, saw_whole_files=whole)


async def council_reply(debater: Debater, material: Material, *, may_check: bool) -> Reply:
    case = material.case
    debate, effort = await debater.debate(
        material.key, case.question, material.files(case.files), material.late, may_check=may_check
    )
    posts = [("Council", card(debate)), *((p.speaker.name, p.view) for p in thread(debate))]
    return Reply(
        text=_brief(debate),
        effort=effort,
        thread=paragraphs(*(f"### {name}\n\n{view.markdown()}" for name, view in posts)),
        thread_words=sum(count_words(view.markdown()) for _, view in posts),
        checks=debate.checks_made,
    )


def _brief(debate: Debate) -> str:
    """Returns the brief as it is forwarded, without the footer that gives its votes and cost."""
    if debate.brief is None:
        return ""
    return replace(forwarded_view(debate, debate.brief), footer="").markdown()

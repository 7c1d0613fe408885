"""Lets a speaker ask for checks.

A member asks in its answer, and is then asked again with the results: `CheckingSpeaker`. The
moderator's answer stands, and its checks are a step of their own: `offering_checks`,
`checks_asked` and `run_asked_checks`.
"""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, cast

from pydantic import AfterValidator, BeforeValidator, Field

from council_core.background import together
from council_core.debate.prompting.checks import code_errors, offer
from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.task import MOST_FOR_SOURCES, Task
from council_core.debate.speakers import OnProse, Response, Speakers
from council_core.debate.stage_context import StageContext
from council_core.domain.checks import Check, CheckKind, CheckRequest
from council_core.domain.debate import events as ev
from council_core.domain.usage import Usage
from council_core.ports.models import ModelFailed
from council_core.services.checks.service import Asker
from council_core.services.model_calls.output_schema import (
    CHECKS,
    A,
    Answer,
    Form,
    Label,
    Text,
    at_most,
    filled,
    offered,
)
from council_core.text import paragraphs, words

MOST_AT_ONCE = 3
TIMES_A_SPEAKER_ASKS = 2
"""So that it can follow a search with a reading or a sum. Mending its code once is extra."""
TOKENS_FOR_CODE = 600
RESEARCHER = "researcher"
PUT_OFF = ("checking",)
"""The words that a speaker is told to say while it asks."""


class AskedCheck(Answer):
    kind: Annotated[
        Text, BeforeValidator(lambda kind: CheckKind(str(kind).lower())), offered(CHECKS)
    ]
    request: Annotated[Text, AfterValidator(filled), Field(json_schema_extra={"maxLength": 2000})]
    subject: Label = ""


class ChecksAnswer(Answer):
    purpose, max_tokens = "checks", 2 * TOKENS_FOR_CODE

    checks: tuple[AskedCheck, ...] = at_most(MOST_AT_ONCE)


async def _at_once() -> None:
    pass


@dataclass(frozen=True)
class CheckingSpeaker:
    """A `Speaker` that may have checks run first, and then answers with their results."""

    speakers: Speakers
    model: str | None
    member: str | None = None
    before_storing: Callable[[], Awaitable[None]] = _at_once
    answering: ev.CouncilAsked | None = None

    async def answer(self, task: Task[A], on_prose: OnProse = None) -> Response[A]:
        spent, note, failures = Usage(), "", 0
        times = 0 if task.follow_up else TIMES_A_SPEAKER_ASKS
        while True:
            posed = await self._posed(task, note, may_ask=times > 0)
            response = await self.speakers.on(self.model).answer(posed, on_prose)
            spent += response.usage
            requests = _requests_in(response.answer)
            if not (requests or (times and _is_put_off(response.answer))):
                return replace(response, usage=spent)
            seen = {exhibit.part_of for exhibit in response.shown.checks}
            checks = await self.run(requests)
            errors = code_errors(checks)
            failures += bool(errors)
            if errors:
                times = max(times - 1, 1) if failures == 1 else 0
            else:
                times = 0 if seen.issuperset(check.label for check in checks) else times - 1
            labels = ", ".join(check.label for check in checks)
            next_step = prompt("checks.answered", labels=labels) if times else None
            note = paragraphs(errors, next_step or prompt("checks.no_more"))

    async def run(self, requests: Sequence[CheckRequest]) -> list[Check]:
        """Runs checks side by side. Every speaker of this stage is shown them from then on."""
        engine, sources = self.speakers.engine, self.speakers.sources
        debate, done = sources.debate, list[Check]()
        shown = sources.select(MOST_FOR_SOURCES, engine.models.profile(self.model or "")).exhibits
        evidence = {
            piece.number: paragraphs(*(each.text for each in shown if each.part_of == piece.label))
            for piece in debate.admitted
        }
        tables = await engine.knowledge.tables(debate, sources.earlier)
        asker = Asker(debate, self.speakers.budget, tables, evidence, self.member, self.answering)

        async def run_one(request: CheckRequest) -> None:
            if check := await engine.checks.run(request, asker, self.before_storing):
                done.append(check)

        await together(map(run_one, requests))
        await self.speakers.show_latest_checks()
        return done

    async def _posed(self, task: Task[A], note: str, *, may_ask: bool) -> Task[A]:
        if self.model is None:
            return task
        debate = self.speakers.sources.debate
        question = self.answering.text if self.answering else ""
        kinds = await self.speakers.engine.checks.available(debate, question)
        if may_ask:
            task = _offering(task, kinds, self._when(kinds))
        elif kinds and task.repeated:  # It keeps the schema that the provider has cached.
            form = _with_checks(task.form, kinds)
            task = replace(task, form=replace(form, omit=(*form.omit, CHECKS)))
        return replace(task, instructions=paragraphs(task.instructions, note))

    def _when(self, kinds: Sequence[CheckKind]) -> str:
        seats = self.speakers.sources.debate.seats
        researchers = [seat.id for seat in seats if seat.role.key == RESEARCHER]
        if CheckKind.SEARCH not in kinds or not researchers or self.answering:
            return prompt("checks.speaker")
        lead = "checks.researcher" if self.member in researchers else "checks.not_researcher"
        return f"{prompt(lead)} {prompt('checks.speaker')}"


async def offering_checks(speakers: Speakers, task: Task[A], when: str) -> Task[A]:
    """Returns the moderator's task with a `checks` field. `when` says what to use that for."""
    kinds = await speakers.engine.checks.available(speakers.sources.debate)
    return _offering(task, kinds, when)


def checks_asked(answer: Answer) -> list[ev.ChecksAsked]:
    """Returns the event that has the moderator's checks run next, if its answer asks for any."""
    return [ev.ChecksAsked(requests=requests)] if (requests := _requests_in(answer)) else []


async def run_asked_checks(ctx: StageContext) -> None:
    """Runs the moderator's checks. Code that fails goes back to it once."""
    speakers, model = await ctx.speakers(), ctx.debate.opened.moderator_model
    moderator = CheckingSpeaker(speakers, model, before_storing=ctx.until_sorted)
    errors = code_errors(await moderator.run(ctx.debate.checks_asked))
    if errors and (kinds := await ctx.engine.checks.available(speakers.sources.debate)):
        task = Task(Form(ChecksAnswer), paragraphs(prompt("checks.mend"), errors), ChecksAnswer)
        with suppress(ModelFailed):
            response = await speakers.on(model).answer(_offering(task, kinds, ""))
            await moderator.run(_requests_in(response.answer))
    await ctx.append(ev.ChecksClosed())


def _offering(task: Task[A], kinds: Sequence[CheckKind], when: str) -> Task[A]:
    if not kinds:
        return task
    form, told = _with_checks(task.form, kinds), offer(kinds, when)
    return replace(task, form=form, instructions=paragraphs(task.instructions, told))


def _with_checks(form: Form[A], kinds: Sequence[CheckKind]) -> Form[A]:
    answer = cast("type[A]", _asking(form.answer))
    return replace(form, answer=answer, choices={**form.choices, CHECKS: kinds})


@cache
def _asking(answer: type[Answer]) -> type[Answer]:
    """Returns an answer's class with `checks` as its first field, before anything it says."""
    if issubclass(answer, ChecksAnswer):
        return answer
    room = {"max_tokens": answer.max_tokens + TOKENS_FOR_CODE, "__module__": __name__}
    return type(answer.__name__, (answer, ChecksAnswer), room)


def _requests_in(answer: Answer) -> tuple[CheckRequest, ...]:
    asked = answer.checks[:MOST_AT_ONCE] if isinstance(answer, ChecksAnswer) else ()
    return tuple(CheckRequest.model_validate(each.model_dump()) for each in asked)


def _is_put_off(answer: Answer) -> bool:
    """Whether it waits for checks, though none that it asked for could be understood."""
    return any(isinstance(value, str) and words(value) == PUT_OFF for _, value in answer)

"""Who answers a task: a model, or templates when no model is configured."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic, Protocol

from council_core.debate.prompting.selection import Selection
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.prompting.task import Task, fit, room_in
from council_core.domain.failures import Cause
from council_core.domain.usage import Usage
from council_core.ports.models import ModelFailed
from council_core.services.engine import Engine
from council_core.services.model_calls.caller import Call
from council_core.services.model_calls.meter import Budget
from council_core.services.model_calls.output_schema import A

SHRINKS = 3
"""How many times a prompt that proves too long is made smaller and asked again."""
SHRINK_TO = 0.7

OnProse = Callable[[str], None] | None


@dataclass(frozen=True)
class Response(Generic[A]):
    answer: A
    text: str = ""
    model: str | None = None
    usage: Usage = field(default_factory=Usage)
    shown: Selection = field(default_factory=lambda: Selection(""))
    """The sources that the speaker saw."""


class Speaker(Protocol):
    async def answer(self, task: Task[A], on_prose: OnProse = None) -> Response[A]:
        """Answers a task. `on_prose` gets its streamed field so far, each time that it grows.

        Raises:
            ModelFailed: No usable answer could be had.
        """
        ...


class TemplateSpeaker:
    async def answer(self, task: Task[A], on_prose: OnProse = None) -> Response[A]:
        return Response(task.template())


@dataclass(frozen=True)
class ModelSpeaker:
    model: str
    engine: Engine
    sources: PromptSources
    budget: Budget

    async def answer(self, task: Task[A], on_prose: OnProse = None) -> Response[A]:
        models, shrinks = self.engine.models, SHRINKS
        await models.ready(self.model)
        room = room_in(models.profile(self.model))
        while True:
            asked = fit(task, self.sources, models.profile(self.model), room)
            # A prompt that is over its room is already as small as it can be made.
            last_try = not shrinks or asked.tokens > room
            call = Call(self.budget, self.model, asked.messages, asked.form, on_prose, last_try)
            try:
                got = await self.engine.model_caller.ask(call)
            except ModelFailed as failure:
                if failure.cause is not Cause.TOO_LONG or last_try:
                    raise
                # The failure may have taught the adapter the real window.
                room = min(room_in(models.profile(self.model)), int(asked.tokens * SHRINK_TO))
                shrinks -= 1
            else:
                fields = task.form.answer.model_fields
                answer = got.answer.model_copy(
                    update={n: fields[n].default for n in task.form.omit}
                )
                return Response(answer, got.text, got.model, got.usage, asked.selection)


@dataclass
class Speakers:
    """Makes speakers that are shown the same sources, and paid for from one budget."""

    engine: Engine
    sources: PromptSources
    budget: Budget

    def on(self, model: str | None) -> Speaker:
        if model is None:
            return TemplateSpeaker()
        return ModelSpeaker(model, self.engine, self.sources, self.budget)

    async def show_latest_checks(self) -> None:
        """Gives the speakers that are made from now on the checks that the log has gained."""
        now = await self.engine.journal.load(self.sources.debate.id)
        debate = replace(self.sources.debate, checks=now.checks, checks_made=now.checks_made)
        self.sources = replace(self.sources, debate=debate)

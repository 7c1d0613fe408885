"""What a stage is handed: the debate as it stood, and a fenced way to add to it."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass

from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.sources import PromptSources
from council_core.domain.debate.events import Event
from council_core.domain.debate.state import Debate
from council_core.ports.log import Fence, Superseded
from council_core.services.engine import Engine
from council_core.services.model_calls.caller import Call
from council_core.services.model_calls.meter import Budget
from council_core.services.model_calls.output_schema import A, Form
from council_core.services.signals import Draft

THREAD_PATIENCE = 60
"""Seconds that a debate waits for its thread to catch up, before it goes on regardless."""


@dataclass(frozen=True)
class StageContext:
    engine: Engine
    debate: Debate
    fence: Fence

    async def append(self, *events: Event) -> int:
        """Returns the last one's `seq`. Raises Superseded if the debate was interrupted."""
        return (await self.engine.journal.append(self.debate.id, events, self.fence)).seq

    async def reread(self) -> Debate:
        """Raises Superseded if the debate was interrupted, as its round may then be gone."""
        debate = await self.engine.journal.load(self.debate.id)
        if debate.epoch != self.fence.epoch:
            raise Superseded
        return debate

    async def budget(self) -> Budget:
        return await self.engine.meter.budget(self.debate.payer)

    async def moderate(
        self, dossier: PromptSources, budget: Budget, task: str, form: Form[A]
    ) -> A | None:
        """The moderator's answer, or None when it has no model. Raises ModelFailed."""
        if (model := self.debate.opened.moderator_model) is None:
            return None
        messages = dossier.select(self.engine.models.profile(model), task).messages(task)
        return (await self.engine.caller.ask(Call(budget, model, messages, form))).answer

    def drafting(self, speaker: str, masks: Anonymizer) -> Callable[[str], None] | None:
        """Where a speaker's text goes as it is written, if anyone can be watching."""
        if not (self.debate.opened.streamed and self._may_be_watched()):
            return None
        number, last = self.debate.round.number, ""

        def show(text: str) -> None:
            nonlocal last
            if (revealed := masks.reveal_draft(text)) != last:
                last = revealed
                draft = Draft(speaker, self.fence.epoch, number, revealed)
                self.engine.signals.send(self.debate.id, draft)

        return show

    def _may_be_watched(self) -> bool:
        debate = self.debate
        # A sitting's first calls go out before whoever asked for it has had time to connect.
        just_begun = sum(each.opened > debate.sitting.since for each in debate.attempts) == 1
        return just_begun or self.engine.signals.drafts_are_wanted(debate.id)

    async def until_shown(self, seq: int) -> None:
        """Wait until people can read this far, so that we never run ahead of the thread."""
        if not self.debate.opened.place.surface.is_chat:
            return
        engine, debate_id = self.engine, self.debate.id
        with engine.signals.watch(debate_id) as watch, contextlib.suppress(TimeoutError):
            watch.advance((await engine.storage.log.heads([debate_id])).get(debate_id))
            async with engine.clock.timeout(THREAD_PATIENCE):
                while watch.head.shown < seq:
                    await watch.changed()

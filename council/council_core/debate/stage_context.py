"""What a stage is handed: the debate as it stood, and a fenced way to add to it."""

import contextlib
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from council_core.debate.erased_meanwhile import erased_meanwhile
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.speakers import OnProse, Speakers
from council_core.domain.councils.track_record import TrackRecord
from council_core.domain.debate.events import (
    BallotOpened,
    BriefWritten,
    Event,
    ReviewOpened,
    RoundOpened,
)
from council_core.domain.debate.evidence import FILE_PATIENCE
from council_core.domain.debate.state import Debate
from council_core.domain.erasure.quotes import Redactor
from council_core.domain.erasure.texts import identifiers_in
from council_core.ports.log import Fence, Superseded
from council_core.services.engine import Engine
from council_core.services.model_calls.meter import Budget
from council_core.services.signals import SYNTHESIZER, Draft
from council_core.services.track_records import load_record

THREAD_PATIENCE = 60
"""Seconds that a debate waits for its thread to catch up, before it goes on regardless."""

_MOVES_ON = ReviewOpened | RoundOpened | BallotOpened | BriefWritten
"""After these it is too late to restart a round, so they wait even where nobody is reading."""


@dataclass(frozen=True)
class StageContext:
    engine: Engine
    debate: Debate
    fence: Fence
    may_show_drafts: Callable[[], bool] = lambda: True
    shown: list[PromptSources] = field(default_factory=list)
    """What the stage has put in its prompts."""

    async def append(self, *events: Event) -> int:
        """Stores events once no reply is being sorted, and returns the last one's `seq`.

        Raises:
            Superseded: The debate was interrupted.
        """
        if self.debate.opened.pace is not None or isinstance(events[-1], _MOVES_ON):
            await self.until_sorted()
        engine, debate = self.engine, self.debate
        events, erased = await self._without_erased(events)
        if erased.marks:
            await engine.eraser.forget_quotes(debate, erased)
        head = await engine.journal.append(debate.id, events, self.fence)
        # An erasure does not raise the epoch, so one may have landed since that look.
        clean, erased = await self._without_erased(events)
        if clean != events:
            await engine.eraser.erase_quotes(debate.id, erased)
        return head.seq

    async def _without_erased(
        self, events: tuple[Event, ...]
    ) -> tuple[tuple[Event, ...], Redactor]:
        """Returns events without quotes of what was erased during the stage, and the redactor."""
        erased = await erased_meanwhile(self.engine, self.debate, self.shown)
        if erased.marks:
            events = erased.redact(events, identifiers_in((self.debate.entries, events)))
        return events, erased

    async def reread(self) -> Debate:
        """Raises Superseded if the debate was interrupted, as its round may then be gone."""
        debate = await self.engine.journal.load(self.debate.id)
        if debate.epoch != self.fence.epoch:
            raise Superseded
        return debate

    async def speakers(self) -> Speakers:
        sources = await PromptSources.gather(self.engine, self.debate)
        self.shown.append(sources)
        return Speakers(self.engine, sources, await self.budget())

    async def budget(self) -> Budget:
        """Returns who pays for whatever this stage spends, and their caps."""
        return await self.engine.meter.budget_for_step(self.debate)

    async def record(self) -> TrackRecord | None:
        """Returns the track record that weighs this debate's ballots. Templates have none."""
        workspace = self.debate.opened.place.workspace
        return (
            None if self.debate.demonstration else await load_record(self.engine.storage, workspace)
        )

    def drafting(self, speaker: str, model: str | None, anonymizer: Anonymizer) -> OnProse:
        """Returns where a speaker's text goes as it is written, or None if nobody would see it."""
        if not (model and self.debate.opened.streamed and self._is_seen_writing(speaker, model)):
            return None
        number, last = self.debate.latest_round.number, ""

        def show(text: str) -> None:
            nonlocal last
            if self.may_show_drafts() and (revealed := anonymizer.reveal_draft(text)) != last:
                last = revealed
                draft = Draft(speaker, self.fence.epoch, number, revealed)
                self.engine.signals.send(self.debate.id, draft)

        return show

    def _is_seen_writing(self, speaker: str, model: str) -> bool:
        debate, signals = self.debate, self.engine.signals
        surface = debate.opened.place.surface
        if not surface.is_chat:
            # A sitting's first calls go out before whoever asked for it has had time to connect.
            just_begun = sum(each.opened > debate.sitting.since for each in debate.attempts) == 1
            return (just_begun and not signals.is_busy) or signals.drafts_are_wanted(debate.id)
        if signals.is_followed(debate.id):
            return True
        # A thread shows only the first to speak writing: the rest have finished by their turns.
        # But a self-hosted server streams anyway, and may take its calls in any order.
        first = (
            m for m in debate.latest_round.thinking if debate.latest_round.examiner_of(m) is None
        )
        has_floor = speaker in (SYNTHESIZER, next(first, None))
        return surface.shows_drafts and (has_floor or self.engine.models.profile(model).self_hosted)

    async def until_sorted(self) -> None:
        """Waits while a reply is being sorted, since it may prove to be evidence."""
        clock = self.engine.clock
        with self.engine.signals.watch(self.debate.id) as watch:
            while (seconds := _silent_until(await self.reread()) - clock.now()) > 0:
                with contextlib.suppress(TimeoutError):
                    async with clock.timeout(seconds):
                        await watch.changed()

    async def until_shown(self, seq: int) -> None:
        """Waits until people can read this far, so that we never run ahead of the thread."""
        if not self.debate.opened.place.surface.is_chat:
            return
        engine, debate_id = self.engine, self.debate.id
        with engine.signals.watch(debate_id) as watch, contextlib.suppress(TimeoutError):
            watch.advance((await engine.storage.log.heads([debate_id])).get(debate_id))
            async with engine.clock.timeout(THREAD_PATIENCE):
                while watch.head.shown < seq:
                    await watch.changed()


def _silent_until(debate: Debate) -> float:
    """Returns the latest that a debate waits for a reply's sorting, or for a file to be read."""
    reading = (piece.changed_at + FILE_PATIENCE for piece in debate.being_read)
    return max([debate.replies.silent_until, *reading])


Stage = Callable[[StageContext], Coroutine[Any, Any, None]]
"""One step of a format. The driver runs one at a time, and may cancel it at any instant."""

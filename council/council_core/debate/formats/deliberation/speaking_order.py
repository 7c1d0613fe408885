"""Members think at once, but speak one at a time."""

import contextlib

from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.services.signals import Watch

LEAST_PATIENCE = 10
"""Seconds that a member may keep the floor, unfinished, while a finished turn waits."""


async def give_the_floor(run: StageContext, pace: float) -> None:
    """Until everyone has been heard, or is absent."""
    with run.engine.signals.watch(run.debate.id, drafts=True) as watch:
        floor = _Floor(run, watch, await run.reread())
        while speaker := await floor.next_speaker():
            await run.append(ev.FloorGiven(member=speaker))
            await floor.hear_out(speaker, patience=max(LEAST_PATIENCE, 4 * pace))
            await run.until_shown(floor.debate.seq)
            if floor.debate.round.unheard:
                await run.engine.clock.sleep(pace)


class _Floor:
    def __init__(self, run: StageContext, watch: Watch, debate: Debate) -> None:
        self._run = run
        self._watch = watch
        self.debate = debate

    async def next_speaker(self) -> str | None:
        """A finished turn if there is one, else the first member that has begun to write."""
        await self._catch_up()
        while self.debate.round.unheard:
            if ready := self._may_speak([*self.debate.round.turns, *self._writing()]):
                return ready[0]
            await self._changed()
        return None

    async def hear_out(self, speaker: str, patience: float) -> None:
        await self._catch_up()
        with contextlib.suppress(TimeoutError):
            async with self._run.engine.clock.timeout(patience):
                while speaker in self.debate.round.thinking:
                    await self._changed()
        while speaker in self.debate.round.thinking:
            if self._may_speak(list(self.debate.round.turns)):
                return
            await self._changed()

    def _may_speak(self, members: list[str]) -> list[str]:
        current = self.debate.round
        waiting = current.unheard
        return [m for m in members if m in waiting and current.examiner_of(m) not in waiting]

    def _writing(self) -> list[str]:
        if not self.debate.opened.place.surface.shows_drafts:
            return []
        signals = self._run.engine.signals
        return list(signals.drafts(self.debate.id, self._run.fence.epoch, self.debate.round.number))

    async def _changed(self) -> None:
        await self._watch.changed()
        await self._catch_up()

    async def _catch_up(self) -> None:
        if self._watch.head.seq > self.debate.seq:
            self.debate = await self._run.reread()

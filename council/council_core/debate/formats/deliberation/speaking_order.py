"""Members think at once, but speak one at a time."""

import contextlib

from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.services.signals import Watch

LEAST_PATIENCE = 10
"""Seconds that a member may keep the floor, unfinished, while a finished turn waits."""


async def give_the_floor(ctx: StageContext, pace: float) -> None:
    """Gives members the floor in turn, until each has been heard or is absent."""
    with ctx.engine.signals.watch(ctx.debate.id, drafts=True) as watch:
        floor = _Floor(ctx, watch, await ctx.reread())
        while speaker := await floor.next_speaker():
            await ctx.append(ev.FloorGiven(member=speaker))
            await floor.hear_out(speaker, patience=max(LEAST_PATIENCE, 4 * pace))
            await ctx.until_shown(floor.debate.seq)
            if floor.debate.latest_round.unheard:
                await ctx.engine.clock.sleep(pace)


class _Floor:
    def __init__(self, ctx: StageContext, watch: Watch, debate: Debate) -> None:
        self._ctx = ctx
        self._watch = watch
        self.debate = debate

    async def next_speaker(self) -> str | None:
        """Returns a member that has finished, or else the first that has begun to write."""
        await self._catch_up()
        while self.debate.latest_round.unheard:
            if ready := self._may_speak([*self.debate.latest_round.turns, *self._writing()]):
                return ready[0]
            await self._changed()
        return None

    async def hear_out(self, speaker: str, patience: float) -> None:
        await self._catch_up()
        with contextlib.suppress(TimeoutError):
            async with self._ctx.engine.clock.timeout(patience):
                while speaker in self.debate.latest_round.thinking:
                    await self._changed()
        while speaker in self.debate.latest_round.thinking:
            if self._may_speak(list(self.debate.latest_round.turns)):
                return
            await self._changed()

    def _may_speak(self, members: list[str]) -> list[str]:
        current = self.debate.latest_round
        waiting = current.unheard
        return [m for m in members if m in waiting and current.examiner_of(m) not in waiting]

    def _writing(self) -> list[str]:
        if not self.debate.opened.place.surface.shows_drafts:
            return []
        signals = self._ctx.engine.signals
        return list(
            signals.drafts(self.debate.id, self._ctx.fence.epoch, self.debate.latest_round.number)
        )

    async def _changed(self) -> None:
        await self._watch.changed()
        await self._catch_up()

    async def _catch_up(self) -> None:
        if self._watch.head.seq > self.debate.seq:
            self.debate = await self._ctx.reread()

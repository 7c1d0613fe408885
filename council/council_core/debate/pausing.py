"""The stage of a debate that someone has paused in the middle of a step."""

from contextlib import suppress

from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev

LONGEST_PAUSE = 30 * 60


async def wait_out_pause(ctx: StageContext) -> None:
    """Returns when evidence or a person ends the pause, or else ends it after half an hour."""
    clock = ctx.engine.clock
    with ctx.engine.signals.watch(ctx.debate.id) as watch:
        while pause := (await ctx.reread()).sitting.pause:
            if (seconds := pause.at + LONGEST_PAUSE - clock.now()) <= 0:
                await ctx.append(ev.Continued())
                return
            with suppress(TimeoutError):
                async with clock.timeout(seconds):
                    await watch.changed()

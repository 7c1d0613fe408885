"""Keeping a round open for evidence. Its review and the ballot run while people read it."""

from contextlib import suppress
from dataclasses import replace

from council_core.background import together
from council_core.debate.checking import run_asked_checks
from council_core.debate.formats.deliberation.closing import why_no_more_rounds
from council_core.debate.formats.deliberation.stages import ballot, review
from council_core.debate.pausing import LONGEST_PAUSE
from council_core.debate.stage_context import Stage, StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.user_actions import is_out_of_restarts

HOLD_IN_PACES = 5


async def hold(ctx: StageContext) -> None:
    is_read = ctx.debate.opened.pace and not ctx.debate.latest_round.paused_at
    await together([_close_in_time(ctx), *([_work_ahead(ctx)] if is_read else [])])


async def _close_in_time(ctx: StageContext) -> None:
    """Closes the round when its time is up, unless a person has closed it first."""
    clock, until = ctx.engine.clock, _held_until(ctx.debate)
    with ctx.engine.signals.watch(ctx.debate.id) as watch:
        while not (await ctx.reread()).latest_round.closed:
            if (seconds := until - clock.now()) <= 0:
                await ctx.append(ev.RoundClosed())
                return
            with suppress(TimeoutError):
                async with clock.timeout(seconds):
                    await watch.changed()


def _held_until(debate: Debate) -> float:
    """Returns when the round closes, which is soon if evidence is waiting for that."""
    current = debate.latest_round
    if current.paused_at:
        return current.paused_at + LONGEST_PAUSE
    paces = 1 if debate.pending and is_out_of_restarts(debate, current) else HOLD_IN_PACES
    return (current.held_at or 0) + paces * (debate.opened.pace or 0)


async def _work_ahead(ctx: StageContext) -> None:
    while stage := _stage_ahead(debate := await ctx.reread()):
        await stage(replace(ctx, debate=debate))


def _stage_ahead(debate: Debate) -> Stage | None:
    """Returns what can be done before the round closes. Evidence would roll it all back."""
    current, poll = debate.latest_round, debate.sitting.poll
    would_not_restart = debate.sitting.cut_short or is_out_of_restarts(debate, current)
    if current.closed or debate.pending or would_not_restart:
        return None
    if debate.checks_asked:
        return run_asked_checks
    if current.review is None:
        return review.review
    if poll is None:
        return ballot.open_ballot if why_no_more_rounds(debate, current.review) else None
    return ballot.vote if poll.thinking else None

"""Opening, holding and restarting rounds. No model is called here."""

from council_core.debate.formats.deliberation.sides import assign_sides
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate

HOLD_IN_PACES = 5
LONGEST_PAUSE = 30 * 60
QUIET = 1.5
"""Seconds without more evidence after which a withdrawn round runs again."""
LONGEST_BURST = 6


async def open_round(ctx: StageContext) -> None:
    await ctx.append(_next_round(ctx.debate))


async def hold(ctx: StageContext) -> None:
    current, clock = ctx.debate.latest_round, ctx.engine.clock
    if current.paused_at:
        until = current.paused_at + LONGEST_PAUSE
    else:
        until = (current.held_at or 0) + HOLD_IN_PACES * (ctx.debate.opened.pace or 0)
    await clock.sleep(until - clock.now())
    await ctx.append(ev.RoundClosed())


async def restart(ctx: StageContext) -> None:
    """Opens the round again once a burst of replies has ended, so that they cause one restart."""
    clock, debate = ctx.engine.clock, ctx.debate
    withdrawn_at = debate.attempts[-1].withdrawn_at or 0
    while True:
        latest = max([withdrawn_at, *(piece.changed_at for piece in debate.pending)])
        wait = min(latest + QUIET, withdrawn_at + LONGEST_BURST) - clock.now()
        if wait <= 0:
            break
        await clock.sleep(wait)
        debate = await ctx.reread()
    await ctx.append(_next_round(ctx.debate))


def _next_round(debate: Debate) -> ev.RoundOpened:
    number = len(debate.rounds) + 1
    if debate.review is None:
        return ev.RoundOpened(round=number)
    seats = [debate.seat(member) for member in debate.present]
    confidence = {member: turn.confidence for member, turn in debate.latest_turns.items()}
    criteria = debate.context.criteria if debate.context else ()
    sides = assign_sides(seats, debate.review, confidence, criteria)
    return ev.RoundOpened(round=number, assignments=sides)

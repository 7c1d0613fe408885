"""A round's turns, all thought of at once."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from council_core.background import together
from council_core.debate.absences import absence, too_few
from council_core.debate.formats.deliberation.estimate import revise_estimate
from council_core.debate.formats.deliberation.speaking_order import give_the_floor
from council_core.debate.formats.deliberation.stages.framing import frame
from council_core.debate.formats.deliberation.stages.waiting import may_ask
from council_core.debate.formats.deliberation.turns import take_turn
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed

FRAMING_PATIENCE = 10
"""Seconds that a finished opening is kept back, in case the framing asks questions or checks."""


async def speak(ctx: StageContext) -> None:
    debate, current = ctx.debate, ctx.debate.latest_round
    speakers = await ctx.speakers()
    # Before the calls begin, or what is reserved for them would count as spent.
    await revise_estimate(ctx, speakers)
    turns = dict(current.turns)
    finished = {member: asyncio.Event() for member in current.thinking}
    shown = asyncio.Event()
    if not (may_ask(debate) or await _framing_may_check(ctx)):
        shown.set()
    ctx = replace(ctx, may_show_drafts=shown.is_set)

    async def frame_and_show() -> None:
        if await frame(ctx, speakers, shown.is_set):
            shown.set()

    async def until_framed() -> None:
        with suppress(TimeoutError):
            async with ctx.engine.clock.timeout(FRAMING_PATIENCE):
                await shown.wait()
        shown.set()

    async def think(member: str) -> None:
        examiner = current.examiner_of(member) or ""
        if examiner in finished:
            await finished[examiner].wait()
        try:
            turn = await take_turn(ctx, speakers, debate.seat(member), turns.get(examiner))
        except ModelFailed as failure:
            await until_framed()
            await ctx.append(absence(member, failure))
        else:
            await until_framed()
            await ctx.append(ev.TurnTaken(turn=turn))
            turns[member] = turn
        finished[member].set()

    work = [think(member) for member in current.thinking]
    if debate.context is None:
        # A server that takes one call at a time should get first the one that others wait for.
        work.insert(len(work) if shown.is_set() else 0, frame_and_show())
    if debate.opened.pace is not None:
        work.append(give_the_floor(ctx, debate.opened.pace))
    await together(work)
    await _close(ctx, await ctx.reread())


async def _framing_may_check(ctx: StageContext) -> bool:
    """Whether the framing is still to come, and has a file or the web to check against."""
    debate = ctx.debate
    if debate.context or not debate.opened.may_check:
        return False
    has_files = any(piece.attachments for piece in debate.admitted)
    return has_files or await ctx.engine.checks.may_search(debate)


async def _close(ctx: StageContext, debate: Debate) -> None:
    current = debate.latest_round
    unpaid = next((a for a in current.absent.values() if a.cause is Cause.OVER_BUDGET), None)
    resting = set(debate.present) - set(current.speakers)
    if unpaid and len(debate.latest_turns) >= debate.quorum:
        await ctx.append(ev.CutShort(reason=unpaid.reason), ev.RoundClosed())
    elif (remaining := len(current.turns) + len(resting)) < debate.quorum:
        await ctx.append(too_few(debate, remaining, current.absent.values()))
    elif debate.opened.pace is None:
        await ctx.append(ev.RoundClosed())
    else:
        await ctx.until_shown(debate.seq)
        await ctx.append(ev.RoundHeld())

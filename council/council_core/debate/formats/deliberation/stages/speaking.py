"""A round's turns, all thought of at once."""

import asyncio

from council_core.background import together
from council_core.debate.absences import absence, too_few
from council_core.debate.formats.deliberation.speaking_order import give_the_floor
from council_core.debate.formats.deliberation.stages.framing import frame
from council_core.debate.formats.deliberation.turns import take_turn
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed


async def speak(run: StageContext) -> None:
    debate, current = run.debate, run.debate.round
    speakers = await run.speakers()
    turns = dict(current.turns)
    finished = {member: asyncio.Event() for member in current.thinking}

    async def think(member: str) -> None:
        examiner = current.examiner_of(member) or ""
        if examiner in finished:
            await finished[examiner].wait()
        try:
            turn = await take_turn(run, speakers, debate.seat(member), turns.get(examiner))
        except ModelFailed as failure:
            await run.append(absence(member, failure))
        else:
            await run.append(ev.TurnTaken(turn=turn))
            turns[member] = turn
        finished[member].set()

    work = [think(member) for member in current.thinking]
    if debate.context is None:
        work.append(frame(run, speakers))
    if debate.opened.pace is not None:
        work.append(give_the_floor(run, debate.opened.pace))
    await together(work)
    await _close(run, await run.reread())


async def _close(run: StageContext, debate: Debate) -> None:
    current = debate.round
    unpaid = next((a for a in current.absent.values() if a.cause is Cause.OVER_BUDGET), None)
    if unpaid and len(debate.latest_turns) >= debate.quorum:
        await run.append(ev.CutShort(reason=unpaid.reason), ev.RoundClosed())
    elif len(current.turns) < debate.quorum:
        await run.append(too_few(debate, len(current.turns), current.absent.values()))
    elif debate.opened.pace is None:
        await run.append(ev.RoundClosed())
    else:
        await run.until_shown(debate.seq)
        await run.append(ev.RoundHeld())

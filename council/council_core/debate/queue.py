"""Waiting for a place among the debates that a workspace may run at once."""

from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev

QUEUE_POLL = 0.5


async def wait_in_queue(ctx: StageContext) -> None:
    engine = ctx.engine
    limit, told = engine.rules.max_debates, ctx.debate.sitting.queued_behind is not None
    while await _ahead_of(ctx) >= limit:
        if not told:
            await ctx.append(ev.Queued(limit=limit))
            told = True
        await engine.clock.sleep(QUEUE_POLL)
    await ctx.append(ev.Started())


async def _ahead_of(ctx: StageContext) -> int:
    # Before time zero no lease has expired, so a debate that is between workers still counts.
    as_of = -1 if ctx.engine.rules.always_revived else ctx.engine.clock.now()
    return await ctx.engine.storage.log.ahead_of(ctx.debate.id, as_of)

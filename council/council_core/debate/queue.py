"""Waiting for a place among the debates that a workspace may run at once."""

from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev


async def wait_in_queue(ctx: StageContext) -> None:
    """Starts the debate when fewer than the limit are ahead of it, and says so if it must wait."""
    engine, debate = ctx.engine, ctx.debate
    if not await engine.queue.has_place(debate.id):
        if debate.sitting.queued_behind is None:
            await ctx.append(ev.Queued(limit=engine.rules.max_debates))
        await engine.queue.until_placed(debate.id)
    await ctx.append(ev.Started())

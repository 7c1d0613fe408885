"""Waiting for a place among the debates that a workspace may run at once."""

from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev

QUEUE_POLL = 0.5


async def wait_in_queue(run: StageContext) -> None:
    engine = run.engine
    limit, told = engine.rules.max_debates, run.debate.sitting.queued_behind is not None
    while await _ahead_of(run) >= limit:
        if not told:
            await run.append(ev.Queued(limit=limit))
            told = True
        await engine.clock.sleep(QUEUE_POLL)
    await run.append(ev.Started())


async def _ahead_of(run: StageContext) -> int:
    # Before time zero no lease has expired, so a debate that is between workers still counts.
    as_of = -1 if run.engine.rules.always_revived else run.engine.clock.now()
    return await run.engine.storage.log.ahead_of(run.debate.id, as_of)

"""The one loop that runs a debate. It is safe to kill at any instant and run again."""

import asyncio
import contextlib
import logging
from collections.abc import Coroutine
from typing import Any

from council_core.debate.formats.registry import next_stage
from council_core.debate.stage_context import Stage, StageContext
from council_core.domain.debate import events as ev
from council_core.language import speaking
from council_core.ports.log import DebateNotFound, Fence, Superseded
from council_core.ports.stores import StorageUnavailable
from council_core.reasons import Reason
from council_core.services.engine import Engine
from council_core.services.journal import LEASE
from council_core.services.signals import Watch
from council_core.text import new_id

logger = logging.getLogger(__name__)

STORAGE_PATIENCE = 30
"""The longest wait, in seconds, between tries while storage is unavailable."""


async def drive(engine: Engine, debate_id: str) -> None:
    """Runs a debate until it ends or parks. Returns early if another process has or takes it."""
    driver = _Driver(engine, debate_id)
    try:
        if await driver.claim():
            await _first_of(driver.run(), driver.keep_lease())
    except DebateNotFound:
        logger.info("debate was erased", extra={"debate": debate_id})
    finally:
        engine.queue.place_left()
        with contextlib.suppress(StorageUnavailable):
            await engine.storage.log.release(debate_id, driver.owner)


class _Driver:
    def __init__(self, engine: Engine, debate_id: str) -> None:
        self.engine = engine
        self.id = debate_id
        self.owner = new_id()

    async def claim(self) -> bool:
        now = self.engine.clock.now()
        return await self.engine.storage.log.claim(self.id, self.owner, now=now, until=now + LEASE)

    async def keep_lease(self) -> None:
        """Keeps the lease renewed, and returns when another process has taken the debate."""
        while True:
            await self.engine.leases.keep(self.owner)
            with contextlib.suppress(StorageUnavailable):
                if await self._lost_to_another():
                    return

    async def _lost_to_another(self) -> bool:
        """Renews the lease if it can."""
        # An ended debate cannot be claimed either, and may be reopened before we look. So only a
        # claim that fails between two looks at the same epoch proves that there is a rival.
        epoch = None
        while not await self.claim():
            if not (debate := await self.engine.journal.load(self.id)).running:
                break
            if debate.epoch == epoch:
                logger.warning("another process has taken the debate", extra={"debate": self.id})
                return True
            epoch = debate.epoch
        return False

    async def run(self) -> None:
        engine, setbacks = self.engine, 0
        with (
            engine.signals.watch(self.id) as watch,
            engine.observer.driving(await engine.journal.load(self.id)),
        ):
            while True:
                try:
                    if not await self._take_step(watch):
                        return
                    setbacks = 0
                except StorageUnavailable as error:
                    # Backing off matters: a step that cannot be stored may have been paid for.
                    logger.warning("debate is waiting: %s", error, extra={"debate": self.id})
                    await engine.clock.sleep(min(2**setbacks / 2, STORAGE_PATIENCE))
                    setbacks = min(setbacks + 1, 10)

    async def _take_step(self, watch: Watch) -> bool:
        """Whether there is more for this driver to do."""
        # Always reread: an append that was cancelled may have committed.
        debate = await self.engine.journal.load(self.id)
        self.engine.observer.stepping(debate)
        if not debate.running or (debate.parked_until or 0) > self.engine.clock.now():
            return False
        ctx = StageContext(self.engine, debate, Fence(self.owner, debate.epoch))
        try:
            await _first_of(_run_stage(next_stage(debate), ctx), _interrupted(watch, debate.epoch))
        except Superseded:
            return not await self._lost_to_another()
        return True


async def _run_stage(stage: Stage, ctx: StageContext) -> None:
    try:
        with speaking(ctx.debate.language):
            await stage(ctx)
    except (Superseded, StorageUnavailable, DebateNotFound):
        raise
    except Exception:
        logger.exception("step failed", extra={"debate": ctx.debate.id, "step": stage.__name__})
        await ctx.append(ev.Failed(reason=Reason.of("OWN_FAULT", debate=ctx.debate.id)))


async def _interrupted(watch: Watch, epoch: int) -> None:
    while watch.head.epoch <= epoch and not watch.erased:
        await watch.changed()


async def _first_of(*work: Coroutine[Any, Any, None]) -> None:
    """Runs all until one ends, then cancels the rest and waits until they have cleaned up."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        endings = await asyncio.gather(*tasks, return_exceptions=True)
    for ending in endings:
        if isinstance(ending, Exception):
            raise ending

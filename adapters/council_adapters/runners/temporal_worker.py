"""Taking debates from Temporal, and driving them in this process."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from temporalio import activity
from temporalio.client import Client
from temporalio.exceptions import ApplicationError
from temporalio.worker import PollerBehaviorSimpleMaximum, Worker

from council_adapters.runners.local import LocalRunner
from council_adapters.runners.temporal import PATIENCE, TemporalRunner, TemporalUnavailable
from council_adapters.runners.temporal_workflow import ACTIVITY, DebateWorkflow
from council_core.ports.log import RunningDebates
from council_core.ports.stores import StorageUnavailable

logger = logging.getLogger(__name__)

HEARTBEAT = 1.5
CLAIM_AGAIN = 0.5
"""Seconds between tries for a debate whose lease another process still holds."""
SLOTS = 10_000
"""No real limit. A queued debate holds a slot, so with few of them one server's queue could
shut out the very debates that it is waiting for."""


async def work(debates: RunningDebates, local: LocalRunner, temporal: TemporalRunner) -> None:
    """Drives the debates that Temporal offers. When cancelled, it hands them back."""
    worker = Worker(
        await _when_reachable(temporal),
        task_queue=temporal.queue,
        workflows=[DebateWorkflow],
        activities=[_Activity(debates, local).drive],
        max_concurrent_activities=SLOTS,
        max_heartbeat_throttle_interval=timedelta(seconds=HEARTBEAT),
        # A cached workflow's next task would wait for this worker, even if it had died.
        max_cached_workflows=0,
        # A frozen worker's open polls swallow one offer each, and every one delays a takeover.
        activity_task_poller_behavior=PollerBehaviorSimpleMaximum(1),
        workflow_task_poller_behavior=PollerBehaviorSimpleMaximum(1),
    )
    running = asyncio.create_task(worker.run())
    logger.info("worker is taking debates", extra={"queue": temporal.queue})
    try:
        await asyncio.shield(running)
    finally:
        # Temporal may be down, so the leases are given back without waiting for it.
        leaving = asyncio.create_task(worker.shutdown())
        await local.close()
        await asyncio.wait([leaving], timeout=PATIENCE)


async def _when_reachable(temporal: TemporalRunner) -> Client:
    while True:
        with suppress(TemporalUnavailable):
            await temporal.workers()  # A new server takes connections before it has a namespace.
            async with temporal.reaching() as client:
                return client
        await asyncio.sleep(1)


class _Activity:
    def __init__(self, debates: RunningDebates, local: LocalRunner) -> None:
        self._debates = debates
        self._local = local

    @activity.defn(name=ACTIVITY)
    async def drive(self, debate: str) -> None:
        """Drives a debate until it ends or parks, even if Temporal gives up on this attempt.

        Only the lease decides who drives, so an outage of Temporal interrupts no turn.
        """
        try:
            async with _heartbeating():
                await self._local.run(debate)
                while await self._may_be_active(debate):
                    await asyncio.sleep(CLAIM_AGAIN)
                    await self._local.run(debate)
        except Exception as error:
            logger.exception("driving failed", extra={"debate": debate})
            # Temporal keeps a failure's message, which could quote the debate.
            raise ApplicationError(
                type(error).__name__, next_retry_delay=timedelta(seconds=PATIENCE)
            ) from None

    async def _may_be_active(self, debate: str) -> bool:
        try:
            return await self._debates.is_active(debate)
        except StorageUnavailable:
            return True


@asynccontextmanager
async def _heartbeating() -> AsyncIterator[None]:
    async def beat() -> None:
        while True:
            activity.heartbeat()
            await asyncio.sleep(HEARTBEAT)

    beating = asyncio.create_task(beat())
    try:
        yield
    finally:
        beating.cancel()

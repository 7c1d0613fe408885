"""Handing debates to workers, through Temporal.

The log alone says which debates must run. A request that is lost, because Temporal is down or a
debate was reopened just as its workflow ended, leaves an expired lease for `revive` to find.
"""

import asyncio
import logging
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta
from functools import cache

from temporalio.api.enums.v1 import TaskQueueType
from temporalio.api.taskqueue.v1 import TaskQueue
from temporalio.api.workflowservice.v1 import DescribeTaskQueueRequest
from temporalio.client import Client
from temporalio.common import WorkflowIDConflictPolicy
from temporalio.runtime import LogForwardingConfig, LoggingConfig, Runtime, TelemetryConfig
from temporalio.service import RPCError

from council_adapters.runners.local import SWEEP
from council_adapters.runners.temporal_workflow import SILENCE, DebateWorkflow
from council_core.background import Background, log_and_continue
from council_core.errors import CouncilError
from council_core.ports.clock import Clock
from council_core.ports.log import RunningDebates
from council_core.ports.stores import Values
from council_core.presentation.messages import explain
from council_core.text import new_id

logger = logging.getLogger(__name__)

PATIENCE = 5
"""Seconds that Temporal has for one answer."""
STRANDED_SWEEPS = 15

_ADDRESS = re.compile(r"(?:[A-Za-z0-9_.-]+|\[[0-9A-Fa-f:.]+\]):([0-9]{1,5})")


class TemporalUnavailable(CouncilError):
    def __init__(self, address: str) -> None:
        super().__init__("TEMPORAL_UNAVAILABLE", address=address)


class TemporalRunner:
    def __init__(self, debates: RunningDebates, clock: Clock, address: str, queue: str) -> None:
        self.address = address
        self.queue = queue
        self._debates = debates
        self._clock = clock
        self._client: Client | None = None
        self._requests = Background()
        self._reachable = True

    @classmethod
    async def open(
        cls, debates: RunningDebates, clock: Clock, values: Values, address: str
    ) -> "TemporalRunner":
        """Checks the address and returns a runner. It does not connect, so Temporal may be down."""
        if not (parts := _ADDRESS.fullmatch(address)) or not 0 < int(parts[1]) < 2**16:
            raise CouncilError("INVALID_SETTING.temporal_address")
        # The database names the queue, so a debate is only offered to workers that can read it.
        queue = await values.put_if_absent("task_queue", f"council-{new_id()}")
        return cls(debates, clock, address, queue)

    async def start(self, debate: str) -> None:
        self._requests.spawn(self._request(debate))

    async def revive(self) -> None:
        """Asks again for every running debate that nobody is driving, until cancelled."""
        sweeps: dict[str, int] = {}
        while True:
            abandoned = []
            with log_and_continue("reviving"):
                abandoned = await self._debates.abandoned(self._clock.now())
            sweeps = {debate: sweeps.get(debate, 0) + 1 for debate in abandoned}
            for debate, count in sweeps.items():
                if not await self._request(debate):
                    break
                if count == STRANDED_SWEEPS:
                    logger.warning(
                        "no worker has taken a debate: run `council worker` on the same database",
                        extra={"debate": debate},
                    )
            await self._clock.sleep(SWEEP)

    async def workers(self) -> set[str]:
        """Returns the workers that Temporal has heard from in the last five minutes."""
        async with self.reaching() as client:
            request = DescribeTaskQueueRequest(
                namespace=client.namespace,
                task_queue=TaskQueue(name=self.queue),
                task_queue_type=TaskQueueType.TASK_QUEUE_TYPE_ACTIVITY,
            )
            described = await client.workflow_service.describe_task_queue(request)
        return {poller.identity for poller in described.pollers}

    async def close(self) -> None:
        """Waits for the requests that are on their way, so that a short command's are sent."""
        await self._requests.drain()

    @asynccontextmanager
    async def reaching(self) -> AsyncIterator[Client]:
        """Yields a client, and turns its failures into TemporalUnavailable.

        It logs only when an outage begins or ends.
        """
        try:
            async with asyncio.timeout(PATIENCE):
                self._client = self._client or await Client.connect(
                    self.address, runtime=_runtime()
                )
                yield self._client
        except (RPCError, RuntimeError, TimeoutError) as error:  # A failed connect: RuntimeError.
            unavailable = TemporalUnavailable(self.address)
            if self._reachable:
                logger.warning(explain(unavailable), extra={"cause": str(error)})
            self._reachable = False
            raise unavailable from error
        if not self._reachable:
            logger.info("Temporal is back")
        self._reachable = True

    async def _request(self, debate: str) -> bool:
        with suppress(TemporalUnavailable):
            async with self.reaching() as client:
                await client.start_workflow(
                    DebateWorkflow.run,
                    debate,
                    id=f"{self.queue}/{debate}",
                    task_queue=self.queue,
                    id_conflict_policy=WorkflowIDConflictPolicy.USE_EXISTING,
                    task_timeout=SILENCE,
                    rpc_timeout=timedelta(seconds=PATIENCE),
                )
            return True
        return False


@cache
def _runtime() -> Runtime:
    """Returns a runtime whose native core logs through ours, where it would print directly."""
    forwarding = LogForwardingConfig(logging.getLogger("temporalio.core"))
    logs = LoggingConfig(LoggingConfig.default.filter, forwarding)
    return Runtime(telemetry=TelemetryConfig(logging=logs))

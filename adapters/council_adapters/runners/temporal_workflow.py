"""What Temporal knows of a debate: its id, and that some worker must be driving it."""

from datetime import timedelta

from temporalio import workflow
from temporalio.common import RetryPolicy

ACTIVITY = "drive"
SILENCE = timedelta(seconds=5)
"""After this long without a heartbeat, a debate is offered to another worker. It is shorter than
the log's lease, so that the next worker is already waiting when the lease runs out."""


@workflow.defn(name="debate", sandboxed=False)
class DebateWorkflow:
    """Retries one activity until the debate ends. Histories outlive upgrades: never change it."""

    @workflow.run
    async def run(self, debate: str) -> None:
        await workflow.execute_activity(
            ACTIVITY,
            debate,
            start_to_close_timeout=timedelta(days=1),
            heartbeat_timeout=SILENCE,
            retry_policy=RetryPolicy(
                initial_interval=timedelta(milliseconds=100), backoff_coefficient=1
            ),
        )

"""A real gateway and two workers: how fast evidence cancels, and a debate changes hands.

Run: eval "$(.ci/services start)" && python -m benchmarks.workers
"""

import asyncio
import signal
import statistics
import sys
import time
import uuid
from dataclasses import dataclass

import aiohttp

from council_bot.cli.serve import READY
from tests.adapters.runners.cluster import MISSING, free_port, has_programs, open_cluster
from tests.standins.models import ModelStandin, Rule

CANCELS = 40
DEBATES = 10
"""Running whenever a worker is lost."""
LOSSES = {"killed": signal.SIGKILL, "frozen": signal.SIGSTOP, "stopped": signal.SIGTERM}
REPEATS = 3


@dataclass
class Stalled:
    """A debate whose members are all halfway through their openings."""

    path: str
    question: str
    hold: Rule


class Bench:
    def __init__(self, cluster, model, http):
        self.cluster, self.model, self.http = cluster, model, http

    async def post(self, path, **body):
        return await (await self.http.post(path, json=body)).json()

    async def seat(self):
        made = await self.post("/api/actions", action="create_council", name="Board", topic="Ship")
        self.council = made["metadata"]["councilId"]
        for role in ("analyst", "critic", "optimist", "pessimist"):
            member = {"name": role.title(), "role": role, "perspective": "releases"}
            await self.post(
                "/api/actions", action="add_member", councilId=self.council, member=member
            )

    async def stall(self):
        question = f"Should we ship {uuid.uuid4().hex}?"
        hold = self.model.on("turn", when=lambda call: question in call.prompt, times=4).hold()
        opened = await self.post(
            "/api/debates", question=question, councilId=self.council, rounds=0
        )
        await self.model.until(lambda: sum(call.started.is_set() for call in hold.calls) == 4)
        return Stalled(f"/api/debates/{opened['debateId']}", question, hold)

    async def finish(self, debate):
        await (await self.http.get(f"{debate.path}/events")).read()
        assert (await (await self.http.get(debate.path)).json())["state"] == "COMPLETE"

    async def cancel(self):
        """From sending evidence to the gateway, to the worker's last model connection closing."""
        debate = await self.stall()
        await asyncio.sleep(0.3)  # Lets the framing finish, which runs beside the openings.
        sent = time.monotonic()
        await self.post(f"{debate.path}/evidence", text="The load test failed.")
        await self.model.until(lambda: all(call.cancelled for call in debate.hold.calls))
        await self.finish(debate)
        return max(call.closed_at for call in debate.hold.calls) - sent

    async def lose_a_worker(self, how):
        """From the signal to the last of that worker's debates resuming, and to its end."""
        await asyncio.to_thread(self.cluster.staff)
        debates = [await self.stall() for _ in range(DEBATES)]
        keys = [debate.hold.calls[0].key for debate in debates]
        key = statistics.mode(keys)
        lost = [debate for debate, its in zip(debates, keys, strict=True) if its == key]
        worker, sent = self.cluster.workers[key], time.monotonic()
        worker.process.send_signal(how)
        await asyncio.gather(*map(self.finish, lost))
        finished = time.monotonic() - sent
        later = [call for call in self.model.calls_for("turn") if call.arrived_at > sent]
        resumed = max(
            next(call.arrived_at for call in later if debate.question in call.prompt) - sent
            for debate in lost
        )
        worker.process.send_signal(signal.SIGCONT)
        if how != signal.SIGSTOP:
            await asyncio.to_thread(worker.process.wait)
        for debate in debates:
            debate.hold.release()
            await self.finish(debate)
        return resumed, finished


def report(name, times, scale, unit):
    median, worst = statistics.median(times) * scale, max(times) * scale
    print(f"{name:34} median {median:5.1f} {unit}, worst of {len(times)} {worst:5.1f} {unit}")


async def measure(cluster):
    port = free_port()
    gateway = cluster.run("gateway", "serve", COUNCIL_HTTP_PORT=port)
    cluster.staff()
    gateway.wait_for(READY)
    async with (
        ModelStandin(port=cluster.model_port) as model,
        aiohttp.ClientSession(
            f"http://127.0.0.1:{port}",
            headers={"Authorization": f"Bearer {gateway.token()}"},
            raise_for_status=True,
        ) as http,
    ):
        bench = Bench(cluster, model, http)
        await bench.seat()
        await bench.cancel()  # The gateway loads litellm.
        times = [await bench.cancel() for _ in range(CANCELS)]
        report("evidence cancels across processes", times, 1000, "ms")
        for name, how in LOSSES.items():
            times = [await bench.lose_a_worker(how) for _ in range(REPEATS)]
            resumed, finished = zip(*times, strict=True)
            report(f"a {name} worker's debates resume", resumed, 1, "s")
            report(f"a {name} worker's debates finish", finished, 1, "s")


if __name__ == "__main__":
    if not has_programs():
        sys.exit(f"This {MISSING}.")
    with open_cluster(COUNCIL_MAX_DEBATES=DEBATES) as cluster:
        asyncio.run(measure(cluster))

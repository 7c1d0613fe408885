"""Many debates in one process, with clients that read every word."""

import asyncio
import random
import time
from statistics import median

from benchmarks.bench.client import council_serve
from benchmarks.bench.model_server import model_server
from benchmarks.bench.table import Row, percentile

DEBATES = 50
MANY, WATCHED = 200, 20
ARRIVALS = 4
"""Seconds over which interrupted debates start. All are running before any reaches round 2."""
LATEST_EVIDENCE = 1.5
"""Seconds after a round's first word. A turn streams for longer than this."""


async def all_at_once():
    async with model_server() as models, council_serve(models) as council:
        alone = (await council.debate()).seconds
        before = council.cpu_seconds()
        debates = await asyncio.gather(*(council.debate() for _ in range(DEBATES)))
        cpu, peak = council.cpu_seconds() - before, council.megabytes(peak=True)
        calls = await models.take_calls()
    return crowd_rows("debates", alone, [debate.seconds for debate in debates], cpu, peak, calls)


async def few_watched(debates=MANY, watched=WATCHED):
    async with model_server() as models, council_serve(models) as council:
        alone = (await council.debate()).seconds
        before, every = council.cpu_seconds(), debates // watched
        ways = [council.unwatched_debate if n % every else council.debate for n in range(debates)]
        times = [each.seconds for each in await asyncio.gather(*(way() for way in ways))]
        cpu, peak = council.cpu_seconds() - before, council.megabytes(peak=True)
        calls = await models.take_calls()
    return crowd_rows(f"debates ({watched} watched)", alone, times, cpu, peak, calls)


def crowd_rows(kind, alone, times, cpu, peak, calls):
    assert len({len(each) for each in calls.values()}) == 1, "the debates were not all alike"
    slow, crowd = percentile(times, 95), f"{len(times)} {kind} at once"
    return [
        Row(
            f"{crowd}: 95th-percentile time ÷ one alone",
            slow / alone,
            most=1.5,
            detail=f"{slow:.2f} s and {alone:.2f} s. {cpu / len(times):.2f} s of CPU a debate",
        ),
        Row(f"{crowd}: peak resident memory", peak, 700, "MB"),
    ]


async def interrupted():
    async with model_server() as models, council_serve(models) as council:
        debates = await asyncio.gather(*(_arriving(council, place) for place in range(DEBATES)))
        witnesses = [_Witness(council, debate, seed) for seed, debate in enumerate(debates)]
        async with asyncio.TaskGroup() as group:
            following = [group.create_task(witness.follow()) for witness in witnesses]
            await asyncio.gather(*(witness.interrupt() for witness in witnesses))
            assert not any(task.done() for task in following), "a debate ended too soon"
            # Whatever is still open after this long counts as closing only now.
            await asyncio.sleep(1)
            calls, now = await models.take_calls(), time.monotonic()
            for task in following:
                task.cancel()
    times = [
        1000 * (_last_closed(calls[witness.debate.question], sent, now) - sent)
        for witness in witnesses
        for sent in witness.sent
    ]
    return [
        Row(
            f"Evidence to the last model connection closed, 99th percentile, {DEBATES} running",
            percentile(times, 99),
            most=100,
            unit="ms",
            detail=f"Of {len(times)}: median {median(times):.0f} ms, slowest {max(times):.0f} ms",
        )
    ]


async def _arriving(council, place):
    await asyncio.sleep(ARRIVALS * place / DEBATES)
    return await council.ask()


class _Witness:
    """Reads a debate, and adds evidence in each debate round, while members are speaking."""

    def __init__(self, council, debate, seed):
        self.debate = debate
        self.sent = []
        self._council = council
        self._chance = random.Random(seed)
        self._speaking = {number: asyncio.Event() for number in (2, 3)}

    async def follow(self):
        async for event in self._council.events(self.debate):
            assert event["type"] != "agent:absent", event
            if event["type"] == "agent:thinking" and event["round"] in self._speaking:
                self._speaking[event["round"]].set()

    async def interrupt(self):
        for number, speaking in self._speaking.items():
            await speaking.wait()
            await asyncio.sleep(self._chance.uniform(0, LATEST_EVIDENCE))
            self.sent.append(time.monotonic())
            text = f"Load test {number} failed."
            await self._council.post(f"debates/{self.debate.id}/evidence", text=text)


def _last_closed(calls, sent, now):
    # A round runs again only after 1.5 s of quiet, so calls of the next second are the old one's.
    ends = [call.closed_at or now for call in calls if call.arrived_at < sent + 1]
    assert max(ends) > sent, "no connection was open when the evidence was sent"
    return max(ends)

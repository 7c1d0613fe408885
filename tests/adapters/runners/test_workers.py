"""A gateway in this process, and two real workers, on PostgreSQL and Temporal."""

import asyncio
import signal
from collections import Counter

import aiohttp
import pytest

from council_bot.cli.worker import checks
from council_core.domain.debate import events as ev
from council_core.domain.debate.summary import Status
from council_core.ports.clock import Clock
from council_core.ports.ledger import Scope
from council_core.services.policy import POLICY, Policy
from council_core.text import new_id
from tests.adapters.runners.cluster import MISSING, has_programs, open_cluster
from tests.room import Room, caller
from tests.scripts import VAGUE, ask_first, hold_views, turns_in
from tests.standins.models import ModelStandin

pytest.importorskip("temporalio", reason="needs the temporal extra")
pytestmark = [pytest.mark.skipif(not has_programs(), reason=MISSING), pytest.mark.timeout(240)]


@pytest.fixture(scope="module")
def cluster():
    with open_cluster(COUNCIL_MAX_DEBATES=2) as cluster:
        yield cluster


@pytest.fixture
async def model(cluster):
    async with ModelStandin(port=cluster.model_port) as server:
        hold_views(server)
        yield server


class Gateway(Room):
    def __init__(self, installation, model):
        super().__init__(installation)
        self.model = model
        self.by = caller(workspace=new_id())

    async def open(self, question="Should we ship on Friday?"):
        return await self.deliberate(question, self.by, rounds=0)

    async def stalled(self):
        """A debate in which two openings are stored and Carol's is half written, and its hold."""
        question = f"Should we ship {new_id()} on Friday?"
        held = self.model.on("turn", member="Carol", when=lambda c: question in c.prompt).hold()
        debate = await self.open(question)
        await held.reached(timeout=60)
        await self.until(debate, lambda debate: len(debate.latest_round.turns) == 2)
        return debate, held

    async def stalled_on_each_worker(self):
        first = await self.stalled()
        while (second := await self.stalled())[1].calls[0].key == first[1].calls[0].key:
            await self.run("stop", self.by, debate=second[0])
        return first, second

    async def queued(self):
        debate = await self.open()
        sitting = (await self.until(debate, lambda d: d.sitting.queued_behind or d.rounds)).sitting
        assert not sitting.started
        return debate

    async def assert_whole(self, debate):
        assert (await self.ended(debate)).status is Status.COMPLETE
        events = [entry.event for entry in await self.engine.journal.entries(debate)]
        turns = Counter(event.turn.member for event in events if isinstance(event, ev.TurnTaken))
        assert turns == {"alice": 1, "bob": 1, "carol": 1}
        assert sum(isinstance(event, ev.BallotCast) for event in events) == 3
        assert sum(isinstance(event, ev.BriefWritten) for event in events) == 1


@pytest.fixture
async def gateway(cluster, open_room, model):
    room = await open_room(clock=Clock(), **cluster.settings)
    await asyncio.gather(asyncio.to_thread(cluster.staff), room.engine.models.ready())
    gateway = Gateway(room.installation, model)
    await gateway.seat(by=gateway.by)
    return gateway


async def test_a_debate_runs_on_a_worker_and_temporal_sees_only_its_id(gateway, cluster, model):
    debate = await gateway.open("Should we ship the zeppelin?")
    await gateway.assert_whole(debate)

    (key,) = {call.key for call in model.calls}
    port = cluster.workers[key].logged("port")
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", raise_for_status=True) as http:
        assert await (await http.get("/healthz")).json() == {"status": "ok"}
        assert "council_" in await (await http.get("/metrics")).text()
    runner = gateway.installation.runner
    async with runner.reaching() as client:
        history = await client.get_workflow_handle(f"{runner.queue}/{debate}").fetch_history()
    stored = b"".join(event.SerializeToString() for event in history.events)
    assert debate.encode() in stored
    assert b"zeppelin" not in stored
    assert [check.health for check in await checks(gateway.installation)] == ["good"]


async def test_drafts_and_evidence_cross_processes(gateway, model):
    first = model.on("turn", member="Carol").hold(before_headers=True)
    held = model.on("turn", member="Carol", always=True).hold()
    debate = await gateway.open()
    signals = gateway.engine.signals
    with signals.watch(debate, drafts=True) as watch:
        call = await first.reached()
        first.release()
        async with asyncio.timeout(30):
            while "carol" not in signals.drafts(debate, 0, 1):
                await watch.changed()
    held.remove()

    await gateway.run("evidence", gateway.by, text="The load test failed.")

    assert (await gateway.ended(debate)).status is Status.COMPLETE
    assert call.cancelled
    assert "The load test failed." in turns_in(model, 1, "Carol")[-1].prompt


async def test_a_reopening_whose_request_is_lost_still_runs(gateway, monkeypatch):
    await gateway.assert_whole(debate := await gateway.open())

    # As when the request reaches the old workflow just before that ends.
    monkeypatch.setattr(gateway.installation.runner, "start", lambda debate: asyncio.sleep(0))
    await gateway.run("reopen", gateway.by)

    assert len((await gateway.ended(debate)).rounds) == 2


async def test_one_workers_spending_counts_against_the_others(gateway):
    (first, hold_first), (second, hold_second) = await gateway.stalled_on_each_worker()
    hold_first.release()
    payer = (await gateway.ended(first)).payer
    spent = (await gateway.engine.meter.totals(payer))[Scope.DEBATE].unpriced_tokens
    values = gateway.engine.storage.workspace(payer.workspace).values
    await values.put(POLICY, Policy(caps={Scope.WORKSPACE: spent / 1e6}).model_dump_json())
    calls = len(gateway.model.calls)

    hold_second.release()
    await gateway.ended(second)

    assert len(gateway.model.calls) == calls
    entries = await gateway.engine.journal.entries(second)
    assert "CAP.workspace" in "".join(entry.model_dump_json() for entry in entries)


async def test_a_crash_of_postgresql_loses_nothing(gateway, cluster):
    debate, held = await gateway.stalled()
    before = await gateway.engine.journal.entries(debate)
    turn_cannot_be_stored = cluster.workers[held.calls[0].key].expect("debate is waiting")

    await asyncio.to_thread(cluster.postgres.crash)
    held.release()
    await turn_cannot_be_stored
    await asyncio.to_thread(cluster.postgres.start)

    await gateway.assert_whole(debate)
    assert (await gateway.engine.storage.log.read(debate))[: len(before)] == before


async def test_a_crash_of_temporal_interrupts_no_turn_and_loses_no_debate(gateway, cluster):
    running, held = await gateway.stalled()
    revival_fails = cluster.workers[held.calls[0].key].expect("New debates wait for it")
    cluster.temporal.kill()

    waiting = await gateway.open()
    # By the time that its first lease expires, Temporal has missed every heartbeat too.
    await revival_fails
    assert not (await gateway.engine.journal.load(waiting)).sitting.started
    cluster.temporal.start()

    await gateway.assert_whole(waiting)
    held.release()
    await gateway.assert_whole(running)
    assert not held.calls[0].cancelled


async def test_a_frozen_and_thawed_worker_doubles_no_turn(gateway, cluster, model):
    debate, stale = await gateway.stalled()
    frozen = cluster.workers[stale.calls[0].key]
    again = model.on("turn", member="Carol").hold()
    gives_way = frozen.expect("another process has taken the debate")

    frozen.process.send_signal(signal.SIGSTOP)
    try:
        stale.release()  # Its whole answer is there to be stored the moment that it thaws.
        fresh = await again.reached(timeout=60)
    finally:
        frozen.process.send_signal(signal.SIGCONT)
    await gives_way
    again.release()

    await gateway.assert_whole(debate)
    assert fresh.key != stale.calls[0].key
    kept = (await gateway.ended(debate)).latest_round.turns["carol"]
    assert kept.reasoning == f"Carol speaks in call {fresh.number}."


async def test_a_stopped_worker_hands_over_at_once_and_the_queue_holds(gateway, cluster, model):
    (first, held), (second, other) = await gateway.stalled_on_each_worker()
    waiting = [await gateway.queued() for _ in range(2)]
    leaving = cluster.workers[held.calls[0].key].process
    again = model.on("turn", member="Carol").hold()
    log = gateway.engine.storage.log
    owner = (await log.heads([first]))[first].owner

    leaving.terminate()

    assert await asyncio.to_thread(leaving.wait) == 0
    assert (await log.heads([first]))[first].owner != owner
    assert (await again.reached()).key == other.calls[0].key
    for debate in waiting:
        assert not (await gateway.engine.journal.load(debate)).sitting.started
    again.release()
    other.release()
    for debate in (first, second, *waiting):
        await gateway.assert_whole(debate)


async def test_a_killed_workers_debates_finish_on_the_other(gateway, cluster, model):
    (first, held), (second, other) = await gateway.stalled_on_each_worker()
    waiting = await gateway.queued()
    again = model.on("turn", member="Carol").hold()
    calls = len(model.calls_for("turn"))

    cluster.workers[held.calls[0].key].kill()

    assert (await again.reached(timeout=60)).key == other.calls[0].key
    assert len(model.calls_for("turn")) == calls + 1
    again.release()
    other.release()
    for debate in (first, second, waiting):
        await gateway.assert_whole(debate)


async def test_a_parked_debate_leaves_temporal_and_is_woken_when_due(gateway, model):
    ask_first(model)
    policy = Policy(pace=0.01).model_dump_json()
    await gateway.engine.storage.workspace(gateway.by.place.workspace).values.put(POLICY, policy)
    by = gateway.by.model_copy(update={"paced": True})
    debate = await gateway.deliberate(VAGUE, by, rounds=0)
    await gateway.until(debate, lambda debate: debate.parked_until)
    runner = gateway.installation.runner
    async with runner.reaching() as client:
        workflow = client.get_workflow_handle(f"{runner.queue}/{debate}")
    await workflow.result()

    # The workers keep real time, so the wait is shortened instead.
    soon = ev.Parked(until=gateway.app.clock.now() + 1)
    await gateway.engine.journal.amend(debate, lambda _: [soon])

    assert (await gateway.ended(debate)).status is Status.COMPLETE

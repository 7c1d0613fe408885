import asyncio
from collections import Counter, defaultdict
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from council_bot.telemetry import observed
from tests.refusals import refused
from tests.room import FastClock
from tests.scripts import hold_views, in_round
from tests.standins.models import Failure

otlp = pytest.importorskip("opentelemetry.proto.collector.trace.v1.trace_service_pb2")
TEXT = "Zanzibar"


class Receiver:
    def __init__(self):
        self.bodies, self.keys = [], set()

    async def receive(self, request):
        self.bodies.append(await request.read())
        self.keys.add(request.headers.get("x-api-key"))
        return web.Response(content_type="application/x-protobuf")

    def traces(self):
        """Each trace's spans, having checked that they make one tree."""
        found = defaultdict(list)
        for body in self.bodies:
            for resource in otlp.ExportTraceServiceRequest.FromString(body).resource_spans:
                for span in (span for scope in resource.scope_spans for span in scope.spans):
                    found[span.trace_id].append(span)
        return [tree(spans) for spans in found.values()]


def tree(spans):
    names = {span.span_id: span.name for span in spans}
    assert len(names) == len(spans)
    assert [span.parent_span_id for span in spans if span.parent_span_id not in names] == [b""]
    return [
        SimpleNamespace(
            name=span.name,
            parent=names.get(span.parent_span_id),
            lasted=span.end_time_unix_nano - span.start_time_unix_nano,
            has={a.key: getattr(a.value, a.value.WhichOneof("value")) for a in span.attributes},
        )
        for span in spans
    ]


def outline(spans):
    return [(span.name, span.parent) for span in spans if not span.name.startswith("chat")]


@pytest.fixture
async def receiver():
    receiver, app = Receiver(), web.Application()
    app.router.add_post("/v1/traces", receiver.receive)
    async with TestServer(app) as server:
        receiver.url = str(server.make_url(""))
        yield receiver


@pytest.fixture
async def process(settings, receiver, open_room, model):
    """Starts an installation with an exporter of its own. Its `exit` stops it and flushes."""
    hold_views(model)
    started = []

    async def start(clock=None):
        given = settings(
            otel_exporter_otlp_endpoint=receiver.url, otel_exporter_otlp_headers="x-api-key=abc"
        )
        observing = observed(given)
        room = await open_room(clock=clock, observer=observing.__enter__())

        async def exit_():
            await room.installation.local.close()
            # On a thread, since the receiver needs this loop to answer.
            await asyncio.to_thread(observing.__exit__, None, None, None)
            started.remove(room)

        room.exit = exit_
        started.append(room)
        return room

    yield start
    for room in started[::-1]:
        await room.exit()


ROOT = "invoke_workflow debate"


async def test_each_debate_is_one_connected_trace(process, receiver, model):
    room = await process()
    await room.seat()
    model.on("ballot", member="Bob").fail(Failure.OUTAGE)
    debates = await asyncio.gather(*(room.decide(f"{TEXT} in {n}?", rounds=1) for n in range(3)))
    await room.exit()

    traces = {spans[0].has["gen_ai.conversation.id"]: spans for spans in receiver.traces()}
    assert len(receiver.traces()) == len(traces) == 3
    for debate in debates:
        spans = traces[debate.id]
        assert Counter(outline(spans)) == Counter(
            [(ROOT, None), ("round 1", ROOT), ("round 2", ROOT), ("ballot and brief", ROOT)]
        )
        turns = [span.parent for span in spans if span.has.get("council.purpose") == "turn"]
        assert set(turns) == {"round 1", "round 2"}
        read = sum(span.has.get("gen_ai.usage.input_tokens", 0) for span in spans)
        assert read == debate.brief.usage.input_tokens
        assert max(spans, key=lambda span: span.lasted).name == ROOT
    calls = [span for spans in traces.values() for span in spans if span.name == "chat local"]
    assert len(calls) == len(model.calls)
    assert {span.has["gen_ai.provider.name"] for span in calls} == {"openai"}
    assert [span.has["error.type"] for span in calls if "error.type" in span.has] == ["outage"]
    assert receiver.keys == {"abc"}
    for private in (TEXT, "Alice", "speaks", model.key):
        assert private.encode() not in b"".join(receiver.bodies)


async def test_a_trace_holds_together_across_processes_restarts_and_reopenings(
    process, receiver, model
):
    first = await process()
    await first.seat()
    held = model.on("turn", member="Alice", when=in_round(2)).hold()
    debate = await first.deliberate(rounds=1)
    await held.reached()
    held = model.on("turn", member="Alice", when=in_round(2)).hold()
    await first.run("evidence", text="The load test failed.")
    await held.reached()
    await first.exit()

    second = await process()
    await second.app.debates.start(debate)
    await second.ended(debate)
    await second.exit()

    third = await process()
    held = model.on("turn", member="Alice").hold()
    await third.run("evidence", text="The fix is in.")
    await held.reached()
    await third.run("stop")
    await third.installation.local.drain()
    await third.exit()

    [spans] = receiver.traces()
    assert Counter(outline(spans)) == {
        (ROOT, None): 1,
        ("round 1", ROOT): 1,
        ("round 2", ROOT): 2,
        ("ballot and brief", ROOT): 1,
        ("reopening", ROOT): 1,
        ("round 3", "reopening"): 1,
    }
    assert [span.name for span in spans if span.has.get("council.withdrawn")] == ["round 2"]
    states = {span.name: span.has["council.state"] for span in spans if "council.state" in span.has}
    assert states == {ROOT: "complete", "reopening": "stopped"}
    assert sum(span.has.get("council.outcome") == "cancelled" for span in spans) >= 3


async def test_a_trace_ends_when_its_driver_learns_of_a_stop_from_a_refused_write(
    process, receiver, model
):
    # Too slow to poll for what other processes write.
    driving, other = await process(FastClock(speed=0.001)), await process()
    await driving.seat()
    held = model.on("turn", member="Alice").hold()
    await driving.deliberate()
    await held.reached()
    await other.run("stop")
    held.release()
    await driving.installation.local.drain()
    await driving.exit()

    [spans] = receiver.traces()
    assert Counter(outline(spans)) == {(ROOT, None): 1, ("round 1", ROOT): 1}


async def test_a_vote_is_traced_as_a_vote(process, receiver):
    room = await process()
    await room.seat()
    await room.run("vote", proposal="Freeze features")
    await room.exit()

    [spans] = receiver.traces()
    root = "invoke_workflow vote"
    assert Counter(outline(spans)) == {(root, None): 1, ("ballot", root): 1}
    assert [s.has["gen_ai.workflow.name"] for s in spans if s.name == root] == ["vote"]


def test_an_endpoint_without_a_scheme_is_refused(settings):
    given = settings(otel_exporter_otlp_endpoint="127.0.0.1:4318")
    with refused(match="OTEL_EXPORTER_OTLP_ENDPOINT"), observed(given):
        pass

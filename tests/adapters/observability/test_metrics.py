import asyncio
import json
import math
import os
import re
from pathlib import Path

import aiohttp
import pytest
from prometheus_client import REGISTRY, start_http_server

from council_adapters.observability import metrics
from council_adapters.observability.observer import Telemetry
from council_core.conversation.uploads import Upload
from tests.refusals import refused
from tests.scripts import SHIP, WAIT, hold_views, in_round, tag_of
from tests.standins.models import Failure

DASHBOARD = Path(__file__).parents[3] / "deploy/grafana/council.json"
PRICED = "openai/gpt-4o-mini"


def value(name, **labels):
    return REGISTRY.get_sample_value(f"council_{name}", labels) or 0


@pytest.fixture
async def board(open_room, model):
    hold_views(model)
    room = await open_room(observer=Telemetry(), COUNCIL_MODEL=PRICED, COUNCIL_MAX_DEBATES=1)
    await room.seat()
    return room


async def eventful_debate(board, model):
    """Carol attacks Alice and Bob, and only Bob comes round. One quote in three is invented."""
    quotes = ("Friday freeze", "forbids us", "shipping is encouraged")
    sources = [{"ref": "E0, note.txt", "quote": quote} for quote in quotes]
    model.on("turn", member="Bob", when=in_round(1)).answer(sources=sources)
    held = model.on("turn", member="Alice", when=in_round(2)).hold()
    attack = model.on("turn", member="Carol", when=in_round(2), always=True).answer(
        stance="critique", critique_of=lambda call: [tag_of(n)(call) for n in ("Alice", "Bob")]
    )
    model.on("ballot", member="Bob").answer(choice=WAIT)
    model.on("ballot", member="Carol").fail(Failure.NO_CREDIT)
    note = Upload.of("note.txt", b"The Friday freeze forbids us.")
    debate = await board.deliberate(file=note, rounds=1)
    await held.reached()
    await board.run("evidence", text="The load test failed.")
    ended = await board.ended(debate)
    attack.remove()
    return ended


async def test_the_counts_are_those_of_the_debate(board, model):
    def counts():
        return {
            "passed": value("citations_total", check="passed"),
            "failed": value("citations_total", check="failed"),
            "heeded": value("critiques_total", led_to="revision"),
            "ignored": value("critiques_total", led_to="none"),
            "restarts": value("round_restarts_total"),
            "absent": value("absences_total", cause="no_credit"),
            "refused": value(
                "model_calls_total", model=PRICED, purpose="ballot", outcome="no_credit"
            ),
            "complete": value("debates_ended_total", state="complete"),
            "written": value("model_tokens_total", model=PRICED, direction="output"),
            "cost": value("model_cost_dollars_total", model=PRICED),
        }

    before = counts()
    usage = (await eventful_debate(board, model)).brief.usage

    expected = dict.fromkeys(before, 1) | {"passed": 2}
    expected |= {"written": usage.output_tokens, "cost": usage.cost}
    assert usage.cost > 0
    assert {name: now - before[name] for name, now in counts().items()} == pytest.approx(expected)


async def test_a_critique_is_heeded_by_a_revision_in_the_next_round(board, model):
    model.on("review", always=True).answer(progress="new arguments")
    model.on("turn", member="Carol", when=in_round(2), always=True).answer(
        critique_of=lambda call: [tag_of("Bob")(call)]
    )
    model.on("turn", member="Bob", when=in_round(3), always=True).answer(
        answer=WAIT, changed_by="The rollback."
    )
    model.on("ballot", member="Bob").answer(choice=SHIP)
    before = value("critiques_total", led_to="revision")
    await board.decide()

    assert value("critiques_total", led_to="revision") == before + 1


async def test_the_queue_is_gauged(board, model):
    held = model.on("turn").hold()
    await board.deliberate(rounds=0)
    await held.reached()
    waiting = await board.deliberate(rounds=0)
    await board.until(waiting, lambda debate: debate.sitting.queued_behind)
    assert (value("debates_running"), value("debates_queued")) == (1, 1)

    held.release()
    await board.installation.local.drain()
    assert (value("debates_running"), value("debates_queued")) == (0, 0)


async def test_a_vote_never_counts_as_a_debate(board, model):
    def counts():
        ended = (value("debates_ended_total", state=s) for s in ("complete", "stopped", "failed"))
        return value("debates_opened_total"), *ended

    before = counts()
    await board.run("vote", proposal="Hire")
    model.on("vote", times=3).fail(Failure.BAD_KEY)
    with refused("NO_QUORUM"):
        await board.run("vote", proposal="Fire")
    held = model.on("vote").hold()
    voting = asyncio.create_task(board.run("vote", proposal="Freeze features"))
    await held.reached()
    [abandoned] = board.engine.signals.watched
    voting.cancel()
    await asyncio.wait([voting])
    await board.app.debates.erase(abandoned)

    assert counts() == before


def test_a_label_takes_only_so_many_values(monkeypatch):
    monkeypatch.setattr(metrics, "_kind", metrics._Bounded())
    for number in range(metrics.MOST_LABEL_VALUES + 7):
        metrics.platform_error("flood", f"code {number}")
    metrics.platform_error("flood", "code 0")

    assert value("platform_errors_total", platform="flood", kind="other") == 7
    assert value("platform_errors_total", platform="flood", kind="code 0") == 2


@pytest.fixture
async def prometheus(tmp_path, unused_tcp_port):
    """Gives a function that waits until a query has a number for its answer."""
    if not (program := os.environ.get("COUNCIL_TEST_PROMETHEUS_BIN")):
        pytest.skip("needs Prometheus: set COUNCIL_TEST_PROMETHEUS_BIN, as .ci/services start does")
    exporter, _ = start_http_server(0, "127.0.0.1")
    job = {
        "job_name": "council",
        "static_configs": [{"targets": [f"127.0.0.1:{exporter.server_port}"]}],
    }
    config = tmp_path / "prometheus.yml"
    config.write_text(json.dumps({"global": {"scrape_interval": "500ms"}, "scrape_configs": [job]}))
    address = f"127.0.0.1:{unused_tcp_port}"
    server = await asyncio.create_subprocess_exec(
        program,
        f"--config.file={config}",
        f"--storage.tsdb.path={tmp_path / 'data'}",
        f"--web.listen-address={address}",
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        await ready(server)
        async with aiohttp.ClientSession(f"http://{address}") as session:
            yield lambda query: answered(session, query)
    finally:
        server.kill()
        await server.communicate()
        exporter.shutdown()
        exporter.server_close()


async def ready(server):
    async for line in server.stderr:
        if b"Server is ready" in line:
            return
    pytest.fail("Prometheus did not start")


async def answered(session, query):
    for _ in range(300):
        async with session.get("/api/v1/query", params={"query": query}) as response:
            body = await response.json()
        assert body["status"] == "success", (query, body)
        numbers = [float(series["value"][1]) for series in body["data"]["result"]]
        if numbers := [number for number in numbers if not math.isnan(number)]:
            return max(numbers)
        await asyncio.sleep(0.1)  # Prometheus gives no signal of a scrape.
    pytest.fail(f"No data for {query}")


async def test_prometheus_answers_every_query_of_the_dashboard(prometheus, board, model):
    # A rate needs a scrape on each side of a change.
    for _ in range(2):
        await eventful_debate(board, model)
        metrics.platform_error("discord", "rate_limit")
        complete = value("debates_ended_total", state="complete")
        await prometheus(f'council_debates_ended_total{{state="complete"}} == {complete}')

    answers = {}
    for panel in json.loads(DASHBOARD.read_text())["panels"]:
        for target in panel["targets"]:
            query = re.sub(r"\$__(rate_interval|range)", "5m", target["expr"])
            answers[panel["title"]] = answer = await prometheus(query)
            assert answer > 0 or re.search("debates_(running|queued)", query), query
    assert answers["Citations that failed"] == pytest.approx(1 / 3, abs=0.05)
    assert answers["Critiques that led to a revision"] == pytest.approx(1 / 2, abs=0.05)

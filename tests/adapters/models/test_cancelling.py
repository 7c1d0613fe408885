import asyncio

import pytest

from council_adapters.models.direct import bodies, pacing
from tests.adapters.models.asking import ask


@pytest.fixture(params=["openai/local", "ollama/local", "xai/local", "anthropic/claude-sonnet-5-5"])
def model(request):
    return request.param


@pytest.mark.parametrize("before_headers", [True, False])
async def test_cancelling_closes_the_connection(server, models, model, on_text, before_headers):
    held = server.on().hold(before_headers=before_headers)
    task = asyncio.create_task(models.complete(ask(model), on_text))
    call = await held.reached()

    task.cancel()

    await server.until(lambda: call.cancelled, timeout=5)
    with pytest.raises(asyncio.CancelledError):
        await task


async def test_no_moment_of_cancelling_leaves_a_connection_open(server, models, model):
    await models.complete(ask(model), print)
    server.on(always=True).hold()
    pieces, ticks = [], 0

    while len(pieces) < 5:  # Cancel one turn of the loop later each time, until well into the text.
        task = asyncio.create_task(models.complete(ask(model), pieces.append))
        ticks += 1 + ticks // 50
        for _ in range(ticks):
            await asyncio.sleep(0)
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task

    await server.until(lambda: server.open == 0, timeout=5)
    assert server.calls[-1].cancelled


async def test_a_listeners_own_error_passes_through_and_closes_the_connection(
    server, models, model
):
    server.on().hold()

    with pytest.raises(ZeroDivisionError):
        await models.complete(ask(model), lambda text: 1 / 0)

    await server.until(lambda: server.calls[0].cancelled, timeout=5)


async def test_cancelling_one_call_during_start_up_spares_the_others(connect):
    models = connect("openai/local")
    first, second = (asyncio.create_task(models.complete(ask("openai/local"))) for _ in range(2))
    await asyncio.sleep(0)

    first.cancel()

    assert (await second).text


async def test_a_crowd_of_streams_is_read_whole_and_closed_when_cancelled(server, connect):
    models, crowd, text = connect("openai/local"), 4 * pacing.FEW_STREAMS, "It depends." * 20
    server.token_delay = 0.002
    server.on(always=True).say(text)
    held = server.on(always=True).hold()
    heard = [[] for _ in range(crowd)]
    tasks = [asyncio.create_task(models.complete(ask("openai/local"), h.append)) for h in heard]
    await server.until(lambda: sum(call.started.is_set() for call in server.calls) == crowd)

    for task in tasks[::2]:
        task.cancel()
    await server.until(lambda: server.open == crowd // 2, timeout=5)
    held.release()

    assert {answer.text for answer in await asyncio.gather(*tasks[1::2])} == {text}
    assert {"".join(pieces) for pieces in heard[1::2]} == {text}


async def test_cancelling_closes_a_stream_that_is_resting(server, connect, monkeypatch):
    for name, value in {"FEW_STREAMS": 0, "READS_A_SECOND": 0.001, "LONGEST_REST": 1000}.items():
        monkeypatch.setattr(pacing, name, value)
    server.on().say("It depends. " * 20).hold()
    text, resting = [], asyncio.Event()

    def on_text(piece):
        text.extend(piece)
        if len(text) > bodies.FIRST_WORDS:
            resting.set()

    task = asyncio.create_task(connect("openai/local").complete(ask("openai/local"), on_text))
    await resting.wait()
    task.cancel()

    await server.until(lambda: server.calls[0].cancelled, timeout=5)

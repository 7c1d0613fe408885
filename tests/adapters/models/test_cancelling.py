import asyncio

import pytest

from tests.adapters.models.asking import ask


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
        pieces.clear()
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

import asyncio
import json

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from council_adapters.models import client, litellm_loader
from council_adapters.models.catalog import find
from council_adapters.models.response import TokenCounts
from council_adapters.models.routing import THINKING_ROOM, Route
from council_core.ports.models import Completion, Image
from tests.adapters.models.asking import SCHEMA, ask


async def test_text_arrives_before_the_answer_is_finished(server, models, model):
    held = server.on().answer(reasoning='Naïve — “no” 🙂\n\u2028 data: [DONE] "x"').hold()
    pieces, heard = [], asyncio.Event()
    task = asyncio.create_task(
        models.complete(ask(model), lambda t: (pieces.append(t), heard.set()))
    )

    await heard.wait()
    assert not task.done()
    held.release()

    assert (await task).text == "".join(pieces) == server.calls[0].answer


async def test_images_reach_the_model(server, models, model):
    await models.complete(ask(model, images=[Image("image/png", b"\x89PNG")]))
    assert server.calls[0].images == ["data:image/png;base64,iVBORw=="]


async def test_a_local_server_gets_the_schemas_limits_and_one_system_message(server, connect):
    await connect("openai/local").complete(ask("openai/local"))

    assert server.calls[0].schema == SCHEMA
    assert [message["role"] for message in server.calls[0].messages] == ["system", "user"]


@pytest.mark.parametrize("model", ["openai/local", "xai/local"])
async def test_a_refused_schema_moves_to_the_prompt_for_later_calls_too(
    server, models, model, on_text
):
    server.refuse_response_format = True

    completion = await models.complete(ask(model), on_text)
    await models.complete(ask(model), on_text)

    assert json.loads(completion.text)["stance"] == "affirm"
    assert ["response_format" in call.body for call in server.calls] == [True, False, False]
    assert server.calls[2].schema == SCHEMA


async def test_a_refused_schema_is_tried_again_later(server, connect, monkeypatch):
    monkeypatch.setattr(client, "REMEMBERED_SECONDS", 0)
    models = connect("openai/local")
    server.on().fail((400, "invalid_schema", "The schema could not be compiled."))

    for _ in range(2):
        await models.complete(ask("openai/local"))

    assert ["response_format" in call.body for call in server.calls] == [True, False, True]


@pytest.mark.parametrize("model", ["openai/local", "xai/local"])
async def test_refused_limits_move_to_the_descriptions(server, models, model):
    server.on().fail((400, "invalid_schema", "Invalid schema: 'maxLength' is not permitted."))

    await models.complete(ask(model))

    assert server.calls[1].body["response_format"]["json_schema"]["schema"]["properties"][
        "sources"
    ] == {
        "type": "array",
        "description": "(maxItems: 2)",
        "items": {"type": "string", "description": "(maxLength: 9)"},
    }


async def test_a_model_that_thinks_gets_room_for_it(server, connect):
    await connect("openai/gpt-6.2-sol").complete(ask("openai/gpt-6.2-sol"))
    assert server.calls[0].body["max_completion_tokens"] == 120 + THINKING_ROOM


@pytest.mark.parametrize(
    "model",
    [
        "openai/local",
        "openai/gpt-6.2-sol",
        "openrouter/openai/gpt-6.2-sol",
        "openrouter/anthropic/claude-fable-5.2",
        "hosted_vllm/local",
        "llamafile/local",
        "lm_studio/local",
    ],
)
async def test_the_direct_way_sends_what_litellm_would(server, models, model, monkeypatch):
    await models.complete(ask(model), print)
    monkeypatch.setattr(Route, "is_direct", False)
    await models.complete(ask(model), print)

    ours, theirs = server.calls
    assert (ours.body, ours.key) == (theirs.body, theirs.key)


async def test_cost_is_known_only_for_listed_models(connect, on_text):
    models = connect("openai/local")

    listed = await models.complete(ask("openai/gpt-6.2-sol"), on_text)

    assert listed.cost == pytest.approx(listed.input_tokens * 2e-6 + listed.output_tokens * 1e-5)
    assert (await models.complete(ask("openai/local"), on_text)).cost is None


def test_cached_tokens_are_priced_as_litellm_prices_them():
    litellm, model = litellm_loader.load(), "anthropic/claude-opus-5-5"
    usage = litellm.Usage(
        prompt_tokens=5000,
        completion_tokens=300,
        cache_read_input_tokens=3000,
        cache_creation_input_tokens=500,
    )
    theirs = sum(litellm.cost_per_token(model, usage_object=usage))
    assert TokenCounts.read(usage.model_dump()).cost(find(model)) == pytest.approx(theirs)


async def test_no_pool_limit_queues_a_call(server, connect):
    models = connect("openai/local")
    held = server.on(always=True).hold()
    calls = asyncio.gather(*(models.complete(ask("openai/local"), print) for _ in range(200)))

    await server.until(lambda: server.open == 200)
    held.release()

    assert len({completion.text for completion in await calls}) == 200


async def test_a_server_that_hangs_up_after_each_stream_breaks_no_call(connect):
    """As llama.cpp does."""
    used = []

    async def answer(request):
        if request.transport in used:
            request.transport.abort()
        used.append(request.transport)
        chunk = {"choices": [{"delta": {"content": "{}"}, "finish_reason": "stop"}]}
        text = f"data: {json.dumps(chunk)}\r\n\r\ndata: [DONE]\r\n\r\n"
        return web.Response(text=text, content_type="text/event-stream")

    async with RawTestServer(answer) as other:
        models = connect("openai/local", base=str(other.make_url("/v1")))
        for _ in range(2):
            assert await models.complete(ask("openai/local"), print) == Completion(
                "{}", None, None, None
            )

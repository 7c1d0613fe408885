import asyncio
import socket

import pytest
from aiohttp.test_utils import RawTestServer

from council_adapters.models import profiles
from council_adapters.models.direct import probes
from council_core.domain.failures import Cause
from council_core.ports.models import Image
from tests.adapters.models.asking import SCHEMA, ask, failure_of
from tests.standins.models import ModelStandin

LOCAL = "openai/local"
LLAMA_CPP = {"/props": {"default_generation_settings": {"n_ctx": 4096}}}


def shown(limit, **more):
    return {"/api/show": {"model_info": {"qwen3.context_length": limit}, **more}}


def long_prompt(characters, model=LOCAL):
    return ask(model, text="word " * (characters // 5))


@pytest.mark.parametrize(
    ("model", "pages", "window"),
    [
        (LOCAL, LLAMA_CPP, 4096),
        (LOCAL, {"/v1/models": {"data": [{"id": "qwen", "max_model_len": 32_768}]}}, 32_768),
        (
            "lm_studio/b",
            {"/api/v0/models": {"data": [{"id": "a"}, {"id": "b", "loaded_context_length": 6000}]}},
            6000,
        ),
        ("openrouter/a/b", {"/v1/models": {"data": [{"id": "a/b", "context_length": 9000}]}}, 9000),
        ("anthropic/local", LLAMA_CPP, 4096),
        ("ollama/qwen3", shown(4096), 4096),
        ("ollama_chat/qwen3", shown(262_144), 16_384),
        ("ollama/qwen3", shown(262_144, parameters="top_k 20\nnum_ctx   65536"), 65_536),
        ("ollama/qwen3", shown(10_485_760, parameters="num_ctx   1.048576e+06"), 1_048_576),
        (LOCAL, {"/props": {"default_generation_settings": {"n_ctx": 0}}}, 8192),
        (LOCAL, {"/v1/models": {"data": [{"id": "x", "max_model_len": "n/a"}]}}, 8192),
        (LOCAL, {}, 8192),
    ],
)
async def test_a_server_is_asked_once_for_its_window(server, connect, model, pages, window):
    server.pages, models = pages, connect(model)

    await asyncio.gather(models.ready(model), models.ready())
    await models.complete(ask(model))

    assert models.profile(model).window == window
    assert len(server.looked_up) == len(set(server.looked_up))


@pytest.mark.parametrize("model", [LOCAL, "ollama/qwen3"])
async def test_the_operators_window_wins(server, connect, model):
    server.pages, models = LLAMA_CPP | shown(4096), connect(model, window=40_000)
    await models.ready()
    assert models.profile(model).window == 40_000


async def test_a_server_that_was_down_is_asked_again(connect):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        models = connect(LOCAL, base=f"http://127.0.0.1:{port}/v1")
        await models.ready()
    async with ModelStandin(port=port) as server:
        server.pages = LLAMA_CPP
        await models.complete(ask(LOCAL))

    assert models.profile(LOCAL).window == 4096


async def test_a_hung_server_is_not_asked_before_every_call(connect, monkeypatch):
    monkeypatch.setattr(probes, "PATIENCE", 0.2)
    asked = []

    async def hang(request):
        asked.append(request.path)
        await asyncio.Event().wait()

    async with RawTestServer(hang) as hung:
        models = connect(LOCAL, base=str(hung.make_url("/v1")))
        for _ in range(3):
            await models.ready()

    assert len(asked) <= 1
    assert models.profile(LOCAL).window == 8192


@pytest.mark.parametrize("model", ["ollama/qwen3", "ollama_chat/qwen3"])
async def test_ollama_is_given_one_steady_window_and_may_not_cut(server, connect, model):
    server.pages = shown(262_144, capabilities=["vision", "thinking"])
    models = connect(model, base=server.origin, key=None)
    server.on().fail((400, "", "the maximum context length is 4096 tokens"))

    await failure_of(models.complete(ask(model)))
    await models.complete(ask(model, images=[Image("image/png", b"\x89PNG")]))

    assert [call.body["options"]["num_ctx"] for call in server.calls] == [16_384, 16_384]
    call, profile = server.calls[1], models.profile(model)
    assert (call.model, call.schema, call.body["truncate"]) == ("qwen3", SCHEMA, False)
    assert call.images == ["data:image/png;base64,iVBORw=="]
    assert (profile.sees_images, profile.thinking_tokens > 0) == (True, True)


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("ollama/glm:cloud", None),
        ("ollama/gpt-oss:120b-cloud", None),
        ("ollama/copy-of-cloud", {"remote_host": "https://cloud.example"}),
        ("ollama/gemma4:12b-mlx", {"details": {"format": "safetensors"}}),
    ],
)
async def test_where_ollama_would_ignore_the_schema_it_is_in_the_prompt(
    server, connect, model, said
):
    server.pages = shown(8192, **said) if said else {}
    server.writer = lambda call: "{}"

    await connect(model).complete(ask(model))

    assert [call.schema for call in server.calls] == [SCHEMA]


@pytest.mark.parametrize(("counted", "window"), [(2050, 4096), (4096, 4096), (2048, 2048)])
async def test_a_cut_prompt_lowers_the_window(server, connect, on_text, caplog, counted, window):
    models = connect(LOCAL)
    server.on().count((counted, 20))

    failed = await failure_of(models.complete(long_prompt(22_000), on_text))

    assert (failed.cause, models.profile(LOCAL).window) == (Cause.TOO_LONG, window)
    assert "COUNCIL_MODEL_WINDOW" in caplog.text


async def test_a_cut_at_an_unusual_size_shows_when_it_repeats(server, connect):
    models = connect(LOCAL)
    server.on(always=True).count((3000, 20))

    await models.complete(long_prompt(20_000))
    await failure_of(models.complete(long_prompt(22_000)))

    assert models.profile(LOCAL).window == 3000


@pytest.mark.parametrize(
    "counts",
    [
        pytest.param({22_000: 3100, 23_000: 3240}, id="an efficient tokenizer"),
        pytest.param({22_000: 5500, 23_000: 260, 24_000: 260}, id="cached tokens left out"),
        pytest.param({500: 2048, 22_000: 2048}, id="a made-up figure"),
        pytest.param({16_000: 4096}, id="a round figure by chance"),
    ],
)
async def test_a_low_count_alone_is_no_cut(server, connect, counts):
    models = connect(LOCAL)
    for characters, counted in counts.items():
        server.on().count((counted, 20))
        await models.complete(long_prompt(characters))

    assert models.profile(LOCAL).window == 8192


@pytest.mark.parametrize(
    "message",
    [
        "This model's maximum context length is 4096 tokens. However, you requested 9000 tokens",
        "request (9000 tokens) exceeds the available context size (4096 tokens), try increasing it",
        "prompt is too long: 9000 tokens > 4096 maximum",
        "The input token count (9000) exceeds the maximum number of tokens allowed (4096).",
        "Trying to keep the first 9000 tokens, but it is loaded with context length of only 4,096",
    ],
)
async def test_an_overflows_own_figure_is_the_window(server, connect, message):
    models = connect(LOCAL)
    server.on().fail((400, "", message))

    await failure_of(models.complete(ask(LOCAL)))

    assert models.profile(LOCAL).window == 4096


async def test_a_lowered_window_wears_off(server, connect, monkeypatch):
    monkeypatch.setattr(profiles, "REMEMBERED_SECONDS", 0)
    models = connect(LOCAL)
    server.on().count((4096, 20))

    await failure_of(models.complete(long_prompt(22_000)))

    assert models.profile(LOCAL).window == 8192


@pytest.mark.parametrize(
    ("said", "finish"),
    [("<think>Let me see", "length"), ("Let me see", "length"), ("Hm.</think>{}", None)],
)
async def test_a_model_seen_thinking_gets_the_room_that_fits(server, connect, said, finish):
    models = connect(LOCAL)
    server.on().say(said, finish=finish)

    for request in (ask(LOCAL), ask(LOCAL), long_prompt(21_000)):
        await models.complete(request)

    first, second, third = server.calls
    assert (first.room, second.room) == (120, 120 + 4096)
    assert 120 < third.room < 8192 - len(third.prompt) / 3


async def test_likely_thinking_follows_what_is_reported(server, connect):
    models = connect(LOCAL)
    await models.complete(ask(LOCAL))
    before = models.profile(LOCAL).thinking_tokens
    server.on(always=True).think("Hm.").say("{}").count((50, 3000))

    await models.complete(ask(LOCAL))

    assert (before, models.profile(LOCAL).thinking_tokens) == (0, pytest.approx(3000, abs=5))

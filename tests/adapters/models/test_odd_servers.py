"""Bodies that no stand-in would write, sent to the direct transport."""

import json
from contextlib import suppress

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed
from tests.adapters.models.asking import ask, failure_of

SSE, JSON = "text/event-stream", "application/json"
WHOLE = json.dumps({"choices": [{"message": {"content": "{}"}, "finish_reason": "stop"}]})
FIELDS = (
    "choices delta message content text type thinking reasoning finish_reason usage error done "
    "prompt_tokens completion_tokens prompt_tokens_details cached_tokens model code data id "
    "model_info capabilities parameters max_model_len"
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "x", "\ud83d"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(FIELDS.split()), inner)
    ),
    max_leaves=8,
)


def chunk(text, finish=None):
    return "data: " + json.dumps(
        {"choices": [{"delta": {"content": text}, "finish_reason": finish}]}
    )


@pytest.fixture
async def sent(connect):
    """Asks a model whose server answers every request with this body."""
    page = {}

    async def answer(request):
        return web.Response(**page)

    async with RawTestServer(answer) as other:

        def complete(kind, text, on_text, model="openai/local"):
            page.update(content_type=kind, text=text)
            return connect(model, base=str(other.make_url("/v1"))).complete(ask(model), on_text)

        yield complete


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (SSE, f"{chunk('{')}\r\n\r\n: ping\r\n\r\n{chunk('}', 'stop')}"),
        (SSE, f"{chunk('{')}\n{chunk('}')}\ndata: [DONE]\n"),
        (SSE, f"\ufeff{chunk('{}', 'stop')}\n\n"),
        (SSE, WHOLE),
        (JSON, WHOLE),
        (JSON, f"{chunk('{}', 'stop')}\n\n"),
        (JSON, '{"choices": [{"message": {"content": [{"text": "{"}, "}"]}}]}'),
        (JSON, '{"choices": [{"text": "{}"}]}'),
    ],
)
async def test_loose_framing_is_read(sent, on_text, kind, body):
    assert (await sent(kind, body, on_text)).text == "{}"


async def test_an_answer_that_the_server_has_parsed_is_read(sent):
    body = '{"choices": [{"message": {"content": {"answer": "Wait"}}}]}'
    assert (await sent(JSON, body, None)).text == '{"answer": "Wait"}'


async def test_an_error_line_after_a_long_answer_is_read_apart_from_it(sent):
    words = f"{chunk('The context window is small. ')}\n\n" * 2000
    attempt = sent(SSE, f"{words}error: the slot crashed\n\ndata: [DONE]\n\n", lambda text: None)

    assert (await failure_of(attempt, "the slot crashed")).cause is Cause.OUTAGE


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text/html", "<html>Sign in</html>"),
        (JSON, "{}"),
        (JSON, "[1]"),
        (JSON, '{"choices": [{"message": {"content": 5}}]}'),
        pytest.param(JSON, "[" * 100_000, id="deep"),
        (SSE, "data: {broken\n\n"),
    ],
)
async def test_a_server_that_is_not_a_model_is_told_apart(sent, on_text, kind, body):
    assert (await failure_of(sent(kind, body, on_text))).cause is Cause.MALFORMED


@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(value=ANY_JSON)
async def test_whatever_is_sent_gives_sound_figures_or_a_model_failure(sent, value):
    said = {"delta": value, "finish_reason": "stop"}
    for body in (value, {"choices": [said], "usage": value}, {"done": True, "message": value}):
        for model in ("openai/local", "ollama/local"):
            with suppress(ModelFailed):
                completion = await sent(JSON, json.dumps(body), None, model)
                assert completion.text.encode() is not None
                assert (completion.input_tokens or 0) >= 0

import socket
import traceback

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from council_core.domain.failures import Cause
from council_core.presentation.messages import explain
from tests.adapters.models.asking import ask, failure_of
from tests.standins.models import Failure


@pytest.mark.parametrize(
    ("failure", "cause", "fix"),
    [
        (Failure.BAD_KEY, Cause.BAD_KEY, "check COUNCIL_API_KEY"),
        (Failure.NO_CREDIT, Cause.NO_CREDIT, "add credit"),
        (Failure.RETIRED, Cause.UNKNOWN_MODEL, "choose a current model"),
        (Failure.RATE_LIMIT, Cause.RATE_LIMIT, "wait"),
        (Failure.OUTAGE, Cause.OUTAGE, "try again"),
        (Failure.TOO_LONG, Cause.TOO_LONG, "larger context window"),
        (Failure.RESET, Cause.OUTAGE, "try again"),
    ],
)
async def test_one_attempt_names_the_cause_and_fix(
    server, models, model, on_text, failure, cause, fix, capfd
):
    server.on(always=True).fail(failure)

    failed = await failure_of(models.complete(ask(model), on_text))

    assert failed.cause is cause
    assert model in explain(failed.reason)
    assert fix in explain(failed.reason)
    assert server.key not in "".join(traceback.format_exception(failed))
    assert len(server.calls) == 1
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("failure", [Failure.EARLY_END, Failure.ERROR_EVENT])
async def test_half_a_stream_is_never_taken_for_an_answer(server, models, model, failure):
    server.on().fail(failure)
    assert (await failure_of(models.complete(ask(model), print))).cause is Cause.OUTAGE


@pytest.mark.parametrize(
    ("header", "seconds"), [(7, 7), ("Wed, 21 Oct 2015 07:28:00 GMT", 0), ("soon", None)]
)
async def test_retry_after_is_passed_on(server, models, model, on_text, header, seconds):
    server.on().fail(Failure.RATE_LIMIT, retry_after=header)
    assert (await failure_of(models.complete(ask(model), on_text))).retry_after == seconds


@pytest.mark.parametrize(
    ("status", "message", "cause"),
    [
        (400, "API key not valid. Please pass a valid API key.", Cause.BAD_KEY),
        (400, "the request exceeds the available context size", Cause.TOO_LONG),
        (400, "The model `llama3-70b` has been decommissioned", Cause.UNKNOWN_MODEL),
        (500, "image input is not supported - hint: provide the mmproj", Cause.REFUSED),
        (402, "Payment required", Cause.NO_CREDIT),
        (429, "You exceeded your current quota, please check your billing", Cause.RATE_LIMIT),
    ],
)
async def test_other_providers_wordings_are_understood(server, connect, status, message, cause):
    server.on(always=True).fail((status, "error", message))
    assert (await failure_of(connect("openai/local").check("openai/local"))).cause is cause


async def test_an_odd_refusal_is_quoted_without_secrets(server, connect, model):
    models = connect(model, key="hunter2")
    message = "Region blocked for {key} (sk-ab***cd) at https://bob:pw@proxy.example/v1"
    refusal = server.on(always=True).fail((400, "odd", message))

    failed = await failure_of(models.complete(ask(model)))
    refusal.remove()
    await models.complete(ask(model))

    assert failed.cause is Cause.REFUSED
    assert "(Region blocked for … … at …)" in explain(failed.reason)
    assert "JSON Schema" not in server.calls[-1].prompt, "the schema was not to blame"


async def test_a_filtered_answer_is_a_refusal(server, models, model, on_text):
    server.on().say("I", finish="content_filter")
    assert (await failure_of(models.complete(ask(model), on_text))).cause is Cause.REFUSED


async def test_a_server_that_is_down_is_named_by_its_setting(connect, model, on_text):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        models = connect(model, base=f"http://bob:hunter2@127.0.0.1:{unused.getsockname()[1]}/v1")
        failed = await failure_of(models.complete(ask(model), on_text))

    assert failed.cause is Cause.UNREACHABLE
    assert "COUNCIL_API_BASE" in explain(failed.reason)
    assert "hunter2" not in explain(failed.reason)


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("text/html", "<html>Sign in</html>"),
        ("application/json", "{}"),
        ("application/json", "[1]"),
        ("application/json", '{"choices": [{"message": {"content": 5}}]}'),
        ("text/event-stream", "data: {broken\n\n"),
    ],
)
async def test_a_server_that_is_not_a_model_is_told_apart(connect, on_text, kind, body):
    async def answer(request):
        return web.Response(text=body, content_type=kind)

    async with RawTestServer(answer) as other:
        models = connect("openai/local", base=str(other.make_url("/v1")))
        failed = await failure_of(models.complete(ask("openai/local"), on_text))

    assert failed.cause is Cause.MALFORMED


@pytest.mark.parametrize("name", ["no-such-model", "nobody/model", "openai/", ""])
async def test_a_name_with_no_provider_is_an_unknown_model(server, connect, name):
    assert (await failure_of(connect("openai/local").check(name))).cause is Cause.UNKNOWN_MODEL
    assert server.calls == []


async def test_a_check_gives_up_on_a_hung_server(server, connect):
    server.on().hold()
    failed = await failure_of(connect("openai/local").check("openai/local", timeout=0.05))
    assert failed.cause is Cause.TIMEOUT


@pytest.mark.parametrize("model", ["deepinfra/x", "groq/x", "mistral/x", "nvidia_nim/x"])
async def test_no_providers_client_retries_on_its_own(server, models, model):
    server.on().fail(Failure.OUTAGE)
    assert (await failure_of(models.complete(ask(model)))).cause is Cause.OUTAGE

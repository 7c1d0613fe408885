import socket
import traceback

import pytest

from council_adapters.models.failures import Fault
from council_adapters.models.routing import Router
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
    assert (await failure_of(connect("openai/local").complete(ask("openai/local")))).cause is cause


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


async def test_a_server_that_is_down_is_named_by_its_setting(connect, model, on_text):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        models = connect(model, base=f"http://bob:hunter2@127.0.0.1:{unused.getsockname()[1]}/v1")
        failed = await failure_of(models.complete(ask(model), on_text))

    assert failed.cause is Cause.UNREACHABLE
    assert "COUNCIL_API_BASE" in explain(failed.reason)
    assert "hunter2" not in explain(failed.reason)


@pytest.mark.parametrize("name", ["no-such-model", "nobody/model", "openai/", ""])
async def test_a_name_with_no_provider_is_an_unknown_model(server, connect, name):
    assert (
        await failure_of(connect("openai/local").complete(ask(name)))
    ).cause is Cause.UNKNOWN_MODEL
    assert server.calls == []


@pytest.mark.parametrize("model", ["deepinfra/x", "groq/x", "mistral/x", "nvidia_nim/x"])
async def test_no_providers_client_retries_on_its_own(server, models, model):
    server.on().fail(Failure.OUTAGE)
    assert (await failure_of(models.complete(ask(model)))).cause is Cause.OUTAGE


@pytest.mark.parametrize("base", [None, "http://127.0.0.1/v1"])
@pytest.mark.parametrize("cause", sorted(set(Cause) - {Cause.OVER_BUDGET}))
def test_every_cause_has_words_that_name_the_model(cause, base):
    route = Router("openai/local", base, "key", {}).route("openai/local")
    assert "openai/local" in explain(Fault(cause=cause).explain(route).reason)

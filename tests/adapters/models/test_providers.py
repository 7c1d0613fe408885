"""The default models, each at a stand-in that keeps its provider's rules."""

import json
from collections import defaultdict

import pytest

from council_adapters.models.client import LiteLLMModels
from council_adapters.models.routing import PROVIDERS
from council_core.debate.formats.deliberation import answers
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.domain.failures import Cause
from council_core.ports.models import Image, Message, ModelFailed, ModelRequest
from council_core.presentation.messages import explain
from council_core.services.model_calls.output_schema import Form
from tests.adapters.models.asking import ask, failure_of
from tests.standins.models import Failure
from tests.standins.models.cache import bill
from tests.standins.models.dialects import tokens

DEFAULTS = sorted({m for p in PROVIDERS.values() for m in (p.default, *p.families.values())})
OPENAI, CLAUDE, GEMINI, GROQ, OPENROUTER = (
    PROVIDERS[name].default for name in ("openai", "anthropic", "gemini", "groq", "openrouter")
)
CHOICES = defaultdict(lambda: ['Buy the 27" screen', "two\nlines"])
KINDS = [kind for kind in vars(answers).values() if isinstance(getattr(kind, "purpose", 0), str)]


@pytest.fixture
async def hosted(server):
    environ = {provider.keys[0]: server.key for provider in PROVIDERS.values()}
    environ |= {f"{name.upper()}_API_BASE": server.url_of(name) for name in PROVIDERS}
    models = LiteLLMModels(None, None, None, environ)
    yield models
    await models.aclose()


def request_for(model, form, text="Ship on Friday?", images=()):
    messages = [Message("system", prompt("shared.system")), Message("user", text, images)]
    return ModelRequest(model, messages, form.answer.purpose, form.schema(), form.answer.max_tokens)


@pytest.mark.parametrize("model", DEFAULTS)
async def test_every_kind_of_call_is_answered_and_counted(server, hosted, model):
    images = [Image("image/png", b"\x89PNG")] if hosted.profile(model).sees_images else []
    for kind in KINDS:
        form, pieces = Form(kind, CHOICES), []
        request = request_for(model, form, images=images)

        completion = await hosted.complete(request, pieces.append if kind.prose else None)

        call = server.calls[-1]
        assert form.read(completion.text) == form.read(call.answer)
        assert "".join(pieces) == (call.answer if kind.prose else "")
        assert (call.key, len(call.images)) == (server.key, len(images))
        assert completion.output_tokens == len(tokens(call.answer)) + call.thinking
        assert completion.cost > 0
        assert "max_retries" not in call.body
    refused = [call for call in server.calls if call.status != 200]
    takes_no_schema = model.startswith(("deepseek/", "deepinfra/"))
    assert refused == (server.calls[:1] if takes_no_schema else [])


@pytest.mark.parametrize("model", [CLAUDE, "openrouter/anthropic/claude-fable-5.2"])
async def test_claude_is_asked_to_explain_and_peoples_words_are_kept(server, hosted, model):
    form, question = Form(answers.TurnAnswer, CHOICES), "Should we log\n`reasoning`?"
    text = f"{fenced('question', question)}\n\n{prompt('turn.opening', options='')}"
    server.on().answer(explanation="It is too soon.")

    completion = await hosted.complete(request_for(model, form, text))

    [call] = server.calls
    assert question in call.prompt
    assert "reasoning" not in json.dumps(call.body).replace(json.dumps(question)[1:-1], "")
    assert form.read(completion.text).reasoning == "It is too soon."
    assert form.prose_so_far(completion.text[:22]) == "It is"


async def test_claude_behind_the_councils_own_address_is_asked_as_any_model_is(server, connect):
    await connect(CLAUDE).complete(ask(CLAUDE))
    assert "reasoning" in server.calls[0].schema["properties"]


async def test_a_choice_with_a_double_quote_comes_back_as_it_was_offered(server, hosted):
    form = Form(answers.BallotAnswer, CHOICES)

    completion = await hosted.complete(request_for(OPENAI, form))

    assert len(server.calls) == 1
    assert form.read(completion.text).choice == 'Buy the 27" screen'


async def test_an_account_that_may_not_stream_gets_whole_answers(server, hosted):
    message = "Your organization must be verified to stream this model."
    server.on(when=lambda call: call.streamed, always=True).fail((400, "unsupported", message))
    pieces = []

    for _ in range(2):
        await hosted.complete(ask(OPENAI), pieces.append)

    assert pieces == [call.answer for call in server.calls[1:]]
    assert all("response_format" in call.body for call in server.calls)


async def test_one_answer_that_missed_the_schema_does_not_end_its_use(server, hosted):
    server.on().fail((400, "json_validate_failed", "Failed to generate JSON."))

    for _ in range(2):
        await hosted.complete(ask(GROQ))

    assert ["response_format" in call.body for call in server.calls] == [True, False, True]


async def test_google_is_asked_again_without_limits_when_it_gives_no_reason(server, hosted):
    server.on().fail((400, "invalid", "Request contains an invalid argument."))

    await hosted.complete(ask(GEMINI))

    schema = server.calls[1].body["generationConfig"]["response_json_schema"]
    assert "maxItems" not in schema["properties"]["sources"]


GOOGLE_QUOTA = "You exceeded your current quota.\n* Quota exceeded for metric: requests, limit: "
GOOGLE_DAILY = f"{GOOGLE_QUOTA}20\nquotaId: GenerateRequestsPerDayPerProjectPerModel-FreeTier"
GROQ_QUOTA = "Request too large for model `x` on tokens per minute (TPM): Limit 8000"


@pytest.mark.parametrize(
    ("model", "failure", "cause", "fix"),
    [
        (GEMINI, Failure.BAD_KEY, Cause.BAD_KEY, "check GEMINI_API_KEY"),
        (GEMINI, Failure.NO_CREDIT, Cause.NO_CREDIT, "add credit"),
        (GEMINI, Failure.TOO_LONG, Cause.TOO_LONG, "less evidence"),
        (GEMINI, Failure.RETIRED, Cause.UNKNOWN_MODEL, "a current model"),
        (GEMINI, (429, "", GOOGLE_QUOTA + "0, model: x"), Cause.NO_CREDIT, "a higher plan"),
        (GROQ, (413, "rate_limit_exceeded", GROQ_QUOTA), Cause.NO_CREDIT, "a higher plan"),
        (
            CLAUDE,
            (400, "", "You have reached your specified API usage limits."),
            Cause.NO_CREDIT,
            "add credit",
        ),
        (
            PROVIDERS["xai"].default,
            (403, "", "Your newly created team doesn't have any credits yet."),
            Cause.NO_CREDIT,
            "add credit",
        ),
        (GEMINI, (429, "", GOOGLE_DAILY), Cause.NO_CREDIT, "the daily quota"),
        (GROQ, (429, "", "Rate limit reached on tokens per day (TPD)"), Cause.NO_CREDIT, "daily"),
        (OPENROUTER, (429, "", "Rate limit: free-models-per-day"), Cause.NO_CREDIT, "daily"),
        (CLAUDE, (400, "", "Grammar compilation rate limit exceeded"), Cause.RATE_LIMIT, "wait"),
        (CLAUDE, Failure.NO_CREDIT, Cause.NO_CREDIT, "“Your credit balance is too low”"),
        (OPENAI, (404, "", "Your organization must be verified"), Cause.UNKNOWN_MODEL, "verified"),
        (
            OPENROUTER,
            (404, "", "No endpoints match your data policy"),
            Cause.UNKNOWN_MODEL,
            "policy",
        ),
        (OPENAI, (403, "", "This project is archived"), Cause.BAD_KEY, "project is archived"),
        (OPENROUTER, (403, "", "Key limit exceeded"), Cause.NO_CREDIT, "add credit"),
        (OPENROUTER, (403, "", "x requires moderation on y"), Cause.REFUSED, "moderation"),
        (OPENAI, (403, "", "Country, region, or territory not supported"), Cause.REFUSED, "region"),
    ],
)
async def test_a_new_accounts_troubles_are_named(
    server, hosted, on_text, model, failure, cause, fix
):
    server.on().fail(failure)

    with pytest.raises(ModelFailed) as caught:
        await hosted.complete(ask(model), on_text)

    assert caught.value.cause is cause
    assert fix in explain(caught.value.reason)


async def test_googles_wait_is_read_from_its_message(server, hosted, on_text):
    server.on().fail((429, "", GOOGLE_QUOTA + "20, model: x\nPlease retry in 7.25s."))

    with pytest.raises(ModelFailed) as caught:
        await hosted.complete(ask(GEMINI), on_text)

    assert (caught.value.cause, caught.value.retry_after) == (Cause.RATE_LIMIT, 7.25)


async def test_a_model_that_ollama_lacks_is_to_be_pulled(server, connect):
    server.on().fail((404, "", "model 'qwen3' not found"))
    attempt = connect("ollama/qwen3").complete(ask("ollama/qwen3"))

    failed = await failure_of(attempt, "run ollama pull qwen3")

    assert "“model 'qwen3' not found”" in explain(failed.reason)


async def test_an_azure_deployment_is_known_by_its_first_answer(server, connect, on_text):
    models = connect("azure/prod", base=server.url_of("azure"))
    assert models.profile("azure/prod").window == 128_000

    completion = await models.complete(ask("azure/prod"), on_text)

    profile = models.profile("azure/prod")
    assert [call.status for call in server.calls] == [200]
    assert (profile.window, profile.sees_images, profile.self_hosted) == (922_000, True, False)
    assert completion.cost == pytest.approx(bill(server.calls[0]))
    await models.complete(ask("azure/prod"), on_text)
    assert server.calls[1].body["prompt_cache_options"] == {"mode": "explicit"}


async def test_a_server_that_wants_the_newer_limit_gets_it(server, connect):
    models = connect("openai/prod", base=server.url_of("azure"))

    for _ in range(2):
        await models.complete(ask("openai/prod"))

    assert [call.status for call in server.calls] == [400, 200, 200]
    assert "response_format" in server.calls[2].body


@pytest.mark.parametrize(
    "model",
    [
        "bedrock/us.anthropic.claude-sonnet-5-5",
        "bedrock/converse/global.anthropic.claude-sonnet-5-5",
        "bedrock/arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-sonnet-5-5",
        "azure/gpt-6.2-sol",
        "vertex_ai/claude-sonnet-5-5",
    ],
)
def test_a_clouds_name_for_a_model_has_its_price_window_and_vision(connect, model):
    profile = connect(model, base=None).profile(model)
    assert profile.output_price >= 1e-5
    assert (profile.window > 900_000, profile.sees_images) == (True, True)

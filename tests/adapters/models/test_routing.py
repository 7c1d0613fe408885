import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from council_adapters.models import catalog
from council_adapters.models.client import LiteLLMModels
from council_adapters.models.routing import PROVIDERS
from council_core.domain.failures import Cause
from council_core.ports.models import ModelFailed, ModelProfile
from tests.adapters.models.asking import ask, failure_of
from tests.refusals import refused
from tests.standins.models import ModelStandin

PANEL = ["gpt", "opus", "gemini", "llama", "sonnet"]
CLAUDE = "anthropic/claude-sonnet-5-5"


def with_keys(*names, model=None):
    return LiteLLMModels(model, None, None, dict.fromkeys(names, "key"))


def seated(models, families=PANEL):
    return [models.default_for(family, seat) for seat, family in enumerate(families)]


@pytest.mark.parametrize("provider", PROVIDERS.values(), ids=PROVIDERS)
def test_every_default_is_listed_priced_and_not_retiring(provider):
    for model in [provider.default, *provider.families.values()]:
        listing = catalog.find(model)
        assert listing, model
        assert listing.retires is None, model
        assert listing.output_price, model


@pytest.mark.parametrize("prefix", PROVIDERS)
def test_any_one_key_runs_every_seat(prefix):
    for key in PROVIDERS[prefix].keys:
        models = with_keys(key)
        seats = seated(models, [*PANEL, None])
        assert {model.split("/")[0] for model in seats} == {prefix}
        assert set(seats) == set(models.available())


def test_several_keys_spread_the_panel_by_family_and_other_seats_in_turn():
    models = with_keys("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "DEEPINFRA_API_KEY")

    assert all(f in model.lower() for f, model in zip(PANEL, seated(models), strict=True))
    assert len(set(seated(models, [None] * 4))) == 4


def test_a_chosen_model_beats_every_key():
    models = with_keys("OPENAI_API_KEY", "ANTHROPIC_API_KEY", model="ollama/llama3")
    assert set(seated(models)) == set(models.available()) == {"ollama/llama3"}


def test_blank_settings_are_no_settings():
    models = LiteLLMModels(" ", "", "", {"OPENAI_API_KEY": " "})
    assert (models.default_for("gpt", 0), models.available()) == (None, [])


@pytest.mark.parametrize(
    ("model", "base"),
    [("openai/local", "localhost:8080"), ("openai/local", "http://["), (None, "http://localhost")],
)
def test_an_address_that_cannot_be_used_is_refused_at_once(model, base):
    with refused("INVALID_SETTING", match="COUNCIL_API_BASE"):
        LiteLLMModels(model, base, None, {"OPENAI_API_KEY": "stray"})


async def test_another_providers_model_gets_neither_our_address_nor_our_key(server, connect):
    async with ModelStandin() as other:
        environ = {"ANTHROPIC_API_KEY": "its-own", "ANTHROPIC_API_BASE": other.origin}
        await connect("openai/local", environ=environ).complete(ask(CLAUDE))

    assert [call.key for call in other.calls] == ["its-own"]
    assert server.calls == []


async def test_a_missing_key_is_named_before_any_call(connect):
    failed = await failure_of(
        connect("openai/local").complete(ask(CLAUDE)), "set ANTHROPIC_API_KEY"
    )
    assert failed.cause is Cause.BAD_KEY


async def test_a_mangled_key_is_named_before_any_call(connect):
    models = connect("openai/local", key="sk-one\ntwo")
    await failure_of(models.complete(ask("openai/local")), "COUNCIL_API_KEY holds a character")


async def test_a_local_server_needs_no_key(connect, model):
    assert (await connect(model, key=None).complete(ask(model))).text


def test_profiles_come_from_the_map_or_are_cautious():
    local = LiteLLMModels("openai/local", "http://localhost/v1", None, {})
    roomy = LiteLLMModels("openai/local", "http://localhost/v1", None, {}, window=32_000)

    assert local.profile(CLAUDE) == ModelProfile(
        1_000_000, True, 2e-6, 1e-5, "anthropic", caches_prompts=True, thinking_tokens=1000
    )
    assert local.profile("openai/local") == ModelProfile(
        8192, server="localhost:80", self_hosted=True
    )
    assert not local.profile("openai/gpt-6.2-sol").self_hosted
    assert roomy.profile("openai/local").window == 32_000
    assert roomy.profile(CLAUDE).window == 1_000_000
    assert local.profile("").input_price is None


@pytest.mark.parametrize("model", ["openai/local", CLAUDE])
async def test_a_login_in_the_address_becomes_basic_authentication(connect, model):
    seen = []

    async def answer(request):
        seen.append(request.headers.getall("Authorization"))
        return web.Response(status=401)

    async with RawTestServer(answer) as proxy:
        base = proxy.make_url("/v1").with_user("bob").with_password("p@ss")
        with pytest.raises(ModelFailed):
            await connect(model, base=str(base)).complete(ask(model))

    assert {tuple(headers) for headers in seen} == {("Basic Ym9iOnBAc3M=",)}

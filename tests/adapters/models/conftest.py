import pytest

from council_adapters.models.client import LiteLLMModels
from tests.standins.models import ModelStandin


@pytest.fixture
async def server():
    async with ModelStandin() as standin:
        yield standin


@pytest.fixture
async def connect(server):
    """Makes clients whose COUNCIL_MODEL is served by the stand-in."""
    made = []

    def make(model, *, base=server.url, key=server.key, environ=None, window=None):
        made.append(LiteLLMModels(model, base, key, environ or {}, window=window))
        return made[-1]

    yield make
    for models in made:
        await models.aclose()


@pytest.fixture(params=["openai/local", "xai/local", "anthropic/claude-sonnet-5-5"])
def model(request):
    """One that is read directly, and one through litellm in each of the stand-in's APIs."""
    return request.param


@pytest.fixture
def models(connect, model):
    return connect(model)


@pytest.fixture(params=[None, lambda text: None], ids=["whole", "streamed"])
def on_text(request):
    return request.param

import asyncio
import math
import socket
import sys

import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer
from platformdirs import user_cache_path

from council_adapters.embeddings.choice import embedder_for
from council_adapters.embeddings.local import MULTILINGUAL, LocalEmbedder
from council_adapters.embeddings.worker import pieces
from council_core.ports.documents import EmbeddingUnavailable
from council_core.presentation.messages import explain
from tests.refusals import refused
from tests.standins.models import ModelStandin
from tests.standins.models.answers import embedding

KEY = "sk-test-0123456789"


def chosen(setting, base=None, cache_dir="unused", **options):
    return embedder_for(setting, api_base=base, api_key=KEY, cache_dir=cache_dir, **options)


@pytest.fixture
async def locked():
    """A server that turns everything away, quoting the key as some providers do."""

    async def refuse(request):
        server.requests += 1
        return web.json_response({"error": {"message": f"Bad key {KEY}"}}, status=401)

    async with RawTestServer(refuse) as server:
        server.requests, server.url = 0, str(server.make_url("")).rstrip("/")
        yield server


def test_none_turns_embeddings_off():
    assert chosen(" None ") is None


async def test_the_local_model_finds_meaning_even_after_a_cancelled_call():
    embedder = LocalEmbedder(user_cache_path("council-tests"), patience=60)
    try:
        [question] = await embedder.embed(["How many customers leave us?"])
    except EmbeddingUnavailable as reason:
        pytest.skip(explain(reason))
    abandoned = asyncio.create_task(embedder.embed(["Something else"] * 40))
    await asyncio.sleep(0)
    abandoned.cancel()

    texts = ["The office is green.", "", "\ud800", "long " * 9000, "Subscriber churn rose to 7%."]
    vectors = np.array(await embedder.embed(texts))
    embedder._child.kill()
    with refused(kind=EmbeddingUnavailable, match="stopped"):
        await embedder.embed(["text"])
    await embedder.aclose()

    assert np.linalg.norm(vectors, axis=1) == pytest.approx([1] * 5, abs=1e-4)
    assert (vectors @ question).argmax() == 4


def test_the_multilingual_model_comes_with_its_floor():
    embedder = chosen("Multilingual")
    assert (embedder.name, embedder.floor) == (MULTILINGUAL.name, MULTILINGUAL.floor)


@pytest.mark.parametrize("passage", ["成本上涨了。" * 150, "Los costes subieron. " * 45])
def test_a_model_with_a_short_window_is_given_all_of_a_passage(passage):
    cut = pieces(passage, MULTILINGUAL.window)
    assert "".join(cut).replace(" ", "") == passage.replace(" ", "")
    assert max(len(each.encode()) for each in cut) <= MULTILINGUAL.window


async def test_a_model_that_cannot_be_had_is_not_asked_for_again(locked, tmp_path, monkeypatch):
    pytest.importorskip("fastembed")
    monkeypatch.setenv("HF_ENDPOINT", locked.url)
    monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
    embedder, requests = chosen(None, cache_dir=tmp_path), []
    for _ in range(2):
        with refused(kind=EmbeddingUnavailable, match="could not be downloaded"):
            await embedder.embed(["text"])
        requests.append(locked.requests)
    assert requests[0] == requests[1]


async def test_callers_do_not_wait_out_a_slow_start(locked, tmp_path, monkeypatch):
    pytest.importorskip("fastembed")
    monkeypatch.setenv("HF_ENDPOINT", locked.url)
    embedder = LocalEmbedder(tmp_path, patience=0)
    with refused(kind=EmbeddingUnavailable, match="still downloading"):
        await embedder.embed(["text"])
    await embedder.aclose()


async def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "fastembed", None)
    with refused(kind=EmbeddingUnavailable, match=r"\.\[embeddings\]"):
        await chosen(None).embed(["text"])


@pytest.mark.parametrize(
    ("model", "path"), [("openai/mini", "/v1"), ("ollama/mini", ""), ("ollama_chat/mini", "/v1/")]
)
async def test_a_hosted_model_gives_unit_vectors_in_order(model, path):
    texts = [f"passage {number}" for number in range(70)]
    async with ModelStandin() as server:
        vectors = await chosen(model, server.origin + path).embed(texts)
    assert (server.embedded, server.looked_up) == (texts, [])
    for text, vector in zip(texts, vectors, strict=True):
        served = np.array(embedding(text))
        assert vector == pytest.approx(served / math.hypot(*served))


async def test_a_hosted_failure_is_explained_without_the_key_and_remembered(locked):
    embedder = chosen("openai/embedder", locked.url)
    for _ in range(2):
        with refused(kind=EmbeddingUnavailable, match="COUNCIL_API_KEY") as failed:
            await embedder.embed(["text"])
        assert KEY not in explain(failed.value)
    assert locked.requests == 1


async def test_a_server_that_is_not_running_is_said_to_be_out_of_reach():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        embedder = chosen("ollama/embedder", f"http://127.0.0.1:{reserved.getsockname()[1]}")
        with refused(kind=EmbeddingUnavailable, match="running"):
            await embedder.embed(["text"])


async def test_the_chat_models_server_and_key_are_kept_from_another_provider(locked):
    embedder = chosen("openai/embedder", locked.url, chat_model="anthropic/local", environ={})
    with refused(kind=EmbeddingUnavailable, match="OPENAI_API_KEY"):
        await embedder.embed(["text"])
    assert locked.requests == 0

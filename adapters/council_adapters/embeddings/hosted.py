"""Any embedding model that litellm can reach."""

import asyncio
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from yarl import URL

from council_adapters.models import litellm_loader
from council_adapters.models.failures import Fault
from council_adapters.models.litellm_transport import address_of, as_fault
from council_adapters.models.routing import Route, Router
from council_core.domain.failures import Cause
from council_core.ports.documents import EmbeddingUnavailable
from council_core.ports.models import ModelFailed
from council_core.reasons import Reason

_BATCH = 32
_SECONDS = 30
_RETRY_SECONDS = 30


class HostedEmbedder:
    def __init__(self, model: str, router: Router) -> None:
        self.name = model
        self.floor: float | None = None
        self._router = router
        self._failure: Reason | None = None
        self._failed_until = 0.0

    async def price(self) -> float | None:
        return await asyncio.to_thread(_listed_price, self.name)

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        if time.monotonic() < self._failed_until:
            raise EmbeddingUnavailable("EMBEDDING_UNAVAILABLE.hosted", reason=self._failure)
        vectors = []
        try:
            route = await asyncio.to_thread(self._prepare)
            for start in range(0, len(texts), _BATCH):
                vectors += await _request(route, texts[start : start + _BATCH])
        except ModelFailed as failure:
            self._failure = failure.reason
            self._failed_until = time.monotonic() + _RETRY_SECONDS
            raise EmbeddingUnavailable(
                "EMBEDDING_UNAVAILABLE.hosted", reason=self._failure
            ) from None
        return vectors

    def _prepare(self) -> Route:
        route = self._router.route(self.name)
        _warm_up(_as_called(route).model)
        return route


def _as_called(route: Route) -> Route:
    """Reaches Ollama by OpenAI's API, since for its own litellm blocks the loop with a look-up."""
    if not route.is_ollama:
        return route
    base = URL(route.base or "")
    base = base.with_path(base.path.rstrip("/").removesuffix("/v1") + "/v1", keep_query=True)
    return replace(route, model=f"openai/{route.name}", base=str(base))


@cache
def _listed_price(model: str) -> float | None:
    listed = litellm_loader.load().model_cost
    entry = listed.get(model) or listed.get(model.partition("/")[2]) or {}
    price: float | None = entry.get("input_cost_per_token")
    return price


@cache
def _warm_up(model: str) -> None:
    """Makes litellm do the imports that would stall the event loop in its first call."""
    with suppress(Exception):  # The real call will report whatever is wrong with the model.
        litellm_loader.load().embedding(model, ["Ready?"], mock_response=[1.0])
        import openai.resources  # noqa: F401


async def _request(route: Route, texts: Sequence[str]) -> list[list[float]]:
    called = _as_called(route)
    try:
        async with asyncio.timeout(_SECONDS):
            with as_fault():
                response = await litellm_loader.load().aembedding(
                    model=called.model,
                    input=[text or " " for text in texts],  # OpenAI rejects an empty text.
                    api_key=route.key,
                    max_retries=1,
                    **address_of(called),
                )
    except TimeoutError:
        raise Fault(cause=Cause.TIMEOUT).explain(route) from None
    except Fault as fault:
        raise fault.explain(route) from None
    with suppress(LookupError, TypeError, ZeroDivisionError):
        items = sorted(response.data, key=lambda item: item["index"])
        if len(items) == len(texts):
            return [_unit(item["embedding"]) for item in items]
    raise Fault(cause=Cause.MALFORMED).explain(route)


def _unit(vector: Any) -> list[float]:
    length = math.hypot(*vector)
    return [value / length for value in vector]

"""Calls any provider through `litellm.acompletion`."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from typing import Any

import aiohttp
from yarl import URL

from council_adapters.models import litellm_loader
from council_adapters.models.failures import Fault
from council_adapters.models.payload import Payload
from council_adapters.models.response import ResponseReader
from council_adapters.models.routing import Route
from council_core.domain.failures import Cause
from council_core.reasons import Reason


def warm_up(route: Route) -> None:
    """Makes litellm do the imports that would stall the event loop in its first call."""
    litellm = litellm_loader.load()
    with suppress(Exception):  # The real call will report whatever is wrong with the model.
        messages = [{"role": "user", "content": "Ready?"}]
        litellm.completion(route.model, messages, api_key=route.key, mock_response="Yes.")


async def send(route: Route, payload: Payload, reader: ResponseReader) -> None:
    litellm = litellm_loader.load()
    options = deepcopy(payload.options)  # Some of litellm's translations edit the schema in place.
    if route.provider in litellm.openai_compatible_providers:
        # For some of these litellm drops max_retries, and the OpenAI client then tries three times.
        options["allowed_openai_params"] = ["max_retries"]
    with as_fault():
        response = await litellm.acompletion(
            model=route.model,
            messages=payload.messages,
            api_key=route.key,
            max_retries=0,
            **address_of(route),
            **options,
        )
    if not payload.streamed:
        reader.add(response.model_dump(warnings=False))
        return
    # Without `async with`, the socket outlives an exception raised in this loop.
    async with response as stream:
        while chunk := await _next_chunk(stream):
            reader.add(chunk)
            reader.flush()
    # litellm makes up a clean ending for a stream in which it understood nothing.
    if not reader.length and reader.finish == "stop":
        raise Fault(seen=Reason.of("MODEL_FAULT.empty"))


async def _next_chunk(stream: Any) -> Any:
    with as_fault():
        chunk = await anext(stream, None)
        return chunk and chunk.model_dump(warnings=False)


async def aclose() -> None:
    litellm = litellm_loader.load()
    await litellm.close_litellm_async_clients()
    litellm.in_memory_llm_clients_cache.flush_cache()


def address_of(route: Route) -> dict[str, Any]:
    """Returns the arguments that send one of litellm's calls to the route's server."""
    if route.base is None:
        return {}
    url = URL(route.base)
    base = str(url.with_user(None))
    if route.provider == "anthropic":
        # litellm adds /v1 here, and people write it anyway, as for every other server.
        base = base.rstrip("/").removesuffix("/v1")
    if not (url.user or url.password):
        return {"api_base": base}
    login = b64encode(f"{url.user or ''}:{url.password or ''}".encode()).decode()
    return {"api_base": base, "extra_headers": {"Authorization": f"Basic {login}"}}


@contextmanager
def as_fault() -> Iterator[None]:
    """Raises a `Fault` in place of whatever litellm raises."""
    try:
        yield
    except Exception as error:  # litellm's errors have no common base of their own.
        raise _fault(error) from None


def _fault(error: Any) -> Fault:
    # litellm reports a refused connection as a 500, and drops providers' error codes. The truth
    # is further down the chain.
    texts = []
    link: BaseException | None = error
    while link:
        if isinstance(link, aiohttp.ClientConnectorError):
            return Fault(cause=Cause.UNREACHABLE)
        texts.append(str(link))
        link = link.__cause__ or link.__context__
    error = getattr(error, "original_exception", None) or error
    headers = getattr(error, "litellm_response_headers", None) or {}
    status = getattr(error, "status_code", None)
    return Fault(
        status if isinstance(status, int) and status >= 300 else 500,
        "\n".join([str(error), *texts]),
        headers.get("retry-after"),
    )

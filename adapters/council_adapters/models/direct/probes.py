"""Asks a server how large a context it gives a model, in each way that servers can say."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
from yarl import URL

from council_adapters.models.direct import ollama
from council_adapters.models.direct.bodies import parse, read_body
from council_adapters.models.direct.endpoint import endpoint_of
from council_adapters.models.failures import Fault
from council_adapters.models.profiles import SMALLEST_WINDOW, ServerReport
from council_adapters.models.routing import Route

PATIENCE = 2.0
"""Seconds. Servers answer these even while their model is busy."""

# In the model lists of LM Studio, vLLM, OpenRouter and Groq.
_WINDOW_FIELDS = ("loaded_context_length", "max_model_len", "context_length", "context_window")
_UNEXPECTED_SHAPE = (AttributeError, LookupError, TypeError, ValueError)

_Question = tuple[URL, Any, Callable[[Any], ServerReport]]


async def probe(session: aiohttp.ClientSession, route: Route) -> ServerReport | None:
    """Returns what the server says, which may be nothing, or None if it is down or starting.

    Raises:
        TimeoutError: It did not answer in time.
    """
    async with asyncio.timeout(PATIENCE):
        for url, body, read in _questions(route):
            method = session.post if body else session.get
            try:
                async with method(url, json=body, **endpoint_of(route).options) as response:
                    # Ollama answers for every model that it has, so this one is not pulled yet.
                    if response.status in (502, 503) or (route.is_ollama and not response.ok):
                        return None
                    with suppress(Fault, ArithmeticError, *_UNEXPECTED_SHAPE):
                        report = read(parse(await read_body(response)))
                        if (report.window or 0) >= SMALLEST_WINDOW:
                            return report
            except (aiohttp.ClientError, aiohttp.http.HttpProcessingError):
                return None
    return ServerReport()


def _questions(route: Route) -> list[_Question]:
    """Returns each address to try, with any body for it, and the way to read its answer."""
    endpoint, listed = endpoint_of(route), partial(_from_model_list, route.name)
    if route.is_ollama:
        return [(endpoint.own_url("api/show"), {"model": route.name}, ollama.report)]
    questions: list[_Question] = [
        (endpoint.openai_url("models"), None, listed),
        (endpoint.own_url("props"), None, _from_llama_cpp),
        (endpoint.own_url("api/v0/models"), None, listed),  # LM Studio's
    ]
    return questions if route.base else questions[:1]


def _from_llama_cpp(props: Any) -> ServerReport:
    window = props["default_generation_settings"]["n_ctx"]
    return ServerReport(int(window), bool(props.get("modalities", {}).get("vision")))


def _from_model_list(name: str, listed: Any) -> ServerReport:
    models = listed["data"]
    # A server with one model answers to any name.
    [model] = models if len(models) == 1 else [each for each in models if each["id"] == name]
    windows = [int(model[field]) for field in _WINDOW_FIELDS if model.get(field)]
    inputs = model.get("architecture", {}).get("input_modalities", ())
    return ServerReport(windows[0], model.get("type") == "vlm" or "image" in inputs)

"""The fast way to servers that speak OpenAI's API: litellm writes the request, aiohttp sends it.

litellm builds several objects for every streamed chunk, which fills a core at a few debates.
"""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from ssl import SSLContext
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from pydantic_core import from_json
from yarl import URL

from council_adapters.models import catalog, litellm_loader
from council_adapters.models.failures import Fault
from council_adapters.models.pacing import Pacer
from council_adapters.models.payload import Payload
from council_adapters.models.reply import Reply
from council_adapters.models.routing import Route
from council_core.domain.failures import Cause

# Each provider, and the litellm provider whose requests it takes. Ollama is asked through its
# OpenAI API, because litellm's own client for it makes blocking look-ups on the event loop.
_DIALECTS = {
    "openai": "openai",
    "openrouter": "openrouter",
    "hosted_vllm": "hosted_vllm",
    "llamafile": "llamafile",
    "lm_studio": "lm_studio",
    "ollama": "openai",
    "ollama_chat": "openai",
}
_HOSTED = {"openai": "https://api.openai.com/v1", "openrouter": "https://openrouter.ai/api/v1"}
_TIMEOUT = aiohttp.ClientTimeout(sock_connect=15)  # The deadline for the answer is the caller's.
_MAX_BYTES = 32 << 20
_DONE = b"[DONE]"
FIRST_WORDS = 24
"""Characters of an answer that are read the moment that they come, however busy we are."""


def serves(route: Route) -> bool:
    listing = catalog.find(route.model)
    chat = listing.speaks_chat if listing else not route.name.startswith("responses/")
    return chat and route.provider in _DIALECTS


def warm_up(route: Route) -> None:
    _endpoint(route)
    _body(route, Payload([{"role": "user", "content": "Ready?"}], {}, 1), streamed=True)


class Direct:
    def __init__(self) -> None:
        self._sessions: dict[str, aiohttp.ClientSession] = {}
        self._pacer = Pacer()

    async def send(self, route: Route, payload: Payload, reply: Reply) -> None:
        endpoint = _endpoint(route)
        try:
            # Leaving this block before the end of the body closes the connection.
            async with self._session(endpoint.url.scheme).post(
                endpoint.url,
                json=_body(route, payload, streamed=reply.streamed),
                headers=endpoint.headers,
                proxy=endpoint.proxy,
                ssl=endpoint.ssl,
                allow_redirects=False,
            ) as response:
                await _read(response, reply, self._pacer)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            raise Fault(cause=Cause.UNREACHABLE) from None
        except aiohttp.ClientError:
            raise Fault(text="the connection broke") from None

    async def aclose(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    def _session(self, scheme: str) -> aiohttp.ClientSession:
        if scheme not in self._sessions:
            # llama.cpp hangs up after a stream without saying so, which breaks the next call on
            # that connection. Only a TLS handshake is dear enough to be worth reusing.
            connector = aiohttp.TCPConnector(limit=0, force_close=scheme == "http")
            self._sessions[scheme] = aiohttp.ClientSession(
                connector=connector, cookie_jar=aiohttp.DummyCookieJar(), timeout=_TIMEOUT
            )
        return self._sessions[scheme]


@dataclass(frozen=True)
class _Endpoint:
    url: URL
    headers: dict[str, str]
    proxy: str | None
    ssl: SSLContext | bool


@lru_cache(maxsize=256)
def _endpoint(route: Route) -> _Endpoint:
    litellm_loader.load()
    from litellm.llms.custom_httpx.http_handler import get_ssl_configuration

    base = URL(route.base or _HOSTED[route.provider])
    path = base.path.rstrip("/").removesuffix("/chat/completions")
    if route.provider.startswith("ollama"):
        path = path.removesuffix("/v1") + "/v1"
    # aiohttp's trust_env would look the proxy up again, in a thread, for every call.
    nearby = base.host in ("localhost", "127.0.0.1", "::1") or proxy_bypass(base.host or "")
    return _Endpoint(
        url=base.with_path(f"{path}/chat/completions").with_query(base.query),
        # A user name in the address takes this header, for basic authentication.
        headers={} if base.user or base.password else {"Authorization": f"Bearer {route.key}"},
        proxy=None if nearby else getproxies().get(base.scheme),
        ssl=tls if isinstance(tls := get_ssl_configuration(), SSLContext) else bool(tls),
    )


def _body(route: Route, payload: Payload, *, streamed: bool) -> Any:
    config, options = _dialect(_DIALECTS[route.provider], route.name, payload.max_tokens)
    options = options | payload.options
    if streamed:
        options |= {"stream": True, "stream_options": {"include_usage": True}}
    return config.transform_request(route.name, payload.messages, options, {}, {})


@lru_cache(maxsize=1024)
def _dialect(provider: str, name: str, max_tokens: int) -> tuple[Any, dict[str, Any]]:
    """litellm's writer of requests for a model, and the model's own words for the options."""
    litellm = litellm_loader.load()
    config = litellm.utils.ProviderConfigManager.get_provider_chat_config(
        name, litellm.LlmProviders(provider)
    )
    options = litellm.get_optional_params(name, custom_llm_provider=provider, max_tokens=max_tokens)
    return config, {k: v for k, v in options.items() if k not in ("extra_body", "stream")}


async def _read(response: aiohttp.ClientResponse, reply: Reply, pacer: Pacer) -> None:
    if response.status != 200:
        text = (await _whole(response))[:20_000].decode(errors="replace")
        raise Fault(response.status, text, response.headers.get("Retry-After"))
    if reply.streamed and response.content_type != "application/json":
        with pacer.counting():
            await _read_events(response, reply, pacer)
        return
    reply.add(_parse(await _whole(response)))
    if not (reply.finish or reply.text):
        raise Fault(cause=Cause.MALFORMED)


async def _read_events(response: aiohttp.ClientResponse, reply: Reply, pacer: Pacer) -> None:
    unfinished = b""
    while received := await _receive(response):
        *lines, unfinished = (unfinished + received).split(b"\n")
        events = [line[5:].strip() for line in lines if line.startswith(b"data:")]
        reply.add_all(_parse(data) for data in takewhile(lambda e: e != _DONE, events) if data)
        if _DONE in events:
            await _drain(response)
            return
        if len(reply.text) > FIRST_WORDS:
            await pacer.rest(response)
    if response.content_type == "text/html":
        raise Fault(cause=Cause.MALFORMED)
    if reply.finish is None:
        raise Fault(text="the answer stopped part-way")


async def _drain(response: aiohttp.ClientResponse) -> None:
    """Reach the end of the body, if it is near, so that the connection can be used again."""
    if not response.content.at_eof():
        with suppress(TimeoutError, aiohttp.ClientError):
            async with asyncio.timeout(0.02):
                await response.content.readany()


async def _whole(response: aiohttp.ClientResponse) -> bytes:
    body = bytearray()
    while received := await _receive(response):
        body += received
    return bytes(body)


async def _receive(response: aiohttp.ClientResponse) -> bytes:
    if response.content.total_bytes > _MAX_BYTES:
        raise Fault(cause=Cause.MALFORMED)
    return await response.content.readany()


def _parse(data: bytes) -> Any:
    try:
        return from_json(data)
    except ValueError:
        pass  # The slower reader also takes bad UTF-8, and half of a surrogate pair.
    try:
        return json.loads(data.decode(errors="replace"))
    except ValueError:
        raise Fault(cause=Cause.MALFORMED) from None

"""Sends a request with aiohttp, and feeds the response to a reader."""

import aiohttp

from council_adapters.models.direct import ollama, probes
from council_adapters.models.direct.bodies import read_body, read_events, read_whole
from council_adapters.models.direct.endpoint import endpoint_of
from council_adapters.models.direct.pacing import Pacer
from council_adapters.models.failures import Fault
from council_adapters.models.payload import Payload
from council_adapters.models.profiles import ServerReport
from council_adapters.models.response import ResponseReader
from council_adapters.models.routing import Route
from council_core.domain.failures import Cause
from council_core.reasons import Reason

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=15)  # The deadline for the answer is the caller's.


class DirectTransport:
    def __init__(self) -> None:
        self._sessions: dict[str, aiohttp.ClientSession] = {}
        self._pacer = Pacer()

    async def send(self, route: Route, payload: Payload, reader: ResponseReader) -> None:
        endpoint = endpoint_of(route)
        if route.is_ollama:
            url, body = endpoint.own_url("api/chat"), ollama.request_body(route, payload)
        else:
            url = endpoint.openai_url("chat/completions")
            body = {"model": route.name, "messages": payload.messages, **payload.options}
        if route.provider == "openrouter":
            body["usage"] = {"include": True}  # It then says what the call cost.
        try:
            # Leaving this block before the end of the body closes the connection.
            async with self._session(route).post(url, json=body, **endpoint.options) as response:
                await self._read(route, response, reader, streamed=payload.streamed)
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError):
            raise Fault(cause=Cause.UNREACHABLE) from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError):
            raise Fault(seen=Reason.of("MODEL_FAULT.broken")) from None

    async def probe(self, route: Route) -> ServerReport | None:
        return await probes.probe(self._session(route), route)

    async def aclose(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    async def _read(
        self,
        route: Route,
        response: aiohttp.ClientResponse,
        reader: ResponseReader,
        *,
        streamed: bool,
    ) -> None:
        if response.status != 200:
            text = (await read_body(response)).decode(errors="replace")
            raise Fault(response.status, text, response.headers.get("Retry-After"))
        if response.content_type == "text/html":
            raise Fault(cause=Cause.MALFORMED)
        if route.is_ollama:
            await ollama.read(response, reader)
        elif streamed and response.content_type != "application/json":
            await read_events(response, reader, self._pacer)
        else:
            await read_whole(response, reader)

    def _session(self, route: Route) -> aiohttp.ClientSession:
        scheme = endpoint_of(route).base.scheme
        if scheme not in self._sessions:
            # llama.cpp hangs up after a stream without saying so, which breaks the next call on
            # that connection. Only a TLS handshake is dear enough to be worth reusing.
            connector = aiohttp.TCPConnector(limit=0, force_close=scheme == "http")
            self._sessions[scheme] = aiohttp.ClientSession(
                connector=connector, cookie_jar=aiohttp.DummyCookieJar(), timeout=_TIMEOUT
            )
        return self._sessions[scheme]

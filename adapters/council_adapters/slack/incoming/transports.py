"""The two ways in which Slack reaches the bot: a socket that we open, or signed requests."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response
from slack_bolt.adapter.fastapi.async_handler import AsyncSlackRequestHandler
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.adapter.starlette.async_handler import to_async_bolt_request, to_starlette_response
from slack_bolt.async_app import AsyncApp
from slack_sdk.signature import SignatureVerifier

from council_adapters.slack import Json
from council_adapters.slack.manifest import EVENTS_PATH, INSTALL_PATH, REDIRECT_PATH
from council_core.background import Background

PING_SECONDS = 5
MAX_REQUEST_BYTES = 2**20


@asynccontextmanager
async def socket(
    app: AsyncApp, app_token: str, url: str | None, connected: Callable[[], None]
) -> AsyncIterator[None]:
    """Keeps a socket open in the background: to `url` first, and anew whenever it drops."""
    client: Any = AsyncSocketModeHandler(app, app_token, ping_interval=PING_SECONDS).client
    client.proxy, client.wss_uri = app.client.proxy, url

    async def greeted(_: Any, message: Json, raw: str | None) -> None:
        if message.get("type") == "hello":
            connected()

    async def forget_used_addresses() -> None:
        # An address works once, but after a failed connection the SDK tries the same one for ever.
        while True:
            await asyncio.sleep(PING_SECONDS)
            client.wss_uri = None

    client.message_listeners.append(greeted)
    connecting = Background()
    connecting.spawn(client.connect())
    connecting.spawn(forget_used_addresses())
    try:
        yield
    finally:
        await connecting.cancel()
        await client.close()


def take_signed_requests(http: FastAPI, app: AsyncApp, signing_secret: str) -> None:
    verifier = SignatureVerifier(signing_secret)

    @http.post(EVENTS_PATH, include_in_schema=False)
    async def events(request: Request) -> Response:
        body = b""
        async for piece in request.stream():
            body += piece
            if len(body) > MAX_REQUEST_BYTES:
                return Response(status_code=413)
        if b"ssl_check=1" in body.split(b"&"):  # Slack trying the certificate, which runs nothing
            return Response()
        # Bolt checks this too, but only after it has parsed a stranger's body.
        if not verifier.is_valid_request(body, request.headers):
            return Response("The signature is wrong, or over five minutes old.", 401)
        return to_starlette_response(await app.async_dispatch(to_async_bolt_request(request, body)))


def offer_installs(http: FastAPI, app: AsyncApp) -> None:
    handler = AsyncSlackRequestHandler(app)

    async def step(request: Request) -> Response:
        return await handler.handle(request)

    for path in (INSTALL_PATH, REDIRECT_PATH):
        http.add_api_route(path, step, include_in_schema=False)

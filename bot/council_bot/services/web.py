"""The gateway, and the links into it. FastAPI is imported only to serve."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING
from urllib.parse import parse_qs

from council_adapters.web.tokens import Tokens
from council_bot.secret import installation_secret
from council_bot.settings import Settings, reveal
from council_core.domain.debate.state import Debate
from council_core.errors import CouncilError
from council_core.presentation.messages import message

if TYPE_CHECKING:
    from fastapi import FastAPI

    from council_bot.wiring import Installation

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def build(installation: "Installation") -> "FastAPI":
    from council_adapters.web.gateway import gateway

    settings = installation.settings
    return gateway(
        installation.app,
        tokens(settings),
        _public_url(settings),
        reveal(settings.council_metrics_token),
    )


def running(installation: "Installation", http: "FastAPI") -> AbstractAsyncContextManager[int]:
    """Listens, and yields the port."""
    from council_adapters.web.server import listening

    settings = installation.settings
    return listening(http, settings.council_http_host, settings.council_http_port)


def tokens(settings: Settings) -> Tokens:
    return Tokens(installation_secret(settings))


async def revoke(settings: Settings, given: str) -> str:
    """Ends a token, given as itself or in a link, and returns what to tell the operator."""
    from council_bot.wiring import open_installation

    in_link = parse_qs(given.strip().partition("#")[2]).get("token")
    try:
        claims = tokens(settings).verify(in_link[0] if in_link else given.strip())
    except CouncilError as refusal:
        if refusal.reason.key == "UNAUTHORIZED.expired":
            return message("TOKEN.had_expired")
        raise CouncilError("UNAUTHORIZED.to_revoke") from None
    async with open_installation(settings) as installation:
        await installation.app.revocations.add(claims.jti)
    if claims.debate:
        return message("TOKEN.links_revoked", debate=claims.debate)
    return message("TOKEN.revoked", workspace=claims.workspace)


# A token travels in a link's fragment, which browsers send to no server.


def room_links(settings: Settings) -> Callable[[Debate], str] | None:
    if not (address := _public_url(settings)):
        return None
    signer = tokens(settings)
    return lambda debate: f"{address}/#token={signer.for_room(debate)}&debate={debate.id}"


def sign_in_link(settings: Settings, port: int) -> str:
    """Returns a link that makes its holder the operator. Show it on a terminal, never in a log."""
    host = _EVERY_ADDRESS.get(settings.council_http_host, settings.council_http_host)
    local = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    return f"{_public_url(settings) or local}/#token={tokens(settings).for_workspace()}"


def _public_url(settings: Settings) -> str | None:
    url = settings.council_public_url
    if url and not url.lower().startswith(("http://", "https://")):
        raise CouncilError("INVALID_SETTING.public_url")
    return url and url.rstrip("/")

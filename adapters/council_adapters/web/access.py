"""Decides what a request may do, from its origin, its token and its rate."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends
from starlette.requests import HTTPConnection

from council_adapters.web.headers import preferred_language
from council_adapters.web.responses import RateLimited
from council_adapters.web.room_requests import is_from_the_room
from council_adapters.web.tokens import Claims, Tokens
from council_core.app import App
from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.domain.debate.summary import DebateSummary
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.views.view import View
from council_core.presentation.wire.base import Json

SUBPROTOCOL = "bearer"
GUEST_COMMANDS = {"details", "draft", "evidence", "export"}
BROWSING = 10
"""How many times the rate limit the room may read. Opening one page takes several requests."""

_DEBATE = replace(COMMANDS["export"].option("debate"), required=True)


@dataclass(frozen=True)
class Access:
    """What one request may reach. Routes use the core only through it, so a guest stays a guest."""

    claims: Claims
    ctx: Context

    def whole_workspace(self) -> Context:
        """Returns the context, unless the token is a room link's."""
        if self.claims.debate:
            raise CouncilError("FORBIDDEN.room_link")
        return self.ctx

    async def debate(self, named: object) -> DebateSummary:
        """Returns the debate with this id, if the token opens it."""
        debate_id = _DEBATE.read(named).lower()
        if self.claims.debate not in {None, debate_id}:
            raise CouncilError("DEBATE_NOT_FOUND.room_link")
        return await self.ctx.find.summary(debate_id)

    async def run(self, command: str, options: Json) -> View:
        """Runs a command. A guest may run a few, and only on its own debate."""
        if not (self.claims.debate and command in GUEST_COMMANDS):
            return await COMMANDS[command].run(self.whole_workspace(), options)
        debate = await self.debate(options.get("debate") or self.claims.debate)
        return await COMMANDS[command].run(self.ctx, {**options, "debate": debate.id})


@dataclass(frozen=True)
class Authenticator:
    app: App
    tokens: Tokens
    public_url: str | None

    async def admit(self, connection: HTTPConnection) -> Access:
        self._check_origin(connection)
        claims = self.tokens.verify(_token(connection))
        await self.require_unrevoked(claims)
        # A whole channel shares one room link, so its guests are counted by address.
        address = connection.client.host if claims.debate and connection.client else ""
        browsing = connection.scope.get("method", "GET") == "GET" and is_from_the_room(connection)
        kind, allowances = ("browsing", BROWSING) if browsing else ("web", 1)
        if wait := await self.app.limiter.hit(f"{kind}/{claims.jti}/{address}", allowances):
            raise RateLimited(wait)
        # Their name is shown to everyone in a debate, so it does not follow their browser.
        with speaking(server := await self.app.context(claims.caller).languages.server()):
            caller = claims.caller.model_copy(update={"locale": preferred_language(connection)})
        connection.state.language = caller.locale or server
        ctx = self.app.context(caller)
        return Access(claims, replace(ctx, request_id=_request_id(connection, claims)))

    async def require_unrevoked(self, claims: Claims) -> None:
        if await self.app.revocations.has(claims.jti):
            raise CouncilError("UNAUTHORIZED.revoked")

    def _check_origin(self, connection: HTTPConnection) -> None:
        if (origin := connection.headers.get("origin")) is None:
            return
        host = connection.headers.get("host", "")
        ours = {f"http://{host}", f"https://{host}"}
        if self.public_url:
            public = urlsplit(self.public_url)
            ours.add(f"{public.scheme}://{public.netloc}")
        if origin.lower() not in {each.lower() for each in ours}:
            raise CouncilError("FOREIGN_ORIGIN")


def _request_id(connection: HTTPConnection, claims: Claims) -> str | None:
    """Returns the request's `Idempotency-Key`, made to stand apart from other callers' keys."""
    key = connection.headers.get("idempotency-key", "").strip().strip('"')
    return repr((claims.workspace, claims.caller.person.id, key)) if key else None


def _token(connection: HTTPConnection) -> str:
    """Returns the token from a header, never from the query string, which proxies write down."""
    match connection.headers.get("authorization", "").split():
        case [scheme, token] if scheme.lower() == "bearer":
            return token
    # A browser can set no header on a WebSocket but this one.
    match connection.scope.get("subprotocols"):
        case [name, str(token)] if name == SUBPROTOCOL:
            return token
    raise CouncilError("UNAUTHORIZED.missing")


async def _admit(connection: HTTPConnection) -> AsyncIterator[Access]:
    authenticator: Authenticator = connection.app.state.authenticator
    access = await authenticator.admit(connection)
    with speaking(connection.state.language):
        yield access


Authorized = Annotated[Access, Depends(_admit)]

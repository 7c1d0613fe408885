"""Who may make a request: its origin, its token, its rate, and a room link's narrow reach."""

from dataclasses import dataclass, replace
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends
from starlette.requests import HTTPConnection

from council_adapters.web.replies import RateLimited
from council_adapters.web.tokens import Grant, Tokens, Unauthorized
from council_core.app import App
from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.domain.debate.summary import DebateSummary
from council_core.errors import CouncilError
from council_core.presentation.views.view import View
from council_core.presentation.wire.base import Json

SUBPROTOCOL = "bearer"
GUEST_COMMANDS = {"details", "evidence", "export"}

_DEBATE = replace(COMMANDS["export"].option("debate"), required=True)


@dataclass(frozen=True)
class Visit:
    """An admitted request. Routes reach the core only through it, so a guest stays a guest."""

    grant: Grant
    ctx: Context

    def whole_workspace(self) -> Context:
        if self.grant.debate:
            raise CouncilError(
                "FORBIDDEN",
                "This link opens one debate, to read it and add evidence. "
                "For more, ask the bot's operator for a token.",
            )
        return self.ctx

    async def debate(self, named: object) -> DebateSummary:
        debate_id = _DEBATE.read(named).lower()
        if self.grant.debate not in {None, debate_id}:
            raise CouncilError("DEBATE_NOT_FOUND", "This link opens another debate.")
        return await self.ctx.find.summary(debate_id)

    async def run(self, command: str, options: Json) -> View:
        if not (self.grant.debate and command in GUEST_COMMANDS):
            return await COMMANDS[command].run(self.whole_workspace(), options)
        debate = await self.debate(options.get("debate") or self.grant.debate)
        return await COMMANDS[command].run(self.ctx, {**options, "debate": debate.id})


@dataclass(frozen=True)
class Door:
    app: App
    tokens: Tokens
    public_url: str | None

    async def admit(self, connection: HTTPConnection) -> Visit:
        self._check_origin(connection)
        grant = self.tokens.verify(_token(connection))
        # A whole channel shares one room link, so its guests are counted by address.
        address = connection.client.host if grant.debate and connection.client else ""
        if wait := await self.app.limiter.hit(f"web/{grant.jti}/{address}"):
            raise RateLimited(wait)
        return Visit(grant, self.app.context(grant.caller))

    def _check_origin(self, connection: HTTPConnection) -> None:
        if (origin := connection.headers.get("origin")) is None:
            return
        host = connection.headers.get("host", "")
        ours = {f"http://{host}", f"https://{host}"}
        if self.public_url:
            public = urlsplit(self.public_url)
            ours.add(f"{public.scheme}://{public.netloc}")
        if origin.lower() not in {each.lower() for each in ours}:
            raise CouncilError(
                "FOREIGN_ORIGIN",
                "Pages of other sites may not use this API. If this is Council's own address, "
                "its operator can set COUNCIL_PUBLIC_URL to it.",
            )


def _token(connection: HTTPConnection) -> str:
    """Never from the query string, which proxies and browsers write down."""
    match connection.headers.get("authorization", "").split():
        case [scheme, token] if scheme.lower() == "bearer":
            return token
    # A browser can set no header on a WebSocket but this one.
    match connection.scope.get("subprotocols"):
        case [name, str(token)] if name == SUBPROTOCOL:
            return token
    raise Unauthorized("Send a token, as `Authorization: Bearer TOKEN`.")


async def _admit(connection: HTTPConnection) -> Visit:
    door: Door = connection.app.state.door
    return await door.admit(connection)


Admitted = Annotated[Visit, Depends(_admit)]

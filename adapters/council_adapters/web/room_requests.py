"""Tells the room's requests from those of other programs, and words their answers for its pages."""

from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from council_core.presentation.messages.room import wording_for_the_room


def is_from_the_room(connection: HTTPConnection) -> bool:
    """Whether the request says so. A browser's WebSocket can say it only in the query."""
    return "room" in {
        connection.headers.get("council-client"),
        connection.query_params.get("client"),
    }


class RoomWording:
    """Middleware under which an answer to the room speaks of pages and fields, not of commands."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and is_from_the_room(HTTPConnection(scope)):
            with wording_for_the_room():
                await self._app(scope, receive, send)
        else:
            await self._app(scope, receive, send)

"""Sends a debate's events, as server-sent events or over a WebSocket."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Response, WebSocket, WebSocketDisconnect
from sse_starlette import EventSourceResponse
from starlette.requests import HTTPConnection
from starlette.status import WS_1012_SERVICE_RESTART

from council_adapters.web.access import SUBPROTOCOL, Authenticator, Authorized
from council_adapters.web.responses import status_of
from council_adapters.web.tokens import Claims
from council_core.commands.options import Kind, Option
from council_core.errors import CouncilError
from council_core.ports.stores import StorageUnavailable
from council_core.presentation.wire import stream
from council_core.presentation.wire.base import Json
from council_core.presentation.wire.events import Piece, Stored

PATH = "/api/debates/{debate}/events"
RECHECK = 2.0
"""Seconds between looks at whether an open stream's token has been revoked."""

Events = AsyncGenerator[Stored | Piece, None]

router = APIRouter(tags=["Debates"])

_AFTER = Option("The last `seq` that was read", Kind.INTEGER, name="after")
_LAST_EVENT = replace(_AFTER, name="Last-Event-ID", code="AFTER")
_FOLLOW = Option("Go on past the debate's end", Kind.FLAG, name="follow")
_EACH_MESSAGE = {"text/event-stream": {"schema": {"$ref": "#/components/schemas/DebateEvent"}}}


class OpenStreams:
    """Ends each stream when its token expires or is revoked, and all when the server stops."""

    def __init__(self) -> None:
        self._open: set[_Stream] = set()
        self._stopping = False

    async def until(self, claims: Claims, authenticator: Authenticator, events: Events) -> Events:
        """Yields the events, and raises CouncilError if it has to cut them short."""
        if self._stopping:
            raise CouncilError("SERVER_STOPPING")
        self._open.add(stream := _Stream())
        guard = asyncio.create_task(stream.end_with_token(claims, authenticator))
        try:
            async with aclosing(events):
                while event := await stream.next_of(events):
                    yield event
                    # A replay never waits, so let debates run and a disconnection be noticed.
                    await asyncio.sleep(0)
        finally:
            guard.cancel()
            self._open.discard(stream)

    def stop(self) -> None:
        self._stopping = True
        for each in self._open:
            each.end(CouncilError("SERVER_STOPPING"))


class _Stream:
    def __init__(self) -> None:
        self._ending: CouncilError | None = None
        self._wait: asyncio.Timeout | None = None

    async def next_of(self, events: Events) -> Stored | Piece | None:
        """Returns the next event, or None after the last. Raises why, once the stream is ended."""
        if self._ending is None:
            try:
                # This covers the wait and not the yield, where it would cancel the reader.
                with suppress(TimeoutError):
                    async with asyncio.timeout(None) as self._wait:
                        return await anext(events, None)
            finally:
                self._wait = None
        raise self._ending or CouncilError("SERVER_STOPPING")

    def end(self, why: CouncilError) -> None:
        self._ending = why
        if self._wait and not self._wait.expired():
            self._wait.reschedule(0)

    async def end_with_token(self, claims: Claims, authenticator: Authenticator) -> None:
        try:
            while (left := claims.exp - time.time()) > 0:
                await asyncio.sleep(min(left, RECHECK))
                with suppress(StorageUnavailable):
                    await authenticator.require_unrevoked(claims)
            self.end(CouncilError("UNAUTHORIZED.expired"))
        except CouncilError as refusal:
            self.end(refusal)


async def _events(
    connection: HTTPConnection,
    debate: str,
    access: Authorized,
    after: str = "0",
    follow: str = "false",
    last_event_id: Annotated[str, Header()] = "",
) -> Events:
    summary = await access.debate(debate)
    # A browser that reconnects repeats its first address, and says in the header how far it got.
    cursor = _LAST_EVENT.read(last_event_id) or _AFTER.read(after) or 0
    events = stream.follow(
        access.ctx.debates, summary.id, cursor, linger=bool(_FOLLOW.read(follow))
    )
    streams: OpenStreams = connection.app.state.streams
    return streams.until(access.claims, connection.app.state.authenticator, events)


Followed = Annotated[Events, Depends(_events)]


@router.get(PATH, response_class=Response, responses={200: {"content": _EACH_MESSAGE}})
async def follow_a_debate(events: Followed) -> Response:
    """Replays what is past `after`, then follows. On upgrade it is a WebSocket."""

    async def messages() -> AsyncGenerator[Json, None]:
        # The status has been sent, so a reader learns what is wrong when it reconnects.
        with suppress(CouncilError):
            async with aclosing(events):
                async for event in events:
                    cursor = {"id": str(event.seq)} if isinstance(event, Stored) else {}
                    yield {"data": event.to_text(), **cursor}

    return EventSourceResponse(messages(), sep="\n")


@router.websocket(PATH)
async def follow_by_socket(socket: WebSocket, events: Followed) -> None:
    await socket.accept(SUBPROTOCOL if SUBPROTOCOL in socket.scope["subprotocols"] else None)
    async with asyncio.TaskGroup() as group:
        sending = group.create_task(_send(socket, events))
        # Only by listening can a quiet stream notice that its reader has gone.
        while (await socket.receive())["type"] != "websocket.disconnect":
            pass
        sending.cancel()


async def _send(socket: WebSocket, events: Events) -> None:
    with suppress(WebSocketDisconnect):
        try:
            async with aclosing(events):
                async for event in events:
                    await socket.send_text(event.to_text())
        except CouncilError as error:
            await socket.close(_close_code(error), error.code)
        else:
            await socket.close()


def _close_code(error: CouncilError) -> int:
    if error.code == "SERVER_STOPPING":
        return WS_1012_SERVICE_RESTART
    return 4000 + status_of(error.code)

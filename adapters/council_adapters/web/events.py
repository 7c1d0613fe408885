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

from council_adapters.web.access import SUBPROTOCOL, Authorized
from council_adapters.web.responses import status_of
from council_core.commands.options import Kind, Option
from council_core.errors import CouncilError
from council_core.presentation.wire import stream
from council_core.presentation.wire.base import Json
from council_core.presentation.wire.events import Piece, Stored

PATH = "/api/debates/{debate}/events"

Events = AsyncGenerator[Stored | Piece, None]

router = APIRouter(tags=["Debates"])

_AFTER = Option("The last `seq` that was read", Kind.INTEGER, name="after")
_LAST_EVENT = replace(_AFTER, name="Last-Event-ID", code="AFTER")
_FOLLOW = Option("Go on past the debate's end", Kind.FLAG, name="follow")
_EACH_MESSAGE = {"text/event-stream": {"schema": {"$ref": "#/components/schemas/DebateEvent"}}}


class OpenStreams:
    """Ends each stream when its token expires, and all of them when the server stops."""

    def __init__(self) -> None:
        self._waits: set[asyncio.Timeout] = set()
        self._stopping = False

    async def until(self, expiry: float, events: Events) -> Events:
        """Yields the events, and raises CouncilError if it has to cut them short."""
        async with aclosing(events):
            while not self._stopping and (left := expiry - time.time()) > 0:
                try:
                    # The deadline covers the wait and not the yield, where it would cancel
                    # whatever the reader was doing.
                    async with asyncio.timeout(left) as wait:
                        self._waits.add(wait)
                        event = await anext(events, None)
                except TimeoutError:
                    break
                finally:
                    self._waits.discard(wait)
                if event is None:
                    return
                yield event
                # A replay never waits, so let debates run and a disconnection be noticed.
                await asyncio.sleep(0)
        if self._stopping:
            raise CouncilError("SERVER_STOPPING")
        raise CouncilError("UNAUTHORIZED.expired")

    def stop(self) -> None:
        self._stopping = True
        for wait in self._waits:
            if not wait.expired():
                wait.reschedule(0)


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
    return streams.until(access.claims.exp, events)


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

"""Listens with uvicorn, beside whatever else the process runs."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from fastapi import FastAPI

from council_core.errors import CouncilError

GRACE = 5
"""Seconds that requests have to finish when the server stops."""


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to `council serve`, which has more to stop than this."""
        yield


@asynccontextmanager
async def listening(http: FastAPI, host: str, port: int) -> AsyncIterator[int]:
    """Yields the port, which the system chooses if it is given as 0."""
    # Below these levels the libraries log addresses, headers and events: tokens and users' text.
    logging.getLogger("sse_starlette").setLevel(logging.INFO)
    config = uvicorn.Config(
        http,
        log_config=None,
        log_level=logging.WARNING,
        access_log=False,
        lifespan="off",
        server_header=False,
        timeout_graceful_shutdown=GRACE,
        ws_max_size=4096,
    )
    server = _Server(config)
    with _bound(host, port) as listener:
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield listener.getsockname()[1]
        finally:
            server.should_exit = True
            http.state.streams.stop()
            await serving


def _bound(host: str, port: int) -> socket.socket:
    """Returns a listening socket. uvicorn would end the process if it could not bind one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno and error.errno > 0:
            cause = os.strerror(error.errno)
            raise CouncilError("CANNOT_LISTEN", host=host, port=port, cause=cause) from None
        raise CouncilError("CANNOT_LISTEN.no_address", host=host, port=port) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

"""One SQLite connection, and the queue of work for its thread."""

import asyncio
import itertools
import sys
from collections.abc import Awaitable
from concurrent.futures import Future
from queue import PriorityQueue
from typing import Any, Self, TypeVar

from sqlalchemy import Connection, StaticPool, create_engine
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from council_core.background import Background
from council_storage.database import SteadyConnection, Work

T = TypeVar("T")

SWITCH_SECONDS = 0.001
"""After each of a transaction's dozen calls, its thread waits this long to get the interpreter
back from a busy one. Python's own 5 ms lets the cutting of a long document stall every debate."""


class Lane:
    """An aiosqlite connection that can also be handed a whole transaction at once.

    SQLAlchemy's async layer crosses to the connection's thread four times a statement, and each
    crossing waits a turn of the event loop with the write lock held. `start` crosses once.
    """

    def __init__(self, connection: AsyncConnection, driver: Any) -> None:
        self.connection = connection
        self._waiting: PriorityQueue[tuple[bool, int, Work[Any], Future[Any]]] = PriorityQueue()
        self._tickets = itertools.count()
        self._errands = Background()
        # aiosqlite has no public way to run a function on its thread.
        self._on_thread = driver._execute
        self._direct = create_engine(
            "sqlite://",
            creator=lambda: driver._conn,
            poolclass=StaticPool,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
        ).connect()

    @classmethod
    async def open(cls, engine: AsyncEngine) -> Self:
        sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_SECONDS))
        connection = await SteadyConnection(engine).start()
        return cls(connection, (await connection.get_raw_connection()).driver_connection)

    def start(self, work: Work[T], *, urgent: bool = False) -> Awaitable[T]:
        """Work runs in the order that it was started, except that urgent work goes first."""
        result: Future[T] = Future()
        self._waiting.put((not urgent, next(self._tickets), work, result))
        self._errands.spawn(self._on_thread(self._run_next))
        return asyncio.wrap_future(result)

    def _run_next(self) -> None:
        _, _, work, result = self._waiting.get_nowait()
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work(self._direct))
            except BaseException as error:
                result.set_exception(error)

    async def close(self) -> None:
        await self.start(Connection.close)
        await self._errands.drain()
        await self.connection.close()

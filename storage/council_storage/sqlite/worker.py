"""One SQLite connection, with a thread and a queue of work of its own."""

import asyncio
import itertools
from concurrent.futures import Future, ThreadPoolExecutor
from queue import PriorityQueue
from typing import Any, TypeVar

from sqlalchemy import Connection

from council_storage.database import Work

T = TypeVar("T")


class SqliteWorker:
    """Runs each transaction whole, so that no lock is held while the event loop takes a turn."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        """The event loop may use it too, between awaits, while `is_idle`."""
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")
        self._waiting: PriorityQueue[tuple[bool, int, Work[Any], Future[Any]]] = PriorityQueue()
        self._tickets = itertools.count()
        self._latest: Future[None] | None = None

    @property
    def is_idle(self) -> bool:
        return self._latest is None or self._latest.done()

    async def caught_up(self) -> None:
        """Waits for the work that is queued now."""
        if self._latest and not self.is_idle:
            await asyncio.wait([asyncio.wrap_future(self._latest)])

    def start(self, work: Work[T], *, urgent: bool = False) -> asyncio.Future[T]:
        """Queues the work. It runs in order, except that urgent work goes first."""
        result: Future[T] = Future()
        self._waiting.put((not urgent, next(self._tickets), work, result))
        self._latest = self._thread.submit(self._run_next)
        return asyncio.wrap_future(result)

    def _run_next(self) -> None:
        _, _, work, result = self._waiting.get_nowait()
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work(self.connection))
            except BaseException as error:
                result.set_exception(error)

    def close(self) -> None:
        """Blocks until the queue is empty."""
        self._thread.shutdown()
        self.connection.close()

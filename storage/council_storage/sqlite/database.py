"""SQLite: one writer, readers that never wait for it, and deletes that really erase."""

import asyncio
import operator
import sqlite3
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

from sqlalchemy import URL, Connection, Executable, create_engine, event, exc
from tenacity import AsyncRetrying, RetryError, retry_if_result, stop_after_delay, wait_fixed

from council_core.errors import CouncilError
from council_core.ports.stores import StorageUnavailable
from council_storage.database import AnyRow, Database, Work, to_the_end
from council_storage.sqlite.checkpoints import Checkpoints, log_pragmas
from council_storage.sqlite.file import (
    BUSY_SECONDS,
    back_up,
    empty_log,
    error_code,
    prepare,
    scrub,
    scrub_if_alone,
    waiting,
    write_if_alone,
)
from council_storage.sqlite.worker import SqliteWorker

T = TypeVar("T")

OLDEST_SQLITE = (3, 35)  # for RETURNING
_SNAPSHOTS = 6
"""How many may be read at once."""

_PRAGMAS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    # With a write-ahead log, this survives any crash of ours. A power cut may lose the last
    # commits, but cannot corrupt the file.
    "synchronous = NORMAL",
)
_TROUBLES = {
    sqlite3.SQLITE_FULL: "STORAGE_UNAVAILABLE.full",
    sqlite3.SQLITE_IOERR: "STORAGE_UNAVAILABLE.disk",
    sqlite3.SQLITE_BUSY: "STORAGE_UNAVAILABLE.locked",
    sqlite3.SQLITE_READONLY: "STORAGE_UNAVAILABLE.read_only_file",
    sqlite3.SQLITE_CANTOPEN: "STORAGE_UNAVAILABLE.cannot_open",
    sqlite3.SQLITE_CORRUPT: "STORAGE_UNAVAILABLE.damaged",
}


class SqliteDatabase(Database):
    dialect = "sqlite"

    def __init__(self, path: Path, vet: Work[object], if_alone: Work[object] | None) -> None:
        """Connects, and blocks while it does. Use `open`."""
        self.path = path
        self.label = str(path)
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            isolation_level="AUTOCOMMIT",  # We say BEGIN ourselves, to make it IMMEDIATE.
            connect_args={"timeout": BUSY_SECONDS},
            pool_size=3 + _SNAPSHOTS,
            hide_parameters=True,
        )
        event.listen(self._engine, "connect", _configure)
        with self.explaining():
            prepare(path, vet)
            if if_alone:
                write_if_alone(path, if_alone)
            self._writer = SqliteWorker(self._engine.connect())
            self._reader = SqliteWorker(self._engine.connect())
            self._on_loop = self._engine.connect()
            self._on_loop.exec_driver_sql("PRAGMA busy_timeout = 0").close()
        self._snapshots = ThreadPoolExecutor(_SNAPSHOTS, thread_name_prefix="sqlite")
        self._scrubbing = asyncio.Lock()
        self._checkpoints = Checkpoints(path)
        self._closed = False

    @classmethod
    async def open(
        cls, path: Path, vet: Work[object], if_alone: Work[object] | None = None
    ) -> Self:
        """Connect, once `vet` has looked at the file through a connection that cannot alter it.

        `if_alone` is run in between, if no other process has the file open.
        """
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise CouncilError("SQLITE_TOO_OLD", version=sqlite3.sqlite_version)
        return await to_the_end(asyncio.to_thread(cls, path, vet, if_alone))

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        if self._closed:
            raise StorageUnavailable("STORAGE_UNAVAILABLE.closing")
        with self.explaining():
            yield

    async def read(self, work: Work[T]) -> T:
        with self._in_use():
            return await self._reader.start(work)

    async def read_snapshot(self, work: Work[T]) -> T:
        def transaction() -> T:
            with self._engine.connect() as connection:
                connection.exec_driver_sql("BEGIN")
                return work(connection)

        with self._in_use():
            return await to_the_end(asyncio.wrap_future(self._snapshots.submit(transaction)))

    async def lookup(self, query: Executable, /, **values: object) -> list[AnyRow]:
        # On the event loop, because crossing to a thread and back costs more than the query. This
        # connection never waits for a lock: that, like any trouble, is left to the thread.
        if not self._closed:
            with suppress(exc.DBAPIError):
                return list(self._on_loop.execute(query, values).all())
        return await self.rows(query, **values)

    async def write(self, work: Work[T], *, urgent: bool = False) -> T:
        return await self._write_on_thread(work, urgent, time.monotonic() + BUSY_SECONDS)

    async def write_briefly(self, work: Work[T], *, urgent: bool = False) -> T:
        # On the event loop too. A thread must win the interpreter back after each of a
        # transaction's dozen calls, so on a busy server it takes ten times as long.
        deadline = time.monotonic() + BUSY_SECONDS
        if not urgent:
            await self._writer.caught_up()
        with self._in_use():
            writer = self._writer
            is_free = writer.is_idle and not self._checkpoints.writer_may_sync()
            if is_free and _begins_at_once(_driver(writer.connection)):
                self._checkpoints.soon()
                return _commit(work, writer.connection)
        return await self._write_on_thread(work, urgent, deadline)

    async def _write_on_thread(self, work: Work[T], urgent: bool, deadline: float) -> T:
        def transaction(connection: Connection) -> T:
            _begin(_driver(connection), deadline)
            return _commit(work, connection)

        with self._in_use():
            self._checkpoints.soon()
            return await to_the_end(self._writer.start(transaction, urgent=urgent))

    def lock(self, connection: Connection, name: str) -> None:
        """Does nothing, since the one writer already holds the whole file."""

    async def scrub(self) -> None:
        async def in_turn() -> None:
            async with self._scrubbing:
                await self._between_writes(scrub)
                await self._empty_log()

        # One at a time and in steps, so that a debate's write waits for one step at most.
        await to_the_end(in_turn())

    async def _empty_log(self) -> None:
        async def attempt() -> bool:
            await self._checkpoints.now()
            return await self._between_writes(empty_log)

        retrying = AsyncRetrying(
            retry=retry_if_result(operator.not_),
            wait=wait_fixed(0.05),
            stop=stop_after_delay(BUSY_SECONDS),
        )
        try:
            await retrying(attempt)
        except RetryError:
            raise StorageUnavailable("STORAGE_UNAVAILABLE.copy_remains") from None

    async def _between_writes(self, step: Callable[[sqlite3.Connection], T]) -> T:
        with self._in_use():
            return await self._writer.start(lambda connection: step(_driver(connection)))

    async def backup(self, path: Path) -> None:
        try:
            await to_the_end(asyncio.to_thread(back_up, self.path, path))
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error)
            raise CouncilError("BACKUP_FAILED", path=str(path), cause=cause) from None

    async def close(self) -> None:
        async def after_any_scrub() -> None:
            async with self._scrubbing:
                if not self._closed:
                    self._closed = True
                    await self._checkpoints.close()
                    await asyncio.to_thread(self._disconnect)

        await to_the_end(after_any_scrub())

    def _disconnect(self) -> None:
        self._snapshots.shutdown()
        for user in (self._on_loop, self._reader, self._writer):
            user.close()
        self._engine.dispose()
        scrub_if_alone(self.path)

    def explain(self, error: Exception) -> CouncilError | None:
        code = error_code(error)
        if code == sqlite3.SQLITE_NOTADB:
            return CouncilError("NOT_A_DATABASE", path=self.label)
        return StorageUnavailable(_TROUBLES[code]) if code in _TROUBLES else None


def _configure(driver: sqlite3.Connection, _record: object) -> None:
    for pragma in (*_PRAGMAS, *log_pragmas()):
        driver.execute(f"PRAGMA {pragma}").close()


def _driver(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver


def _commit(work: Work[T], connection: Connection) -> T:
    """Runs the work in a transaction that has begun, and commits it or else rolls it back."""
    driver = _driver(connection)
    try:
        result = work(connection)
        driver.commit()
    finally:
        driver.rollback()
    return result


def _begins_at_once(driver: sqlite3.Connection) -> bool:
    with suppress(sqlite3.Error), waiting(driver, 0):
        driver.execute("BEGIN IMMEDIATE")
    return driver.in_transaction


def _begin(driver: sqlite3.Connection, deadline: float) -> None:
    if time.monotonic() < deadline:
        driver.execute("BEGIN IMMEDIATE")
        return
    # It has spent its patience in the queue. Otherwise fifty writes behind another program's
    # lock would wait out fifty timeouts, one after another.
    with waiting(driver, 0):
        driver.execute("BEGIN IMMEDIATE")

"""SQLite: one writer, readers that never wait for it, and deletes that really erase."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection, Executable, NullPool, create_engine, event, exc
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from council_core.errors import CouncilError
from council_core.ports.stores import StorageUnavailable
from council_storage.database import AnyRow, Database, Work, borrowed, to_the_end
from council_storage.sqlite.checkpoints import Checkpoints, log_pragmas
from council_storage.sqlite.file import (
    BUSY_SECONDS,
    back_up,
    empty_log,
    prepare,
    scrub,
    scrub_if_alone,
    waiting,
    write_if_alone,
)
from council_storage.sqlite.worker import Lane

T = TypeVar("T")

OLDEST_SQLITE = (3, 35)  # for RETURNING
_RETRY_SECONDS = 0.05

_PRAGMAS = (
    "foreign_keys = ON",
    "secure_delete = ON",
    # With a write-ahead log, this survives any crash of ours. A power cut may lose the last
    # commits, but cannot corrupt the file.
    "synchronous = NORMAL",
)


class SqliteDatabase(Database):
    dialect = "sqlite"

    def __init__(self, path: Path, engine: AsyncEngine) -> None:
        self.path = path
        self.label = str(path)
        self._engine = engine
        self._lanes: list[Lane] = []
        self._at_hand: Connection | None = None
        self._turn = asyncio.Lock()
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
            raise CouncilError(
                "SQLITE_TOO_OLD",
                f"This Python has SQLite {sqlite3.sqlite_version}, and Council needs 3.35 or "
                "later. Use a newer Python, or PostgreSQL.",
            )
        engine = create_async_engine(
            URL.create("sqlite+aiosqlite", database=str(path)),
            isolation_level="AUTOCOMMIT",  # We say BEGIN ourselves, to make it IMMEDIATE.
            connect_args={"timeout": BUSY_SECONDS},
            pool_size=6,
            max_overflow=4,
            hide_parameters=True,
        )
        event.listen(engine.sync_engine, "connect", _configure)
        database = cls(path, engine)
        try:
            await to_the_end(database._connect(vet, if_alone))
        except BaseException:
            await database.close()
            raise
        return database

    async def _connect(self, vet: Work[object], if_alone: Work[object] | None) -> None:
        with self.explaining():
            await asyncio.to_thread(prepare, self.path, vet)
            if if_alone:
                await asyncio.to_thread(write_if_alone, self.path, if_alone)
            for _ in range(2):
                self._lanes.append(await Lane.open(self._engine))
            self._at_hand = create_engine(
                URL.create("sqlite", database=str(self.path)),
                isolation_level="AUTOCOMMIT",
                connect_args={"timeout": 0},
                poolclass=NullPool,
                hide_parameters=True,
            ).connect()

    @property
    def _writer(self) -> Lane:
        return self._open_lanes()[0]

    @property
    def _reader(self) -> Lane:
        return self._open_lanes()[1]

    def _open_lanes(self) -> list[Lane]:
        if self._closed:
            raise StorageUnavailable("Council is shutting down. Try again once it is back.")
        return self._lanes

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        self._open_lanes()
        with self.explaining():
            async with borrowed(self._engine) as connection:
                await connection.exec_driver_sql("BEGIN")
                yield connection

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        with self.explaining():
            async with self._turn:
                connection = self._writer.connection
                self._checkpoints.soon()
                try:
                    await connection.exec_driver_sql("BEGIN IMMEDIATE")
                    yield connection
                    await to_the_end(connection.commit())
                except BaseException:
                    await to_the_end(self._writer.start(_roll_back))
                    await to_the_end(connection.rollback())
                    raise

    async def read(self, work: Work[T]) -> T:
        with self.explaining():
            return await self._reader.start(work)

    async def lookup(self, query: Executable, /, **values: object) -> list[AnyRow]:
        # On the event loop, because crossing to a thread and back costs more than the query. This
        # connection never waits for a lock: that, like any trouble, is left to the thread.
        if self._at_hand:
            with suppress(exc.DBAPIError):
                return list(self._at_hand.execute(query, values).all())
        return await self.rows(query, **values)

    async def write(self, work: Work[T], *, urgent: bool = False) -> T:
        def transaction(connection: Connection) -> T:
            driver = _driver(connection)
            try:
                _begin(driver, deadline)
                result = work(connection)
                driver.commit()
            finally:
                driver.rollback()
            return result

        # The turn is held only to join the thread's queue, so that this cannot land in the
        # middle of a `writing` block, and a busy event loop does not slow the queue down.
        async with self._turn:
            deadline = time.monotonic() + BUSY_SECONDS
            started = self._writer.start(transaction, urgent=urgent)
            self._checkpoints.soon()
        with self.explaining():
            return await to_the_end(started)

    def lock(self, connection: Connection, name: str) -> None:
        """The one writer already holds the whole file."""

    async def scrub(self) -> None:
        async def in_turn() -> None:
            async with self._scrubbing:
                await self._between_writes(scrub)
                await self._empty_log()

        # One at a time and in steps, so that a debate's write waits for one step at most.
        await to_the_end(in_turn())

    async def _empty_log(self) -> None:
        deadline = None
        while True:
            await self._checkpoints.now()
            if await self._between_writes(empty_log):
                return
            deadline = deadline or time.monotonic() + BUSY_SECONDS
            if time.monotonic() > deadline:
                raise StorageUnavailable(
                    "It is deleted, but a backup or another program is reading the database, so "
                    "a copy stays on disk until the next deletion or until Council stops."
                )
            await asyncio.sleep(_RETRY_SECONDS)

    async def _between_writes(self, step: Callable[[sqlite3.Connection], T]) -> T:
        async with self._turn:
            started = self._writer.start(lambda connection: step(_driver(connection)))
        with self.explaining():
            return await started

    async def backup(self, path: Path) -> None:
        try:
            await to_the_end(asyncio.to_thread(back_up, self.path, path))
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise CouncilError(
                "BACKUP_FAILED",
                f"The backup could not be written to {path}: {cause}. "
                "Name a new file, in a folder that you can write to and that has room.",
            ) from None

    async def close(self) -> None:
        await to_the_end(self._close())

    async def _close(self) -> None:
        async with self._scrubbing, self._turn:
            self._closed, was_open = True, bool(self._lanes)
            await self._checkpoints.close()
            if self._at_hand:
                self._at_hand.close()
                self._at_hand = None
            while self._lanes:
                await self._lanes.pop().close()
            await self._engine.dispose()
            if was_open:
                await asyncio.to_thread(scrub_if_alone, self.path)

    def explain(self, error: Exception) -> CouncilError | None:
        cause = error.orig if isinstance(error, exc.DBAPIError) else error
        code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
        if isinstance(error, exc.TimeoutError):
            code = sqlite3.SQLITE_BUSY
        if code == sqlite3.SQLITE_NOTADB:
            return CouncilError(
                "NOT_A_DATABASE",
                f"{self.path} is not an SQLite database. "
                "Point COUNCIL_DATABASE_URL at Council's database, or at a new file.",
            )
        return StorageUnavailable(_TROUBLES[code]) if code in _TROUBLES else None


# These reach chat, so they name no path.
_TROUBLES = {
    sqlite3.SQLITE_FULL: "The disk that holds Council's database is full. Free some space.",
    sqlite3.SQLITE_IOERR: "Council's database could not be read or written. "
    "Check that its disk is working and has room.",
    sqlite3.SQLITE_BUSY: "Another program has locked Council's database. Close it, and try again.",
    sqlite3.SQLITE_READONLY: "Council's database is read-only. "
    "Let this user write to the file and its folder.",
    sqlite3.SQLITE_CANTOPEN: "Council's database could not be opened. "
    "Let this user read and write the file and its folder.",
    sqlite3.SQLITE_CORRUPT: "Council's database is damaged. Restore it from a backup.",
}


def _configure(connection: Any, _record: object) -> None:
    cursor = connection.cursor()
    for pragma in (*_PRAGMAS, *log_pragmas()):
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _driver(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver


def _begin(driver: sqlite3.Connection, deadline: float) -> None:
    if time.monotonic() < deadline:
        driver.execute("BEGIN IMMEDIATE")
        return
    # It has spent its patience in the queue. Otherwise fifty writes behind another program's
    # lock would wait out fifty timeouts, one after another.
    with waiting(driver, 0):
        driver.execute("BEGIN IMMEDIATE")


def _roll_back(connection: Connection) -> None:
    _driver(connection).rollback()

"""PostgreSQL: many processes, and a pool that outlives the server's restarts."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import blake2b
from pathlib import Path
from typing import Any, Self, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import BigInteger, Connection, bindparam, exc, func, select
from sqlalchemy.ext.asyncio import create_async_engine

from council_core.errors import CouncilError
from council_core.ports.stores import StorageUnavailable
from council_storage.database import SETTING, Database, Work, to_the_end

T = TypeVar("T")

POOL_SIZE = 10
POOL_WAIT_SECONDS = 15

# Any of these can be set in the address instead.
_DEFAULTS: dict[str, Any] = {
    "application_name": "council",
    "client_encoding": "utf8",
    "connect_timeout": 5,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 2,
    "tcp_user_timeout": 20_000,
}
# A process that freezes in mid-transaction loses its locks before others give up on them.
_TIMEOUTS = "SET idle_in_transaction_session_timeout = '5s'; SET lock_timeout = '10s'"
# A reader holds up no writer, so a busy process may stall for longer in one.
_BEGIN_SNAPSHOT = (
    "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"
    " SET LOCAL idle_in_transaction_session_timeout = '60s'"
)
_LOCK = select(func.pg_advisory_xact_lock(bindparam("key", type_=BigInteger)))
_TROUBLES = {
    "25006": "STORAGE_UNAVAILABLE.replica",
    "40P01": "STORAGE_UNAVAILABLE.busy",
    "42501": "STORAGE_UNAVAILABLE.privilege",
    "53100": "STORAGE_UNAVAILABLE.full",
    "55P03": "STORAGE_UNAVAILABLE.busy",
    "57014": "STORAGE_UNAVAILABLE.busy",
}


class PostgresDatabase(Database):
    dialect = "postgresql"

    def __init__(self, settings: dict[str, Any]) -> None:
        self._settings = _DEFAULTS | settings
        host, port = settings.get("host", "localhost"), settings.get("port", 5432)
        self.label = f"postgresql://{host}:{port}/{settings.get('dbname', '')}"
        self._engine = create_async_engine(
            "postgresql+psycopg://",
            async_creator=self.connect,
            isolation_level="AUTOCOMMIT",  # We say BEGIN ourselves, so a plain read is one trip.
            pool_size=POOL_SIZE,
            max_overflow=0,
            pool_pre_ping=True,
            pool_use_lifo=True,
            hide_parameters=True,
            use_native_hstore=False,
        )
        # Callers queue here and not in the pool, because here they can safely be cancelled.
        self._places = asyncio.Semaphore(POOL_SIZE)
        self._closed = False

    @classmethod
    async def open(cls, url: str) -> Self:
        database = cls(_settings(url))
        try:
            await to_the_end(database._greet())
        except BaseException:
            await database.close()
            raise
        return database

    async def _greet(self) -> None:
        try:
            async with self._engine.connect() as connection:
                encoding = (await connection.exec_driver_sql("SHOW server_encoding")).scalar()
        except exc.DBAPIError as error:
            cause = " ".join(str(error.orig).partition("\n")[0].split())
            if password := self._settings.get("password"):
                cause = cause.replace(password, "***")
            raise StorageUnavailable(
                "STORAGE_UNAVAILABLE.cannot_connect",
                database=self.label,
                cause=cause,
                setting=SETTING,
            ) from None
        if encoding != "UTF8":
            raise CouncilError("BAD_DATABASE_URL.encoding", database=self.label, encoding=encoding)

    async def connect(self) -> psycopg.AsyncConnection[Any]:
        """Opens a connection outside the pool, which the caller closes."""
        connection = await psycopg.AsyncConnection.connect(**self._settings, autocommit=True)
        try:
            await connection.execute(_TIMEOUTS)
        except BaseException:
            await connection.close()
            raise
        return connection

    @asynccontextmanager
    async def _place(self) -> AsyncIterator[None]:
        with self.explaining():
            try:
                async with asyncio.timeout(POOL_WAIT_SECONDS):
                    await self._places.acquire()
            except TimeoutError:
                raise StorageUnavailable("STORAGE_UNAVAILABLE.busy") from None
            try:
                if self._closed:
                    raise StorageUnavailable("STORAGE_UNAVAILABLE.closing")
                yield
            finally:
                self._places.release()

    async def read(self, work: Work[T]) -> T:
        async def run() -> T:
            async with self._engine.connect() as connection:
                return await connection.run_sync(work)

        async with self._place():
            return await to_the_end(run())

    async def read_snapshot(self, work: Work[T]) -> T:
        return await self._transaction(_BEGIN_SNAPSHOT, work)

    async def write(self, work: Work[T], *, urgent: bool = False) -> T:
        # Our locking is written for this level, whatever the server's default is.
        return await self._transaction("BEGIN ISOLATION LEVEL READ COMMITTED", work)

    async def _transaction(self, begin: str, work: Work[T]) -> T:
        def transaction(connection: Connection) -> T:
            connection.exec_driver_sql(begin)
            result = work(connection)
            connection.commit()
            return result

        return await self.read(transaction)

    def lock(self, connection: Connection, name: str) -> None:
        digest = blake2b(name.encode(errors="surrogatepass"), digest_size=8).digest()
        connection.execute(_LOCK, {"key": int.from_bytes(digest, signed=True)})

    async def scrub(self) -> None:
        """Does nothing: deleted rows go when the server's vacuum reuses their space."""

    async def backup(self, path: Path) -> None:
        raise CouncilError("BACKUP_UNSUPPORTED")

    async def close(self) -> None:
        await to_the_end(self._close())

    async def _close(self) -> None:
        if self._closed:
            return
        self._closed = True
        for _ in range(POOL_SIZE):  # The transactions under way finish first.
            await self._places.acquire()
        await self._engine.dispose()
        for _ in range(POOL_SIZE):
            self._places.release()

    def explain(self, error: Exception) -> CouncilError | None:
        cause = error.orig if isinstance(error, exc.DBAPIError) else error
        if not isinstance(cause, psycopg.Error):
            return None
        state = cause.sqlstate or ""
        if state in _TROUBLES:
            return StorageUnavailable(_TROUBLES[state])
        lost = isinstance(cause, psycopg.OperationalError) and not state.startswith("54")
        if lost or getattr(error, "connection_invalidated", False):
            return StorageUnavailable("STORAGE_UNAVAILABLE.lost")
        return None


def _settings(url: str) -> dict[str, Any]:
    # libpq's complaints quote the address, and a stray @ or / in a password would make part of
    # it the host or the database, which errors name.
    try:
        settings: dict[str, Any] = conninfo_to_dict(url)
        place = "".join(settings.get(part, "") for part in ("host", "port", "dbname"))
        if "@" not in place and all(c in "0123456789," for c in settings.get("port", "")):
            return settings
    except (psycopg.Error, UnicodeError):
        pass
    raise CouncilError("BAD_DATABASE_URL.malformed", setting=SETTING)

"""Moving an installation from SQLite to PostgreSQL."""

import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from pathlib import Path
from struct import iter_unpack
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from sqlalchemy import Table

from council_core.errors import CouncilError
from council_storage.connect import connect, sqlite_file
from council_storage.knowledge.tables import vectors
from council_storage.schema import known_revisions, revision
from council_storage.storage import SqlStorage, open_storage
from council_storage.tables import metadata

if TYPE_CHECKING:
    from psycopg import AsyncCursor


async def copy_installation(source: str, target: str) -> dict[str, int]:
    """Copy one snapshot of an SQLite database into an empty PostgreSQL one: all of it, or none.

    Both are given by address. Returns how many rows each table got. Reading blocks the event
    loop, so this is for a process that does nothing else.
    """
    file = sqlite_file(source)
    if file is None or not file.is_file():
        raise CouncilError("NOTHING_TO_COPY.no_file")
    if not target.strip().lower().startswith("postgres"):
        raise CouncilError("BAD_DATABASE_URL.copy_target")
    async with _file_or_spare(file) as current:
        # Opening each brings its tables up to date. The copy has connections of its own.
        old = (await open_storage(f"sqlite:///{current}")).database
        await old.close()
        new: Any = (await _open(target)).database
        await new.close()
        with old.explaining(), new.explaining(), closing(sqlite3.connect(current)) as reader:
            reader.execute("BEGIN")
            async with await new.connect() as writer, writer.transaction():
                return await _copy(reader, writer.cursor(), new.label)


@asynccontextmanager
async def _file_or_spare(file: Path) -> AsyncIterator[Path]:
    """Yields the file or, if an older Council wrote it, a spare that may be upgraded."""
    with TemporaryDirectory() as folder:
        database = await connect(f"sqlite:///{file}")
        try:
            if await database.read(revision) != known_revisions()[-1]:
                await database.backup(file := Path(folder, file.name))
        finally:
            await database.close()
        yield file


async def _open(target: str) -> SqlStorage:
    try:
        return await open_storage(target)
    except CouncilError as error:
        if "setting" not in (params := error.reason.params):
            raise
        # Here the address came from the command, and the setting is not at fault.
        raise CouncilError(error.reason.key, None, **params | {"setting": "POSTGRES_URL"}) from None


async def _copy(reader: sqlite3.Connection, writer: "AsyncCursor[Any]", to: str) -> dict[str, int]:
    from psycopg import DataError, IntegrityError

    tables = metadata.sorted_tables
    names = ", ".join(table.name for table in tables)
    await writer.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
    # Nobody may fill it between the check and the commit.
    await writer.execute(f"LOCK TABLE {names} IN EXCLUSIVE MODE")
    for table in tables:
        if (await writer.execute(f"SELECT FROM {table.name} LIMIT 1")).rowcount:
            raise CouncilError("DATABASE_NOT_EMPTY", database=to)
    copied = {}
    for table in tables:
        try:
            copied[table.name] = await _copy_table(table, reader, writer)
        except (DataError, IntegrityError) as error:
            cause = type(error).__name__  # The server's own message would quote the row.
            raise CouncilError("COPY_FAILED", table=table.name, cause=cause) from None
    await writer.execute(f"ANALYZE {names}")
    return copied


async def _copy_table(table: Table, reader: sqlite3.Connection, writer: "AsyncCursor[Any]") -> int:
    # Text goes over as it is stored, which is alike in both databases.
    columns = ", ".join(f'"{each.name}"' for each in table.c)
    async with writer.copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy:
        for row in reader.execute(f"SELECT {columns} FROM {table.name}"):
            await copy.write_row(_with_pgvector(row) if table is vectors else row)
    count = writer.rowcount
    if (serial := table.autoincrement_column) is not None:
        sequence = f"pg_get_serial_sequence('{table.name}', '{serial.name}')"
        await writer.execute(f"SELECT setval({sequence}, max({serial.name})) FROM {table.name}")
    return count


def _with_pgvector(row: Sequence[object]) -> list[object]:
    return [
        str([x for (x,) in iter_unpack("<f", value)]) if isinstance(value, bytes) else value
        for value in row
    ]

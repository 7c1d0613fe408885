"""Moving an installation from SQLite to PostgreSQL."""

from collections.abc import Sequence
from contextlib import AsyncExitStack
from struct import iter_unpack
from typing import Any

from sqlalchemy import Executable, Table, column, exists, func, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from council_core.errors import CouncilError
from council_storage.connect import sqlite_file
from council_storage.database import Database
from council_storage.knowledge.tables import vectors
from council_storage.storage import SqlStorage, open_storage
from council_storage.tables import metadata

_BATCH = 500


async def copy_installation(source: str, target: str) -> dict[str, int]:
    """Copy one snapshot of an SQLite database into an empty PostgreSQL one: all of it, or none.

    Both are given by address. Returns how many rows each table got.
    """
    file = sqlite_file(source)
    if file is None or not file.is_file():
        raise CouncilError(
            "NOTHING_TO_COPY",
            "COUNCIL_DATABASE_URL names no existing SQLite file. Point it at the one to copy.",
        )
    if not target.strip().lower().startswith("postgres"):
        raise CouncilError(
            "BAD_DATABASE_URL", "Copy to an address like postgresql://USER:PASSWORD@HOST/DATABASE."
        )
    async with AsyncExitStack() as opened:
        old = await open_storage(source)
        opened.push_async_callback(old.close)
        new = await _open(target)
        opened.push_async_callback(new.close)
        return await _copy(old.database, new.database)


async def _open(target: str) -> SqlStorage:
    try:
        return await open_storage(target)
    except CouncilError as error:
        # Here the address came from the command, and the setting is not at fault.
        message = error.message.replace("COUNCIL_DATABASE_URL", "POSTGRES_URL")
        raise CouncilError(error.code, message) from None


async def _copy(source: Database, target: Database) -> dict[str, int]:
    from psycopg import DataError, IntegrityError

    tables = metadata.sorted_tables
    names = ", ".join(table.name for table in tables)
    async with target.writing() as writer, source.reading() as reader:
        await writer.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        # Nobody may fill it between the check and the commit.
        await writer.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))
        for table in tables:
            if await writer.scalar(select(exists().select_from(table))):
                raise CouncilError(
                    "DATABASE_NOT_EMPTY",
                    f"{target.label} already holds Council's data, so nothing was copied. "
                    "Create a new database, and copy into it before Council first runs on it.",
                )
        copied = {}
        for table in tables:
            try:
                copied[table.name] = await _copy_table(table, reader, writer)
            except (DataError, IntegrityError) as error:
                # The server's own message would quote the row.
                raise CouncilError(
                    "COPY_FAILED",
                    f"PostgreSQL refused a row of {table.name} ({type(error).__name__}), so "
                    "nothing was copied. The SQLite file may be damaged: try a backup of it.",
                ) from None
        await writer.execute(text(f"ANALYZE {names}"))
    return copied


async def _copy_table(table: Table, reader: AsyncConnection, writer: AsyncConnection) -> int:
    # Untyped columns, so that text arrives as it is stored, which is alike in both databases.
    stored: Executable = select(*(column(each.name) for each in table.c)).select_from(table)
    names = ", ".join(f'"{each.name}"' for each in table.c)
    driver: Any = (await writer.get_raw_connection()).driver_connection
    count = 0
    async with (
        reader.stream(stored) as rows,
        driver.cursor().copy(f"COPY {table.name} ({names}) FROM STDIN") as copy,
    ):
        async for batch in rows.partitions(_BATCH):
            for row in batch:
                await copy.write_row(_with_pgvector(row) if table is vectors else row)
            count += len(batch)
    if (serial := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        await writer.execute(select(func.setval(sequence, func.max(serial))))
    return count


def _with_pgvector(row: Sequence[object]) -> list[object]:
    return [
        str([x for (x,) in iter_unpack("<f", value)]) if isinstance(value, bytes) else value
        for value in row
    ]

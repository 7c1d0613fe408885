"""SQLite's write-ahead log stays short, and running debates do not wait while it is cleared."""

import asyncio
import sqlite3
from contextlib import closing

from council_core.ports.stores import StorageUnavailable
from council_storage.sqlite import checkpoints
from council_storage.sqlite import database as sqlite
from council_storage.storage import open_storage
from tests.refusals import refused
from tests.storage.making import HELD, add, begin, evidence

MEGABYTE = 1024 * 1024


def log_of(storage):
    return storage.database.path.with_name("council.db-wal")


async def test_a_long_log_is_checkpointed_but_not_by_the_writer(sqlite_storage):
    database = sqlite_storage.database

    def write(connection):
        connection.exec_driver_sql("CREATE TABLE large AS SELECT zeroblob(5000000)")
        connection.connection.driver_connection.commit()
        return database.path.stat().st_size

    assert await database.write(write) < MEGABYTE
    await database._checkpoints._soon  # On a slow machine, this one can come before the commit.
    await begin(sqlite_storage, "next")
    await database._checkpoints._soon
    assert database.path.stat().st_size > 5_000_000

    await begin(sqlite_storage)
    assert log_of(sqlite_storage).stat().st_size <= checkpoints.DUE_BYTES


async def test_writes_that_never_pause_cannot_grow_the_log_for_ever(sqlite_url, monkeypatch):
    monkeypatch.setattr(checkpoints, "OVERDUE_BYTES", MEGABYTE)
    storage = await open_storage(sqlite_url)
    await begin(storage)
    for _ in range(30):
        await add(storage, "d", evidence("word " * 20_000))
        assert log_of(storage).stat().st_size < 1.5 * MEGABYTE
    await storage.close()


async def test_debates_go_on_while_an_erasure_waits_for_a_reader(sqlite_storage, monkeypatch):
    def empty_log(driver, real=sqlite.empty_log):
        loop.call_soon_threadsafe(trying.set)
        return real(driver)

    loop, trying = asyncio.get_running_loop(), asyncio.Event()
    monkeypatch.setattr(sqlite, "empty_log", empty_log)
    await begin(sqlite_storage)
    await begin(sqlite_storage, "erased", "Is zqxjkvwp true?")
    with closing(sqlite3.connect(sqlite_storage.database.path)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT count(*) FROM debates")
        erasing = asyncio.create_task(sqlite_storage.log.erase("erased"))
        await trying.wait()
        assert (await add(sqlite_storage, "d", HELD)).seq == 2
        assert not erasing.done()

    await erasing
    assert log_of(sqlite_storage).read_bytes() == b""
    assert b"zqxjkvwp" not in sqlite_storage.database.path.read_bytes()


async def test_an_erasure_says_when_a_reader_keeps_a_copy(sqlite_storage, monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0)
    await begin(sqlite_storage)
    with closing(sqlite3.connect(sqlite_storage.database.path)) as other:
        other.execute("BEGIN")
        other.execute("SELECT count(*) FROM debates")
        with refused(kind=StorageUnavailable, match="a copy stays on disk"):
            await sqlite_storage.log.erase("d")

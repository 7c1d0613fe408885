"""Cancellation, a full disk and lost connections lose nothing, and leave storage working."""

import asyncio
import sqlite3
import threading
import time
from contextlib import closing

import pytest
from sqlalchemy import delete, text

from council_core.ports.log import Fence
from council_core.ports.stores import StorageUnavailable
from council_storage.sqlite import database as sqlite
from council_storage.storage import open_storage
from council_storage.tables import debates
from tests.databases import drop_connections
from tests.refusals import refused
from tests.storage.making import HELD, add, begin, council, evidence


async def cancel_after(turns, call):
    """Whether the call was still under way after so many turns of the event loop."""
    task = asyncio.create_task(call)
    for _ in range(turns):
        await asyncio.sleep(0)
    while task.cancel():  # Again and again, to hit its clean-up too.
        await asyncio.wait([task], timeout=0.001)
    return task.cancelled() or task.result() is None


async def test_a_cancelled_append_stores_all_or_nothing_and_is_over_when_it_returns(storage):
    storage.database.write_briefly = storage.database.write  # as when SQLite's file is in use
    await begin(storage)
    await storage.log.claim("d", "one", now=1, until=10)
    length, outcomes = 1, set()
    for turns in range(25):
        append = storage.log.append("d", [HELD] * 3, at=2, guard=Fence("one", 0))
        cancelled = await cancel_after(turns, append)
        stored = len(await storage.log.read("d")) - length
        outcomes.add((cancelled, stored))
        length += stored + 1
        assert (await add(storage, "d", HELD)).seq == length

    assert {(True, 0), (True, 3)} <= outcomes <= {(True, 0), (True, 3), (False, 3)}


async def test_a_cancelled_change_leaves_no_transaction_open(storage, database_url):
    councils = storage.workspace("w").councils
    await councils.create(council())
    other = await open_storage(database_url)
    for turns in range(0, 90, 3):
        await cancel_after(turns, councils.change("c1", lambda _: council(topic="Ours")))
        await other.workspace("w").councils.change("c1", lambda _: council(topic="Theirs"))
        assert (await councils.get("c1")).topic == "Theirs"
    await other.close()


async def test_a_full_disk_is_explained_and_passes(sqlite_storage):
    async def allow_pages(count):
        # SQLite meets this cap as it meets a full disk.
        pragma = text(f"PRAGMA max_page_count = {count}")
        await storage.database.write(lambda connection: connection.scalar(pragma))

    storage, long = sqlite_storage, "word " * 20_000
    councils = storage.workspace("w").councils
    await begin(storage)
    await councils.create(council())

    await allow_pages(1)
    with refused(kind=StorageUnavailable, match="is full"):
        await add(storage, "d", HELD, evidence(long))
    with refused(kind=StorageUnavailable, match="is full"):
        await councils.change("c1", lambda old: old.model_copy(update={"topic": long}))
    with refused(kind=StorageUnavailable, match="is full"):
        await storage.check()
    assert len(await storage.log.read("d")) == 1
    assert await councils.get("c1") == council()

    await allow_pages(10**6)
    await storage.check()
    assert (await add(storage, "d", HELD, evidence(long))).seq == 3


async def test_another_programs_lock_stops_writes_only_while_it_lasts(sqlite_url, monkeypatch):
    monkeypatch.setattr(sqlite, "BUSY_SECONDS", 0.05)
    storage = await open_storage(sqlite_url)
    await begin(storage)
    with closing(sqlite3.connect(storage.database.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        with refused(kind=StorageUnavailable, match="locked"):
            await add(storage, "d", HELD)
    assert (await add(storage, "d", HELD)).seq == 2
    await storage.close()


async def test_postgres_is_reached_again_after_its_connections_are_dropped(postgres_url):
    storage = await open_storage(postgres_url)
    await asyncio.gather(*(begin(storage, debate) for debate in "abcd"))

    def interrupted(connection):
        connection.execute(text("DELETE FROM debates"))
        drop_connections(postgres_url)

    with refused(kind=StorageUnavailable, match="out of reach"):
        await storage.database.write(interrupted)

    heads = await asyncio.gather(*(add(storage, debate, HELD) for debate in "abcd"))
    assert [head.seq for head in heads] == [2, 2, 2, 2]
    await storage.close()


async def test_a_stall_ends_a_write_on_postgres_but_not_a_read(postgres_url):
    storage = await open_storage(postgres_url)

    def stalling(connection):
        time.sleep(0.2)
        return connection.scalar(text("SELECT 1"))

    await storage.database.read(
        lambda db: db.execute(text("SET idle_in_transaction_session_timeout = '50ms'"))
    )
    assert await storage.database.read_snapshot(stalling) == 1
    with refused(kind=StorageUnavailable, match="out of reach"):
        await storage.database.write(stalling)
    await storage.close()


async def test_a_snapshot_sees_no_later_write_and_closing_refuses_further_work(sqlite_url):
    storage = await open_storage(sqlite_url)
    await begin(storage)

    def count_twice(connection):
        before = connection.scalar(text("SELECT count(*) FROM debates"))
        asyncio.run_coroutine_threadsafe(begin(storage, "later"), loop).result()
        return before, connection.scalar(text("SELECT count(*) FROM debates"))

    loop = asyncio.get_running_loop()
    assert await storage.database.read_snapshot(count_twice) == (1, 1)
    await storage.close()
    with refused("STORAGE_UNAVAILABLE", match="shutting down"):
        await storage.log.read("d")


async def test_a_brief_write_waits_for_a_long_one_and_is_undone_if_it_fails(storage):
    await begin(storage)
    database, order = storage.database, []

    def long(connection):
        began.set()
        time.sleep(0.05)
        order.append("long")

    def failing(connection):
        order.append("brief")
        connection.execute(delete(debates))
        raise LookupError

    began = threading.Event()
    writing = asyncio.create_task(database.write(long))
    await asyncio.to_thread(began.wait)
    with pytest.raises(LookupError):
        await database.write_briefly(failing)
    await writing

    assert order == ["long", "brief"] or database.dialect != "sqlite"
    assert len(await storage.log.read("d")) == 1

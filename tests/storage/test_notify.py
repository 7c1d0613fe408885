import asyncio
from contextlib import AsyncExitStack

import pytest

from council_core.ports.log import Head
from council_core.services.signals import Draft, Signals
from council_storage.storage import open_storage
from tests.databases import drop_connections
from tests.storage.making import HELD, add, begin

notify = pytest.importorskip("council_storage.postgres.notify", reason="needs the postgres extra")


class Process(Signals):
    """Signals that keep a list of what they have received."""

    def __init__(self, storage):
        super().__init__()
        self.storage = storage
        self.received = []
        self.broadcast = notify.Broadcast(storage.database)

    def receive(self, debate, signal):
        self.received.append(signal)
        super().receive(debate, signal)


@pytest.fixture
async def processes(postgres_url):
    async def stop(relay):
        relay.cancel()
        with pytest.raises(asyncio.CancelledError):
            await relay

    async with AsyncExitStack() as stack:
        both = [Process(await open_storage(postgres_url)) for _ in range(2)]
        for process in both:
            stack.push_async_callback(process.storage.close)
            stack.push_async_callback(stop, asyncio.create_task(process.broadcast.relay(process)))
            await process.broadcast.listening.wait()
        yield both
    assert [process.relays for process in both] == [[], []]


async def until(watch, condition):
    while not condition():
        await watch.changed()


def head(seq, shown=0):
    return Head(seq=seq, epoch=1, shown=shown, owner="worker")


async def test_a_signal_reaches_the_other_process_and_does_not_come_back(processes):
    gateway, worker = processes
    with gateway.watch("d") as here, worker.watch("d") as there:
        worker.send("d", head(3))
        await until(here, lambda: here.head == head(3))
        gateway.send("d", None)
        await until(there, lambda: there.erased)
    assert worker.received == [head(3), None]


async def test_heads_sent_together_lose_neither_the_end_nor_what_was_shown(processes):
    gateway, worker = processes
    with worker.watch("d") as watch:
        gateway.send("d", head(5, shown=1))
        gateway.send("d", head(4, shown=4))
        await watch.changed()
    assert watch.head == head(5, shown=4)


async def test_a_draft_of_any_length_and_any_characters_arrives_whole(processes):
    gateway, worker = processes
    draft = Draft("ada", 1, 2, "長い 🚀 \0 \ud800 ' \\ " * 2000)
    with gateway.watch("d", drafts=True) as watch:
        worker.send("d", draft)
        await watch.changed()
        assert gateway.drafts("d", 1, 2) == {"ada": draft}


async def test_drafts_wait_and_merge_while_heads_go_at_once(processes, monkeypatch):
    monkeypatch.setattr(notify, "DRAFT_SECONDS", 3600)
    gateway, worker = processes
    with gateway.watch("d", drafts=True) as watch:
        for text in ("S", "Sh", "Ship"):
            worker.send("d", Draft("ada", 1, 1, text))
        await watch.changed()
        worker.send("d", Draft("ada", 1, 1, "Ship it"))
        worker.send("d", head(2))
        await until(watch, lambda: watch.head == head(2))
    assert gateway.received == [Draft("ada", 1, 1, "Ship"), head(2)]


async def test_the_last_draft_follows_with_no_further_signal(processes):
    gateway, worker = processes
    with gateway.watch("d", drafts=True) as watch:
        for text in ("Ship", "Ship it"):
            worker.send("d", Draft("ada", 1, 1, text))
            await watch.changed()
        assert gateway.drafts("d", 1, 1)["ada"].text == "Ship it"


async def test_it_reconnects_and_catches_up(processes, postgres_url):
    gateway, worker = processes
    await begin(worker.storage)
    unannounced = await add(worker.storage, "d", HELD)
    with gateway.watch("d") as watch, worker.watch("d") as back:
        drop_connections(postgres_url)
        await until(watch, lambda: watch.head == unannounced)
        await until(back, lambda: back.head == unannounced)
        worker.send("d", head(9))
        await until(watch, lambda: watch.head == head(9))


async def test_a_message_that_it_cannot_read_is_passed_over(processes):
    gateway, worker = processes
    with gateway.watch("d") as watch:
        async with await worker.storage.database.connect() as connection:
            for payload in ("", "new 1 1 {", 'new 1 1 [["d", "Novelty", {}]]'):
                await connection.execute("SELECT pg_notify('council_signals', %s)", [payload])
        worker.send("d", head(2))
        await watch.changed()
    assert gateway.received == [head(2)]


@pytest.mark.parametrize("moments", [0, 4, 5])
async def test_a_relay_ends_though_it_is_cancelled_as_its_connection_fails(postgres_url, moments):
    process = Process(await open_storage(postgres_url))
    relay = asyncio.create_task(process.broadcast.relay(process))
    await process.broadcast.listening.wait()
    await asyncio.sleep(0.01)

    drop_connections(postgres_url)
    for _ in range(moments):
        await asyncio.sleep(0)
    relay.cancel()
    ended, _ = await asyncio.wait([relay], timeout=5)

    relay.cancel()
    await process.storage.close()
    assert ended

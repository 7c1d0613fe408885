"""Debates' signals between processes, by PostgreSQL's LISTEN and NOTIFY."""

import asyncio
import json
import logging
import secrets
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Any, NoReturn

import psycopg

from council_core.ports.log import Head
from council_core.ports.stores import StorageUnavailable
from council_core.services.signals import Draft, Signal, Signals, Watch
from council_storage.database import Database
from council_storage.log.store import SqlDebateLog
from council_storage.postgres.database import PostgresDatabase

DRAFT_SECONDS = 0.1
RETRY_SECONDS = (0.05, 2.0)
"""The first wait before reconnecting, and the longest."""

_CHANNEL = "council_signals"
_PIECE = 7900
"""PostgreSQL refuses a payload of 8,000 bytes, and each has a short heading."""
# One statement is one transaction, whose notifications arrive together and in order.
_NOTIFY = f"SELECT pg_notify('{_CHANNEL}', piece) FROM unnest(%s::text[]) AS piece"
_KINDS: dict[str, Any] = {"Head": Head, "Draft": Draft}

_log = logging.getLogger(__name__)

Batch = list[tuple[str, Signal]]


class Broadcast:
    """One process's end. It holds two connections of its own while `relay` runs."""

    def __init__(self, database: Database) -> None:
        if not isinstance(database, PostgresDatabase):
            raise ValueError("Only PostgreSQL carries signals between processes.")
        self._database = database
        self._name = secrets.token_hex(8)
        self._outbox = _Outbox()
        self.listening = asyncio.Event()
        """Set while other processes' signals are arriving."""

    def send(self, debate: str, signal: Signal) -> None:
        """Queues a signal in place of any that it makes stale, so that no backlog builds."""
        self._outbox.put(debate, signal)

    async def relay(self, signals: Signals) -> NoReturn:
        """Join these signals to every other process's, until cancelled."""
        signals.relays.append(self.send)
        wait, longest = RETRY_SECONDS
        try:
            while True:
                # A task apart: a failure that met our own cancellation would swallow it.
                exchange = asyncio.create_task(self._exchange(signals))
                try:
                    await _outcome(exchange)
                except* (psycopg.Error, StorageUnavailable):
                    if self.listening.is_set():
                        _log.warning("Lost the connection that carries signals. Reconnecting.")
                        wait = RETRY_SECONDS[0]
                self.listening.clear()
                self._outbox.drop_drafts()
                await asyncio.sleep(wait)
                wait = min(2 * wait, longest)
        finally:
            self.listening.clear()
            signals.relays.remove(self.send)

    async def _exchange(self, signals: Signals) -> None:
        connect = self._database.connect
        async with await connect() as listener, await connect() as speaker:
            await listener.execute(f"LISTEN {_CHANNEL}")
            # Listen first, then catch up on what was missed, so that nothing falls in between.
            for debate, head in (await SqlDebateLog(self._database).heads(signals.watched)).items():
                signals.receive(debate, head)
            self.listening.set()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen(listener, signals))
                tasks.create_task(self._speak(speaker))

    async def _listen(self, connection: psycopg.AsyncConnection[Any], signals: Signals) -> None:
        pieces: list[str] = []
        async for notice in connection.notifies():
            try:
                sender, place, count, piece = notice.payload.split(" ", 3)
                if sender == self._name:
                    continue
                pieces = [piece] if place == "1" else [*pieces, piece]
                batch = list(_decode("".join(pieces))) if place == count else []
            except (ValueError, TypeError, KeyError):
                continue  # From another version of Council. Its log still says what happened.
            for debate, signal in batch:
                signals.receive(debate, signal)

    async def _speak(self, connection: psycopg.AsyncConnection[Any]) -> None:
        while True:
            batch = await self._outbox.take()
            try:
                await connection.execute(_NOTIFY, [self._payloads(batch)])
            except BaseException:
                for debate, signal in batch:
                    if not isinstance(signal, Draft):
                        self._outbox.put(debate, signal)
                raise

    def _payloads(self, batch: Batch) -> list[str]:
        # This JSON is ASCII, so a character is a byte and it can be cut anywhere.
        whole = json.dumps([(debate, type(s).__name__, s and asdict(s)) for debate, s in batch])
        pieces = [whole[start : start + _PIECE] for start in range(0, len(whole), _PIECE)]
        return [f"{self._name} {n} {len(pieces)} {piece}" for n, piece in enumerate(pieces, 1)]


async def _outcome(task: asyncio.Task[None]) -> None:
    """Awaits a task. If cancelled, it cancels the task and stays cancelled, however that ends."""
    try:
        await asyncio.wait([task])
    except asyncio.CancelledError:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        raise
    task.result()


def _decode(whole: str) -> Iterator[tuple[str, Signal]]:
    for debate, kind, fields in json.loads(whole):
        yield debate, None if fields is None else _KINDS[kind](**fields)


class _Outbox:
    """The furthest head of each debate, and the latest draft of each speaker."""

    def __init__(self) -> None:
        self._logs: dict[str, Watch] = {}
        self._drafts: dict[tuple[str, str], Draft] = {}
        self._drafts_due = 0.0
        self._filled = asyncio.Event()

    def put(self, debate: str, signal: Signal) -> None:
        if isinstance(signal, Draft):
            if not self._drafts:  # Otherwise `take` is already waiting for them to fall due.
                self._filled.set()
            self._drafts[debate, signal.speaker] = signal
            return
        if signal is None:
            self._drafts = {key: draft for key, draft in self._drafts.items() if key[0] != debate}
        self._logs.setdefault(debate, Watch(drafts=False)).advance(signal)
        self._filled.set()

    def drop_drafts(self) -> None:
        self._drafts.clear()

    async def take(self) -> Batch:
        """Waits for a head, or for drafts to fall due."""
        now = asyncio.get_running_loop().time
        while not (batch := self._due(now())):
            self._filled.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout_at(self._drafts_due if self._drafts else None):
                    await self._filled.wait()
        return batch

    def _due(self, now: float) -> Batch:
        batch: Batch = [(id, None if log.erased else log.head) for id, log in self._logs.items()]
        self._logs.clear()
        if self._drafts and now >= self._drafts_due:
            batch += [(debate, draft) for (debate, _), draft in self._drafts.items()]
            self._drafts.clear()
            self._drafts_due = now + DRAFT_SECONDS
        return batch

"""Keeps uploads in storage until they have been read, so that a restart loses none."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from council_core.errors import CouncilError
from council_core.ports.clock import Clock
from council_core.ports.documents import FileKey, UnreadFiles
from council_core.ports.stores import StorageUnavailable
from council_core.services.journal import LEASE

RESEND_PATIENCE = 10
"""Seconds to wait for a file that a crash cut off, which a thread or a client may send again."""


class FileKeeper:
    def __init__(self, store: UnreadFiles, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._storing: dict[FileKey, asyncio.Task[tuple[str, bytes]]] = {}

    def keep(self, key: FileKey, filename: str, download: Callable[[], Awaitable[bytes]]) -> None:
        """Starts to fetch a file and store it, unless that has been done."""

        async def store() -> tuple[str, bytes]:
            data = await download()
            await self._store.put(key, filename, data)
            return filename, data

        if key not in self._storing:
            self._storing[key] = asyncio.create_task(store())

    async def until_stored(self, debate: str) -> None:
        """Waits until a debate's files would survive a crash, or have proved impossible to fetch.

        Raises:
            StorageUnavailable: One could not be stored.
        """
        for task in [task for key, task in self._storing.items() if key.debate == debate]:
            await asyncio.wait([task])
            if not task.cancelled() and isinstance(error := task.exception(), StorageUnavailable):
                raise error

    async def get(self, key: FileKey) -> tuple[str, bytes]:
        """Returns a file's own name and its content, whichever process took it in.

        Raises:
            CouncilError: It could not be fetched, or was lost before it was stored.
        """
        for _ in range(RESEND_PATIENCE):
            if task := self._storing.get(key):
                return await task
            if stored := await self._store.get(key):
                return stored
            await self._clock.sleep(1)
        raise CouncilError("NOT_READ.lost", name=key.name)

    def release(self, key: FileKey) -> None:
        """Lets go of a file in memory. Whatever was stored stays."""
        if task := self._storing.pop(key, None):
            task.cancel()

    async def hold(self, debate: str) -> None:
        """Keeps other processes from taking over a debate's reading, until cancelled."""
        while True:
            with suppress(StorageUnavailable):
                await self._store.hold(debate, self._clock.now() + LEASE)
            await self._clock.sleep(LEASE / 4)

"""Moving SQLite's write-ahead log into its file, which syncs the disk, away from the writer."""

import asyncio
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from council_storage.database import to_the_end

DUE_BYTES = 4 * 1024 * 1024
"""SQLite cuts the log back to this whenever it starts it again, so a longer one is due."""
OVERDUE_BYTES = 64 * 1024 * 1024
"""The log starts again only if a checkpoint catches up, which writes that never pause prevent.
Past this, the writer makes the checkpoint itself."""
_PAUSE_SECONDS = 0.1


def log_pragmas() -> tuple[str, ...]:
    return f"journal_size_limit = {DUE_BYTES}", f"wal_autocheckpoint = {OVERDUE_BYTES // 4096}"


class Checkpoints:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._log = Path(f"{path.resolve()}-wal")
        self._soon: asyncio.Task[None] | None = None

    def soon(self) -> None:
        """Schedules a checkpoint, which is made only if the log is long. Call it per write."""
        if self._soon is None or self._soon.done():
            self._soon = asyncio.create_task(self._after_a_pause())

    def writer_may_sync(self) -> bool:
        """Whether the log is so long that the next commit may have to make the checkpoint."""
        return self._log_bytes() > OVERDUE_BYTES - DUE_BYTES

    async def now(self) -> None:
        await to_the_end(asyncio.to_thread(self._checkpoint))

    async def close(self) -> None:
        if self._soon and self._soon.cancel():
            await asyncio.wait([self._soon])

    async def _after_a_pause(self) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        # Only one checkpoint runs at a time, so ours would keep the writer's overdue one out.
        if DUE_BYTES < self._log_bytes() < OVERDUE_BYTES:
            await self.now()

    def _log_bytes(self) -> int:
        try:
            return self._log.stat().st_size
        except OSError:
            return 0

    def _checkpoint(self) -> None:
        # If it fails, the commits are still in the log, and a failing disk shows in a write.
        with (
            suppress(sqlite3.DatabaseError),
            closing(sqlite3.connect(f"{self._path.as_uri()}?mode=rw", uri=True)) as driver,
        ):
            driver.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

"""Transactions that a cancelled caller cannot leave open, on SQLite or PostgreSQL."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from sqlalchemy import Connection, Executable, Row

from council_core.errors import CouncilError

SETTING = "COUNCIL_DATABASE_URL"
"""What errors ask the operator to correct."""

T = TypeVar("T")
AnyRow: TypeAlias = "Row[*tuple[Any, ...]]"
Work = Callable[[Connection], T]
"""A whole transaction. It may run on another thread, so it must not touch the event loop."""


async def to_the_end(step: Awaitable[T]) -> T:
    """Let a step finish even if the caller is cancelled, and only then pass the cancellation on."""
    task = asyncio.ensure_future(step)
    cancelled = None
    while not task.done():
        try:
            await asyncio.wait([task])
        except asyncio.CancelledError as error:
            cancelled = error
    if cancelled:
        if not task.cancelled():
            task.exception()  # Nobody is left to care, and asyncio would log it as forgotten.
        raise cancelled
    return task.result()


class Database(ABC):
    """Every method raises `StorageUnavailable` for a full disk, a lock or a lost connection."""

    dialect: Literal["sqlite", "postgresql"]
    label: str
    """Where it is, with no password."""

    @abstractmethod
    async def read(self, work: Work[T]) -> T:
        """Run short queries, each of which sees the latest commit."""

    @abstractmethod
    async def read_snapshot(self, work: Work[T]) -> T:
        """Run queries that see one unchanging snapshot. However slow, they hold up no `read`."""

    @abstractmethod
    async def write(self, work: Work[T], *, urgent: bool = False) -> T:
        """Run a transaction, to its end even if cancelled.

        Where writes queue, an urgent one goes before those that are waiting.
        """

    async def write_briefly(self, work: Work[T], *, urgent: bool = False) -> T:
        """Like `write`, for a few rows by key. It may never yield, or not begin if cancelled."""
        return await self.write(work, urgent=urgent)

    @abstractmethod
    def lock(self, connection: Connection, name: str) -> None:
        """Keep out other writers that lock this name, until the transaction ends."""

    @abstractmethod
    async def scrub(self) -> None:
        """Clear deleted rows out of the database's files. Call it after the delete commits."""

    @abstractmethod
    async def backup(self, path: Path) -> None:
        """Write a consistent copy to a new file, while others go on writing."""

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    def explain(self, error: Exception) -> CouncilError | None:
        """Returns what to tell the operator of a driver's error, or None if it is a bug of ours."""

    async def rows(self, query: Executable, /, **values: object) -> list[AnyRow]:
        return await self.read(lambda connection: list(connection.execute(query, values).all()))

    async def lookup(self, query: Executable, /, **values: object) -> list[AnyRow]:
        """Like `rows`, for a query by key that is sure to be quick. It may never yield."""
        return await self.rows(query, **values)

    async def value(self, query: Executable, /, **values: object) -> Any:
        """Returns the first column of the first row, or None."""
        rows = await self.rows(query, **values)
        return rows[0][0] if rows else None

    async def change(self, statement: Executable, /, **values: object) -> int:
        """Run one statement, and return how many rows it changed."""
        return await self.write(
            lambda connection: (
                connection.execute(
                    statement, values, execution_options={"preserve_rowcount": True}
                ).rowcount
            )
        )

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if explained := self.explain(error):
                raise explained from None
            raise

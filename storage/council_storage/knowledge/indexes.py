"""The part of search that differs by database. It deals in passages' numbers."""

import asyncio
import json
from collections.abc import Sequence
from typing import Protocol

from sqlalchemy import Connection, Float, select, text

from council_core.ports.knowledge import Vector
from council_storage.database import Database
from council_storage.knowledge.partitions import tagged
from council_storage.knowledge.tables import vectors
from council_storage.knowledge.vector_cache import VectorCache

_MERGE_PAGES = 32


class SearchIndex(Protocol):
    async def holders(
        self, partitions: Sequence[str], groups: Sequence[Sequence[str]], limit: int
    ) -> list[list[int]]:
        """Returns, for each group of terms, up to `limit` passages that hold all of it."""
        ...

    async def nearest(
        self, partitions: Sequence[str], model: str, query: Vector, limit: int
    ) -> dict[int, float]:
        """Returns the nearest passages, with their cosines."""
        ...

    async def refresh(self) -> None:
        """Drop erased passages from this process's memory."""
        ...

    async def purge(self) -> None:
        """Drop erased passages' terms from the index."""
        ...


def _on_any(
    partitions: Sequence[str], terms: Sequence[str], quote: str, and_: str, or_: str
) -> str:
    """Returns a query for all the terms in any partition. "And" binds tighter than "or"."""
    return or_.join(
        and_.join(map(quote.format, tagged(partition, terms))) for partition in partitions
    )


class SqliteIndex:
    """FTS5, and vectors in NumPy because many builds of Python cannot load extensions."""

    _HOLDERS = text(
        """SELECT (SELECT json_group_array(rowid) FROM (
            SELECT rowid FROM knowledge_words WHERE knowledge_words MATCH wanted.value
            ORDER BY rowid DESC LIMIT :limit))
        FROM json_each(:queries) AS wanted ORDER BY wanted.key"""
    )
    _MERGE = text("INSERT INTO knowledge_words (knowledge_words, rank) VALUES ('merge', :pages)")

    def __init__(self, database: Database) -> None:
        self._database = database
        self._cache = VectorCache(database)
        self._purging = asyncio.Lock()

    async def holders(
        self, partitions: Sequence[str], groups: Sequence[Sequence[str]], limit: int
    ) -> list[list[int]]:
        queries = [_on_any(partitions, group, '"{}"', " AND ", " OR ") for group in groups]
        values = {"queries": json.dumps(queries), "limit": limit}
        found = await self._database.read_snapshot(
            lambda connection: connection.execute(self._HOLDERS, values).all()
        )
        return [json.loads(numbers) for (numbers,) in found]

    async def nearest(
        self, partitions: Sequence[str], model: str, query: Vector, limit: int
    ) -> dict[int, float]:
        return await self._cache.nearest(partitions, model, query, limit)

    async def refresh(self) -> None:
        await self._cache.refresh()

    async def purge(self) -> None:
        # FTS5 deletes by noting the deletion in a new segment, and keeps the terms until all the
        # segments are merged. This is its 'optimize', in steps that let other writers in.
        async with self._purging:
            # The first round may only finish a merge that was under way before the deletion.
            while await self._merge(-_MERGE_PAGES):
                while await self._merge(_MERGE_PAGES):
                    pass

    async def _merge(self, pages: int) -> bool:
        """Merges pages, and returns whether there were any. A negative number starts afresh."""

        def step(connection: Connection) -> bool:
            before: int = connection.execute(text("SELECT total_changes()")).scalar_one()
            connection.execute(self._MERGE, {"pages": pages})
            after: int = connection.execute(text("SELECT total_changes()")).scalar_one()
            return after - before > 1

        return await self._database.write(step)


class PostgresIndex:
    """A GIN index, and an exact scan of a partition by pgvector."""

    _HOLDERS = text(
        """SELECT ARRAY(
            SELECT number FROM knowledge_passages
            WHERE array_to_tsvector(string_to_array(terms, ' ')) @@ CAST(query AS tsquery)
            LIMIT :limit)::text
        FROM unnest(CAST(:queries AS text[])) WITH ORDINALITY AS wanted (query, place)
        ORDER BY place"""
    )

    def __init__(self, database: Database) -> None:
        self._database = database

    async def holders(
        self, partitions: Sequence[str], groups: Sequence[Sequence[str]], limit: int
    ) -> list[list[int]]:
        def find(connection: Connection) -> list[list[int]]:
            # The planner cannot see the terms, and hopes that a scan will soon reach the limit.
            connection.execute(text("SET LOCAL enable_seqscan = off"))
            found = connection.execute(self._HOLDERS, {"queries": queries, "limit": limit})
            return [json.loads(f"[{numbers[1:-1]}]") for (numbers,) in found]

        queries = [_on_any(partitions, group, "'{}'", " & ", " | ") for group in groups]
        return await self._database.read_snapshot(find)

    async def nearest(
        self, partitions: Sequence[str], model: str, query: Vector, limit: int
    ) -> dict[int, float]:
        negated = vectors.c.vector.op("<#>", return_type=Float)(query).label("negated")
        rows = await self._database.rows(
            select(vectors.c.passage, negated)
            .where(vectors.c.model == model, vectors.c.shelf.in_(partitions))
            .order_by(negated)
            .limit(limit)
        )
        return {passage: -product for passage, product in rows}

    async def refresh(self) -> None:
        """Does nothing, since nothing is cached."""

    async def purge(self) -> None:
        """Does nothing, since that is VACUUM's job."""

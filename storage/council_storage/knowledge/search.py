"""Finding passages. The indexes only propose: a query on the documents decides who sees what."""

import asyncio
from collections.abc import Sequence

from council_core.ports.knowledge import Hit, Scope, Vector
from council_storage.database import AnyRow, Database
from council_storage.knowledge.indexes import PostgresIndex, SearchIndex, SqliteIndex
from council_storage.knowledge.partitions import partitions_in, untagged, within
from council_storage.knowledge.ranking import COMMON, Weights
from council_storage.knowledge.rows import PASSAGES, to_passage
from council_storage.knowledge.tables import passages
from council_storage.knowledge.terms import terms

MAX_QUERY_TERMS = 64
_SPARE = 70
"""Further candidates, since BM25 reorders them and some may be drafts or the debate's own."""


class Search:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.index: SearchIndex = (
            SqliteIndex(database) if database.dialect == "sqlite" else PostgresIndex(database)
        )

    async def by_words(self, scope: Scope, query: str, size: int, limit: int) -> list[Hit]:
        wanted = list(dict.fromkeys(terms(query, query=True)))
        if len(wanted) > MAX_QUERY_TERMS:
            # A long query starts with the question and ends with the newest evidence.
            wanted = wanted[: MAX_QUERY_TERMS // 2] + wanted[-MAX_QUERY_TERMS // 2 :]
        if not wanted:
            return []
        partitions = partitions_in(scope)
        found = await self.index.holders(partitions, [[term] for term in wanted], COMMON)
        holders = dict(zip(wanted, found, strict=True))
        weights = Weights(holders, size)
        candidates = await asyncio.to_thread(weights.shortlist, limit + _SPARE)
        if len(wanted) > 1 and any(len(held) == COMMON for held in found):
            # Lists that were cut short can miss the passage that holds every term.
            known = [term for term, held in holders.items() if held]
            candidates += (await self.index.holders(partitions, [known], limit))[0]

        rows = await self._visible(scope, candidates)
        scores = {row.number: weights.score(untagged(row.terms)) for row in rows}
        rows.sort(key=lambda row: (-scores[row.number][0], row.number))
        return [Hit(to_passage(row), scores[row.number][1]) for row in rows[:limit]]

    async def by_meaning(self, scope: Scope, model: str, query: Vector, limit: int) -> list[Hit]:
        cosines = await self.index.nearest(partitions_in(scope), model, query, limit + _SPARE)
        rows = await self._visible(scope, list(cosines))
        rows.sort(key=lambda row: (-cosines[row.number], row.number))
        return [Hit(to_passage(row), cosines[row.number]) for row in rows[:limit]]

    async def _visible(self, scope: Scope, numbers: Sequence[int]) -> list[AnyRow]:
        if not numbers:
            return []
        # Filtered outside, or the planner may start from every document in the partition.
        rows = await self._database.rows(
            PASSAGES.add_columns(
                passages.c.number, passages.c.terms, within(scope).label("visible")
            ).where(passages.c.number.in_(numbers))
        )
        return [row for row in rows if row.visible]

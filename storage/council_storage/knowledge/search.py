"""Finding passages. The indexes only propose: a query on the documents decides who sees what."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence

from council_core.ports.knowledge import Hit, SearchScope, Vector
from council_storage.database import AnyRow, Database
from council_storage.knowledge.indexes import PostgresIndex, SearchIndex, SqliteIndex
from council_storage.knowledge.partitions import partitions_in, untagged, within
from council_storage.knowledge.ranking import COMMON, Weights
from council_storage.knowledge.rows import PASSAGES, to_passage
from council_storage.knowledge.stems import LANGUAGES, is_labelled, label
from council_storage.knowledge.tables import passages
from council_storage.knowledge.terms import query_terms

MAX_QUERY_TERMS = 64
_SPARE = 70
"""Further candidates, since BM25 reorders them and some may be drafts or the debate's own."""


class Search:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.index: SearchIndex = (
            SqliteIndex(database) if database.dialect == "sqlite" else PostgresIndex(database)
        )

    async def by_words(self, scope: SearchScope, query: str, size: int, limit: int) -> list[Hit]:
        partitions = partitions_in(scope)
        stems = await asyncio.to_thread(query_terms, query, await self._languages(partitions))
        wanted = list(stems)
        if len(wanted) > MAX_QUERY_TERMS:
            # A long query starts with the question and ends with the newest evidence.
            wanted = wanted[: MAX_QUERY_TERMS // 2] + wanted[-MAX_QUERY_TERMS // 2 :]
        if not wanted:
            return []
        forms = {term: [term, *stems[term]] for term in wanted}
        asked = list({form for each in forms.values() for form in each})
        found = await self.index.holders(partitions, [[form] for form in asked], COMMON)
        by_form = dict(zip(asked, found, strict=True))
        holders = {term: list({n for f in forms[term] for n in by_form[f]}) for term in wanted}
        weights = Weights(holders, size)
        candidates = await asyncio.to_thread(weights.shortlist, limit + _SPARE)
        if len(wanted) > 1 and any(len(held) == COMMON for held in found):
            # Lists that were cut short can miss the passage that holds every term.
            known = [term for term in wanted if by_form[term]] or wanted
            candidates += (await self.index.holders(partitions, [known], limit))[0]

        rows = await self._visible(scope, candidates)
        scores = {row.number: weights.score(*_counted(untagged(row.terms), forms)) for row in rows}
        rows.sort(key=lambda row: (-scores[row.number][0], row.number))
        return [Hit(to_passage(row), scores[row.number][1]) for row in rows[:limit]]

    async def by_meaning(
        self, scope: SearchScope, model: str, query: Vector, limit: int
    ) -> list[Hit]:
        cosines = await self.index.nearest(partitions_in(scope), model, query, limit + _SPARE)
        rows = await self._visible(scope, list(cosines))
        rows.sort(key=lambda row: (-cosines[row.number], row.number))
        return [Hit(to_passage(row), cosines[row.number]) for row in rows[:limit]]

    async def _languages(self, partitions: Sequence[str]) -> list[str]:
        """Returns the languages in which any passage of these partitions is stemmed."""
        found = await self.index.holders(partitions, [[label(each)] for each in LANGUAGES], 1)
        return [language for language, held in zip(LANGUAGES, found, strict=True) if held]

    async def _visible(self, scope: SearchScope, numbers: Sequence[int]) -> list[AnyRow]:
        if not numbers:
            return []
        # Filtered outside, or the planner may start from every document in the partition.
        rows = await self._database.rows(
            PASSAGES.add_columns(
                passages.c.number, passages.c.terms, within(scope).label("visible")
            ).where(passages.c.number.in_(numbers))
        )
        return [row for row in rows if row.visible]


def _counted(held: list[str], forms: Mapping[str, list[str]]) -> tuple[dict[str, int], int]:
    """Returns how often a passage holds each term that it has in any form, and its length."""
    counts = Counter(held)
    found = {term: max(counts[form] for form in each) for term, each in forms.items()}
    length = sum(count for term, count in counts.items() if not is_labelled(term))
    return {term: count for term, count in found.items() if count}, length

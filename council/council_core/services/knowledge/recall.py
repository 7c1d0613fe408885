"""Choosing the passages that a debate is shown."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Payer
from council_core.ports.knowledge import Document, Hit, KnowledgeStore, Passage, SearchScope, Vector
from council_core.reasons import Reason
from council_core.record import Record
from council_core.services.knowledge.embeddings import TimedEmbedder

MAX_EVIDENCE = 60
MAX_RELATED = 12
MAX_QUERY_CHARACTERS = 4000

_CANDIDATES = 30
_RELATED_SHARE = 0.25
"""How much of a query's words a passage must hold to be worth showing."""
_FUSION_DAMPING = 10


class Recall(Record):
    passages: list[Passage]
    caveat: Reason | None = None


def fuse(*rankings: Sequence[Hit]) -> list[Passage]:
    """Reciprocal rank fusion. A tie goes to the earlier ranking."""
    scores: dict[Passage, float] = defaultdict(float)
    for ranking in rankings:
        for rank, hit in enumerate(ranking, 1):
            scores[hit.passage] += 1 / (_FUSION_DAMPING + rank)
    return sorted(scores, key=lambda passage: -scores[passage])


async def search(
    store: KnowledgeStore,
    embedder: TimedEmbedder | None,
    library: SearchScope,
    query: str,
    wanted: Sequence[str],
    payer: Payer | None,
) -> tuple[list[Passage], list[Passage], Reason | None]:
    """Returns the best of the wanted evidence, what is related in the library, and any caveat."""
    own = replace(library, evidence=wanted)
    evidence = await store.evidence(own) if wanted else []
    sizes = await store.sizes(library)
    scopes = [scope for scope, held in ((library, sizes), (own, evidence)) if held]

    finder = _Finder(store, query[:MAX_QUERY_CHARACTERS])
    embedded = False
    if embedder and finder.query.strip():
        # With no vectors to compare a query's with, there is no reason to load a model.
        embedded = any([await store.has_vectors(embedder.model, scope) for scope in scopes])
        if embedded:
            # The search by words runs while the model works.
            vector = asyncio.create_task(embedder.of_query(finder.query, payer))
            finder = replace(finder, embedder=embedder, vector=vector)

    weighed = await finder.best_evidence(own, evidence) if evidence else []
    related = await finder.related(library) if sizes else []

    caveat = None
    if embedder and finder.query.strip() and not (finder.vector and await finder.vector):
        crowded = sum(document.passages for document in evidence) > MAX_EVIDENCE
        if embedder.failure and scopes:
            caveat = Reason.of("KEYWORDS_ONLY.failed", reason=embedder.failure)
        elif embedded and (sizes or crowded):
            caveat = Reason.of("KEYWORDS_ONLY.not_ready")
        elif PassageKind.DOCUMENT in sizes or crowded:
            caveat = Reason.of("KEYWORDS_ONLY.not_embedded")
    return weighed, related, caveat


@dataclass(frozen=True)
class _Finder:
    store: KnowledgeStore
    query: str
    embedder: TimedEmbedder | None = None
    vector: asyncio.Task[Vector | None] | None = None

    async def related(self, scope: SearchScope) -> list[Passage]:
        words, similar = await self._rankings(scope, _CANDIDATES)
        return fuse(
            [hit for hit in words if hit.score >= _RELATED_SHARE],
            [hit for hit in similar if self.embedder and hit.score >= self.embedder.floor],
        )

    async def best_evidence(
        self, scope: SearchScope, documents: Sequence[Document]
    ) -> list[Passage]:
        ranked = fuse(*await self._rankings(scope, MAX_EVIDENCE))
        found = {passage.document for passage in ranked}
        if len(ranked) >= MAX_EVIDENCE:
            # A long document can crowd a short one out of the ranking altogether.
            for document in documents:
                if document.id not in found:
                    alone = replace(scope, evidence=[document.id])
                    ranked += fuse(*await self._rankings(alone, _CANDIDATES))[:1]

        in_turn = zip_longest(*(document.passage_ids(MAX_EVIDENCE) for document in documents))
        openings = [id for id in chain.from_iterable(in_turn) if id][:MAX_EVIDENCE]
        ranked += await self.store.passages(scope.place.workspace, openings)

        best: dict[str, Passage] = {}
        for passage in ranked:
            best.setdefault(passage.document, passage)
        return list(dict.fromkeys([*best.values(), *ranked]))[:MAX_EVIDENCE]

    async def _rankings(self, scope: SearchScope, limit: int) -> tuple[list[Hit], list[Hit]]:
        words = self.store.by_words(scope, self.query, limit)
        return await asyncio.gather(words, self._by_meaning(scope, limit))

    async def _by_meaning(self, scope: SearchScope, limit: int) -> list[Hit]:
        if self.embedder and self.vector and (vector := await self.vector):
            return await self.store.by_meaning(scope, self.embedder.model, vector, limit)
        return []

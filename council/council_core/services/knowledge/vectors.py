"""Giving passages their vectors: some as a document is learned, and the rest later."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Payer
from council_core.ports.documents import Section
from council_core.ports.knowledge import DraftDocument, KnowledgeStore, Vector
from council_core.services.knowledge.embeddings import BATCH, TimedEmbedder, text_to_embed

OnProgress = Callable[[int, int], Awaitable[None]]
"""Is told how much of a long job is done, and of how much."""

EMBEDDING_SECONDS = {PassageKind.EVIDENCE: 1.0, PassageKind.DOCUMENT: 120.0}
"""What is left after this long is found by its words until `embed_missing` gets to it."""


async def embed_in_time(
    embedder: TimedEmbedder,
    draft: DraftDocument,
    passages: Sequence[Section],
    progress: OnProgress | None,
) -> list[Vector]:
    """Returns vectors for as many of the first passages as the time and the caps allow."""
    document = draft.document
    payer = Payer(draft.workspace, document.author, document.debate)
    vectors: list[Vector] = []
    with suppress(TimeoutError):
        async with asyncio.timeout(EMBEDDING_SECONDS[document.kind]):
            for start in range(0, len(passages), BATCH):
                if progress:
                    await progress(start, len(passages))
                batch = passages[start : start + BATCH]
                texts = [text_to_embed(document.title, p.locator, p.text) for p in batch]
                if not (embedded := await embedder.embed(texts, payer)):
                    break
                vectors += embedded
    return vectors


async def embed_the_rest(store: KnowledgeStore, embedder: TimedEmbedder) -> int:
    """Embeds the passages that lack this model's vectors, and returns how many."""
    model, done, after = embedder.model, 0, None
    at_their_cap: set[Payer] = set()
    while batch := await store.without_vectors(model, after, BATCH):
        after, payers = batch[-1].id, await store.payers([p.document for p in batch])
        for payer in {*payers.values()} - at_their_cap:
            theirs = [p for p in batch if payers.get(p.document) == payer]
            texts = [text_to_embed(p.title, p.locator, p.text) for p in theirs]
            if vectors := await embedder.embed(texts, payer):
                by_id = dict(zip((p.id for p in theirs), vectors, strict=True))
                await store.save_vectors(model, by_id)
                done += len(theirs)
            elif embedder.failure:
                return done
            else:
                at_their_cap.add(payer)
    if await store.has_vectors(model):
        await embedder.warm()
    return done

"""The memory of past decisions: one document for each debate, by which later ones find it."""

from collections.abc import Callable

from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Payer, Person, Place
from council_core.errors import CouncilError
from council_core.ports.documents import Section
from council_core.ports.knowledge import (
    Document,
    DraftDocument,
    KnowledgeStore,
    Passage,
    SearchScope,
)
from council_core.services.knowledge.chunking import chunk
from council_core.services.knowledge.embeddings import TimedEmbedder
from council_core.services.knowledge.publishing import Publisher, identity_of
from council_core.text import well_formed

SEARCH_WAIT = 5.0
"""Seconds that a person's search waits for the embedder, which may have to load."""
SEARCH_CANDIDATES = 200
"""Passages that a search ranks. It takes many, since most may be of documents."""
MAX_DECISION_PASSAGES = 8


class DecisionMemory:
    def __init__(
        self, store: KnowledgeStore, publisher: Publisher, embedder: TimedEmbedder | None
    ) -> None:
        self._store = store
        self._publisher = publisher
        self._embedder = embedder

    async def remember(
        self,
        place: Place,
        author: Person,
        debate: str,
        title: str,
        text: str,
        replaces: str | None = None,
    ) -> None:
        """Keep a debate's brief in place of its earlier one. It never waits for the embedder."""
        passages = chunk([Section("", text)])
        identity = _decision(place, debate)
        earlier = await self._store.identified(identity)
        document = self._publisher.new_document(
            place, author, title, PassageKind.DECISION, debate, len(passages)
        )
        draft = DraftDocument(place.workspace, document, replaces=replaces)
        async with self._publisher.drafting(draft, None):
            await self._store.write(draft, passages)
            await self._publisher.publish(draft, identity)
        if earlier:
            await self._store.erase([earlier.id])

    async def like(self, place: Place, text: str, payer: Payer | None = None) -> list[str]:
        """Returns the debates whose decisions are close to the text in meaning, closest first."""
        embedder, scope = self._embedder, SearchScope(place, debate="")
        if not (embedder and await self._store.has_vectors(embedder.model, scope)):
            return []
        if (vector := await embedder.of_query(well_formed(text), payer, wait=SEARCH_WAIT)) is None:
            return []
        hits = await self._store.by_meaning(scope, embedder.model, vector, SEARCH_CANDIDATES)
        close = (hit.passage.debate for hit in hits if hit.score >= embedder.floor)
        return list(dict.fromkeys(filter(None, close)))

    async def of(self, place: Place, debate: str) -> Document | None:
        """Returns the document under which a debate's brief is remembered, if it is."""
        return await self._store.identified(_decision(place, debate))

    async def reword(self, place: Place, debate: str, change: Callable[[str], str]) -> bool:
        """Changes the text of a remembered brief, and returns whether it now differs."""
        while decision := await self.of(place, debate):
            passages = await self._store.passages(
                place.workspace, decision.passage_ids(decision.passages)
            )
            text = " ".join(passage.text for passage in passages)
            if passages and change(text) == text:
                break
            try:
                title, author = change(decision.title), decision.author
                await self.remember(place, author, debate, title, change(text), decision.id)
                return True
            except CouncilError as error:
                if error.code != "FORGOTTEN":  # Else it was replaced or erased meanwhile.
                    raise
        return False

    async def passages_of(self, place: Place, debate: str) -> list[Passage]:
        """Returns the start of a debate's remembered brief, if prompts here may hold it."""
        decision = await self.of(place, debate)
        if decision is None or decision.private_to not in place.memories:
            return []
        ids = decision.passage_ids(MAX_DECISION_PASSAGES)
        return await self._store.passages(place.workspace, ids)


def _decision(place: Place, debate: str) -> str:
    return identity_of([PassageKind.DECISION, place.workspace, debate])

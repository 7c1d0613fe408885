"""Learning, recalling and forgetting documents and the files of evidence."""

import asyncio
import secrets
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Payer, Person, Place
from council_core.domain.tables import is_large
from council_core.ports.checks import NamedTable
from council_core.ports.documents import Embedder, Originals, Reader, Reading, Section, Unreadable
from council_core.ports.knowledge import (
    Document,
    DraftDocument,
    KnowledgeStore,
    PackedTable,
    Passage,
    SearchScope,
)
from council_core.services.knowledge.chunking import chunk, tops_of_sheets
from council_core.services.knowledge.embeddings import BATCH, TimedEmbedder
from council_core.services.knowledge.memory import DecisionMemory
from council_core.services.knowledge.packing import pack
from council_core.services.knowledge.publishing import Publisher, identity_of
from council_core.services.knowledge.recall import MAX_RELATED, Recall, search
from council_core.services.knowledge.tables import TableFinder
from council_core.services.knowledge.vectors import OnProgress, embed_in_time, embed_the_rest
from council_core.services.model_calls.meter import Meter
from council_core.text import well_formed

ABANDONED_AFTER = 3600
MAX_SPREADSHEET_PASSAGES = 500
"""Passages kept of a large spreadsheet that a round waits for. All would take many seconds."""

_IMAGE = "image-"


class Knowledge:
    def __init__(
        self,
        store: KnowledgeStore,
        embedder: Embedder | None,
        originals: Originals,
        reader: Reader,
        now: Callable[[], float],
        meter: Meter | None = None,
    ) -> None:
        self._store = store
        self._embedder = None if embedder is None else TimedEmbedder(embedder, meter)
        self._originals = originals
        self._tables = TableFinder(store.tables, originals, reader)
        self._now = now
        self._publisher = Publisher(store, originals, now)
        self.decisions = DecisionMemory(store, self._publisher, self._embedder)

    async def learn(
        self,
        place: Place,
        author: Person,
        reading: Reading,
        *,
        debate: str | None = None,
        original: bytes | None = None,
        progress: OnProgress | None = None,
    ) -> Document:
        """Keep a document, or with `debate` its evidence. It is found whole or not at all.

        Content that is already known in the same scope gives the earlier document.
        `progress` is told how many passages are done, and of how many.

        Raises:
            Unreadable: It has no text.
        """
        passages = await asyncio.to_thread(chunk, reading.sections)
        if not passages:
            raise Unreadable("NO_TEXT", name=reading.title)
        tables = await asyncio.to_thread(pack, reading.tables)
        if debate and _is_large(tables, passages):
            passages = tops_of_sheets(passages, MAX_SPREADSHEET_PASSAGES)
        title = reading.title
        return await self._keep(place, author, title, passages, tables, debate, original, progress)

    async def copy_evidence(self, document: str, source: Debate, to: Debate) -> Document | None:
        """Keep one debate's file as another's too, with its tables. None if it was forgotten."""
        scope = SearchScope(source.opened.place, source.id, [document])
        for found in await self._store.evidence(scope):
            stored = await self.passages(scope.place.workspace, found.passage_ids(found.passages))
            passages = [Section(each.locator, each.text) for each in stored]
            tables = await self._tables.packed(scope)
            place, author = to.opened.place, to.opened.starter
            return await self._keep(place, author, found.title, passages, tables, to.id)
        return None

    async def _keep(
        self,
        place: Place,
        author: Person,
        title: str,
        passages: Sequence[Section],
        tables: Sequence[PackedTable],
        debate: str | None,
        original: bytes | None = None,
        progress: OnProgress | None = None,
    ) -> Document:
        kind = PassageKind.DOCUMENT if debate is None else PassageKind.EVIDENCE
        content = chain((passage.text for passage in passages), *(each.blocks for each in tables))
        scope = (kind, place.workspace, place.private_to, debate)
        identity = await asyncio.to_thread(identity_of, chain(scope, content))
        if known := await self._store.identified(identity):
            return known

        document = self._publisher.new_document(place, author, title, kind, debate, len(passages))
        key = None if original is None else _key("file-")
        draft = DraftDocument(
            place.workspace, document, key, BATCH if _is_large(tables, passages) else None
        )
        async with self._publisher.drafting(draft, original):
            embedder, first = self._embedder, passages[: draft.embedded]
            vectors = await embed_in_time(embedder, draft, first, progress) if embedder else []
            await self._store.write(draft, passages)
            if tables:
                await self._store.tables.write(document.id, tables)
            if embedder and vectors:
                by_id = dict(zip(document.passage_ids(len(vectors)), vectors, strict=True))
                await self._store.save_vectors(embedder.model, by_id)
            if progress:
                await progress(len(passages), len(passages))
            return await self._publisher.publish(draft, identity)

    async def keep_image(
        self, place: Place, author: Person, reading: Reading, *, debate: str
    ) -> str:
        """Returns a key for `image`, good until the debate is forgotten."""
        if reading.image is None:
            raise ValueError("This reading has no image.")
        key = _key(_IMAGE)
        document = self._publisher.new_document(
            place, author, reading.title, PassageKind.EVIDENCE, debate, 0
        )
        draft = DraftDocument(place.workspace, document, key)
        async with self._publisher.drafting(draft, reading.image.data):
            await self._publisher.publish(draft, identity_of([key]))
        return key

    async def image(self, key: str) -> bytes | None:
        return await self._originals.get(key) if key.startswith(_IMAGE) else None

    async def recall(
        self,
        place: Place,
        query: str,
        *,
        debate: str,
        evidence: Sequence[str] = (),
        follows: str | None = None,
        payer: Payer | None = None,
    ) -> Recall:
        """Returns the debate's evidence, the decision that it follows, and what is related."""
        weighed, related, caveat = await search(
            self._store,
            self._embedder,
            SearchScope(place, debate),
            well_formed(query),
            evidence,
            payer,
        )
        followed = []
        if follows and follows != debate:
            followed = await self.decisions.passages_of(place, follows)
        related = [passage for passage in related if passage not in followed][:MAX_RELATED]
        return Recall(passages=[*weighed, *followed, *related], caveat=caveat)

    async def tables(self, debate: Debate, earlier: Sequence[Debate] = ()) -> dict[str, NamedTable]:
        """Returns the tables that a debate may compute on, by the names that its code uses.

        They are those of its admitted evidence, newest first, of the `earlier` debates that it is
        shown, and of the documents that its place may see. A name is `costs.csv` or
        `costs.xlsx/Sheet1`, or `costs.csv (E1)` where a newer file has the same name.
        """
        return await self._tables.visible_to(debate, earlier)

    async def embed_missing(self) -> int:
        """Give vectors to passages that lack this model's, and return how many got one.

        It first clears away whatever a crash left half learned or half forgotten.
        """
        if abandoned := await self._store.retire_abandoned(self._now() - ABANDONED_AFTER):
            await self._publisher.erase(abandoned)
            await self.scrub()
        return await embed_the_rest(self._store, self._embedder) if self._embedder else 0

    async def passages(self, workspace: str, ids: Sequence[str]) -> list[Passage]:
        """Returns the passages in the order given, without those that were forgotten."""
        return await self._store.passages(workspace, ids)

    async def documents(self, place: Place, text: str = "", limit: int = 25) -> list[Document]:
        """Returns the documents whose title holds the text or whose id it is, newest first."""
        return await self._store.documents(place, well_formed(text).strip(), limit)

    async def remove(self, workspace: str, documents: Iterable[str]) -> None:
        """Erases documents by their ids, or images by their keys. `scrub` should follow."""
        for document in documents:
            retired = await self._store.retire_document(workspace, well_formed(document))
            await self._publisher.erase(retired)

    async def scrub(self) -> None:
        """Clears whatever has been erased out of the index and the database's files."""
        await self._store.scrub()

    async def forget_document(self, workspace: str, document: str) -> None:
        await self.remove(workspace, [document])
        await self.scrub()

    async def forget_debate(self, workspace: str, *debates: str) -> None:
        """Erase the evidence, images and decision of each."""
        retired: dict[str, str | None] = {}
        for debate in debates:
            retired |= await self._store.retire_debate(workspace, well_formed(debate))
        await self._publisher.erase(retired)
        await self.scrub()


def _is_large(tables: Sequence[PackedTable], passages: Sequence[Section]) -> bool:
    return is_large(sum(each.outline.rows for each in tables), len(passages))


def _key(prefix: str) -> str:
    return prefix + secrets.token_hex(16)

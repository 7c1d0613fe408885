"""Learning, recalling and forgetting."""

import asyncio
import hashlib
import json
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import chain

from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Payer, Person, Place
from council_core.domain.tables import is_large
from council_core.errors import CouncilError
from council_core.ports.checks import NamedTable
from council_core.ports.documents import Embedder, Originals, Reader, Reading, Section, Unreadable
from council_core.ports.knowledge import (
    Document,
    Draft,
    KnowledgeStore,
    PackedTable,
    Passage,
    Scope,
    Vector,
)
from council_core.services.knowledge.chunking import chunk, tops_of_sheets
from council_core.services.knowledge.embeddings import BATCH, TimedEmbedder, text_to_embed
from council_core.services.knowledge.packing import pack
from council_core.services.knowledge.recall import MAX_RELATED, Recall, search
from council_core.services.knowledge.tables import TableFinder
from council_core.services.model_calls.meter import Meter
from council_core.text import new_id, well_formed

Progress = Callable[[int, int], Awaitable[None]]

EMBEDDING_SECONDS = {PassageKind.EVIDENCE: 1.0, PassageKind.DOCUMENT: 120.0}
"""What is left after this long is found by its words until `embed_missing` gets to it."""
ABANDONED_AFTER = 3600
MAX_TITLE = 300
SEARCH_WAIT = 5.0
"""Seconds that a person's search waits for the embedder, which may have to load."""
SEARCH_CANDIDATES = 200
"""Passages, of which documents may be most."""
MAX_DECISION_PASSAGES = 8
MAX_SPREADSHEET_PASSAGES = 500
"""Of a large one that a round is waiting for. Indexing 100,000 rows would take many seconds."""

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

    async def learn(
        self,
        place: Place,
        author: Person,
        reading: Reading,
        *,
        debate: str | None = None,
        original: bytes | None = None,
        progress: Progress | None = None,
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
        scope = Scope(source.opened.place, source.id, [document])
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
        progress: Progress | None = None,
    ) -> Document:
        kind = PassageKind.DOCUMENT if debate is None else PassageKind.EVIDENCE
        content = chain((passage.text for passage in passages), *(each.blocks for each in tables))
        scope = (kind, place.workspace, place.private_to, debate)
        identity = await asyncio.to_thread(_identity, chain(scope, content))
        if known := await self._store.identified(identity):
            return known

        document = self._new(place, author, title, kind, debate, len(passages))
        key = None if original is None else _key("file-")
        draft = Draft(
            place.workspace, document, key, BATCH if _is_large(tables, passages) else None
        )
        async with self._drafting(draft, original):
            vectors = await self._embed_in_time(draft, passages[: draft.embedded], progress)
            await self._store.write(draft, passages)
            if tables:
                await self._store.tables.write(document.id, tables)
            if self._embedder and vectors:
                by_id = dict(zip(document.passage_ids(len(vectors)), vectors, strict=True))
                await self._store.save_vectors(self._embedder.model, by_id)
            if progress:
                await progress(len(passages), len(passages))
            return await self._publish(draft, identity)

    async def keep_image(
        self, place: Place, author: Person, reading: Reading, *, debate: str
    ) -> str:
        """Returns a key for `image`, good until the debate is forgotten."""
        if reading.image is None:
            raise ValueError("This reading has no image.")
        key = _key(_IMAGE)
        document = self._new(place, author, reading.title, PassageKind.EVIDENCE, debate, 0)
        draft = Draft(place.workspace, document, key)
        async with self._drafting(draft, reading.image.data):
            await self._publish(draft, _identity([key]))
        return key

    async def image(self, key: str) -> bytes | None:
        return await self._originals.get(key) if key.startswith(_IMAGE) else None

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
        document = self._new(place, author, title, PassageKind.DECISION, debate, len(passages))
        draft = Draft(place.workspace, document, replaces=replaces)
        async with self._drafting(draft, None):
            await self._store.write(draft, passages)
            await self._publish(draft, identity)
        if earlier:
            await self._store.erase([earlier.id])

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
            self._store, self._embedder, Scope(place, debate), well_formed(query), evidence, payer
        )
        followed = []
        if follows not in {None, debate}:
            decision = await self._store.identified(_decision(place, follows))
            if decision and decision.private_to in place.memories:
                ids = decision.passage_ids(MAX_DECISION_PASSAGES)
                followed = await self.passages(place.workspace, ids)
        related = [passage for passage in related if passage not in followed][:MAX_RELATED]
        return Recall(passages=[*weighed, *followed, *related], caveat=caveat)

    async def tables(self, debate: Debate, earlier: Sequence[Debate] = ()) -> dict[str, NamedTable]:
        """Returns the tables that a debate may compute on, by the names that its code uses.

        They are those of its admitted evidence, newest first, of the `earlier` debates that it is
        shown, and of the documents that its place may see. A name is `costs.csv` or
        `costs.xlsx/Sheet1`, or `costs.csv (E1)` where a newer file has the same name.
        """
        return await self._tables.visible_to(debate, earlier)

    async def decisions_like(
        self, place: Place, text: str, payer: Payer | None = None
    ) -> list[str]:
        """Returns the debates whose decisions are close to the text in meaning, closest first."""
        embedder, scope = self._embedder, Scope(place, debate="")
        if not (embedder and await self._store.has_vectors(embedder.model, scope)):
            return []
        if (vector := await embedder.of_query(well_formed(text), payer, wait=SEARCH_WAIT)) is None:
            return []
        hits = await self._store.by_meaning(scope, embedder.model, vector, SEARCH_CANDIDATES)
        close = (hit.passage.debate for hit in hits if hit.score >= embedder.floor)
        return list(dict.fromkeys(filter(None, close)))

    async def embed_missing(self) -> int:
        """Give vectors to passages that lack this model's, and return how many got one.

        It first clears away whatever a crash left half learned or half forgotten.
        """
        if abandoned := await self._store.retire_abandoned(self._now() - ABANDONED_AFTER):
            await self._forget(abandoned)
        if self._embedder is None:
            return 0
        model, done, after = self._embedder.model, 0, None
        at_their_cap: set[Payer] = set()
        while batch := await self._store.without_vectors(model, after, BATCH):
            after, payers = batch[-1].id, await self._store.payers([p.document for p in batch])
            for payer in {*payers.values()} - at_their_cap:
                theirs = [p for p in batch if payers.get(p.document) == payer]
                texts = [text_to_embed(p.title, p.locator, p.text) for p in theirs]
                if vectors := await self._embedder.embed(texts, payer):
                    by_id = dict(zip((p.id for p in theirs), vectors, strict=True))
                    await self._store.save_vectors(model, by_id)
                    done += len(theirs)
                elif self._embedder.failure:
                    return done
                else:
                    at_their_cap.add(payer)
        if await self._store.has_vectors(model):
            await self._embedder.warm()
        return done

    async def passages(self, workspace: str, ids: Sequence[str]) -> list[Passage]:
        """Returns the passages in the order given, without those that were forgotten."""
        return await self._store.passages(workspace, ids)

    async def documents(self, place: Place, text: str = "", limit: int = 25) -> list[Document]:
        """Returns the documents whose title holds the text or whose id it is, newest first."""
        return await self._store.documents(place, well_formed(text).strip(), limit)

    async def decision(self, place: Place, debate: str) -> Document | None:
        """Returns the document under which a debate's brief is remembered, if it is."""
        return await self._store.identified(_decision(place, debate))

    async def reword(self, place: Place, debate: str, change: Callable[[str], str]) -> bool:
        """Changes the text of a remembered brief, and returns whether it now differs."""
        while decision := await self.decision(place, debate):
            passages = await self.passages(place.workspace, decision.passage_ids(decision.passages))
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

    async def remove(self, workspace: str, documents: Iterable[str]) -> None:
        """Erases documents by their ids, or images by their keys. `scrub` should follow."""
        for document in documents:
            await self._erase(await self._store.retire_document(workspace, well_formed(document)))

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
        await self._forget(retired)

    def _new(
        self,
        place: Place,
        author: Person,
        title: str,
        kind: PassageKind,
        debate: str | None,
        passages: int,
    ) -> Document:
        title = well_formed(title)
        return Document(
            id=new_id(),
            title=title if len(title) <= MAX_TITLE else title[: MAX_TITLE - 1] + "…",
            kind=kind,
            private_to=place.private_to,
            debate=debate,
            author=Person(id=author.id, name=well_formed(author.name)),
            passages=passages,
            added_at=self._now(),
        )

    @asynccontextmanager
    async def _drafting(self, draft: Draft, original: bytes | None) -> AsyncIterator[None]:
        try:
            # The row comes first, so that after a crash it leads to the file.
            await self._store.begin(draft)
            if draft.original and original is not None:
                await self._originals.put(draft.original, original)
            yield
        except BaseException:
            # If storage is what failed, `embed_missing` clears the draft away later.
            with suppress(CouncilError):
                await self._discard(draft)
            raise

    async def _publish(self, draft: Draft, identity: str) -> Document:
        standing = await self._store.publish(draft, identity)
        if standing is None:
            raise CouncilError("FORGOTTEN", name=draft.document.title)
        if standing.id != draft.document.id:
            await self._discard(draft)
        return standing

    async def _embed_in_time(
        self, draft: Draft, passages: Sequence[Section], progress: Progress | None
    ) -> list[Vector]:
        document = draft.document
        payer = Payer(draft.workspace, document.author, document.debate)
        vectors: list[Vector] = []
        if self._embedder is None:
            return vectors
        with suppress(TimeoutError):
            async with asyncio.timeout(EMBEDDING_SECONDS[document.kind]):
                for start in range(0, len(passages), BATCH):
                    if progress:
                        await progress(start, len(passages))
                    batch = passages[start : start + BATCH]
                    texts = [text_to_embed(document.title, p.locator, p.text) for p in batch]
                    if not (embedded := await self._embedder.embed(texts, payer)):
                        break
                    vectors += embedded
        return vectors

    async def _discard(self, draft: Draft) -> None:
        await self._store.retire_document(draft.workspace, draft.document.id)
        await self._erase({draft.document.id: draft.original})

    async def _forget(self, retired: Mapping[str, str | None]) -> None:
        await self._erase(retired)
        await self._store.scrub()

    async def _erase(self, retired: Mapping[str, str | None]) -> None:
        for key in filter(None, retired.values()):
            await self._originals.delete(key)
        await self._store.erase(list(retired))


def _is_large(tables: Sequence[PackedTable], passages: Sequence[Section]) -> bool:
    return is_large(sum(each.outline.rows for each in tables), len(passages))


def _key(prefix: str) -> str:
    return prefix + secrets.token_hex(16)


def _decision(place: Place, debate: str | None) -> str:
    return _identity([PassageKind.DECISION, place.workspace, debate])


def _identity(parts: Iterable[str | None]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(json.dumps(part).encode())
    return digest.hexdigest()

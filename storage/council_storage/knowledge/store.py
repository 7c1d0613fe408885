"""The knowledge store, on either database."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from sqlalchemy import ColumnElement, Connection, and_, delete, func, insert, or_, select, update

from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Payer, Place
from council_core.ports.documents import Section
from council_core.ports.knowledge import (
    Document,
    DraftDocument,
    Hit,
    Passage,
    SearchScope,
    Vector,
    passage_id,
)
from council_storage.database import Database
from council_storage.knowledge.partitions import (
    PUBLISHED,
    library_of,
    partition_of,
    partitions_in,
    tagged,
    within,
)
from council_storage.knowledge.rows import PASSAGES, from_draft, to_document, to_passage
from council_storage.knowledge.table_store import SqlTables
from council_storage.knowledge.tables import State, documents, passages, vectors

if TYPE_CHECKING:
    from council_storage.knowledge.search import Search

T = TypeVar("T")

BATCH = 16
"""Passages a transaction. Running debates wait for SQLite's one writer, so it is small."""


class SqlKnowledge:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.tables = SqlTables(database)
        self._loaded: Search | None = None

    async def begin(self, draft: DraftDocument) -> None:
        await self._database.change(insert(documents).values(from_draft(draft)))

    async def write(self, draft: DraftDocument, sections: Sequence[Section], /) -> None:
        def add(rows: list[dict[str, object]], connection: Connection) -> None:
            if _hold_draft(connection, draft):
                connection.execute(insert(passages), rows)

        for batch in _batches(list(enumerate(sections))):
            rows = await asyncio.to_thread(_passage_rows, draft, batch)
            await self._database.write(partial(add, rows))

    async def publish(self, draft: DraftDocument, identity: str) -> Document | None:
        def publish(connection: Connection) -> Document | None:
            self._database.lock(connection, f"knowledge {identity}")
            if not _hold_draft(connection, draft):
                return None
            this, twin = documents.c.id == draft.document.id, documents.c.identity == identity
            if draft.document.kind is PassageKind.DECISION:
                if draft.replaces:
                    twin &= documents.c.id == draft.replaces
                if not _retire(twin, connection) and draft.replaces:
                    return None
            elif standing := connection.execute(select(documents).where(twin)).first():
                _retire(this, connection)
                return to_document(standing)
            connection.execute(
                update(documents).where(this).values(state=State.PUBLISHED, identity=identity)
            )
            return draft.document

        return await self._database.write(publish)

    async def identified(self, identity: str) -> Document | None:
        rows = await self._database.rows(select(documents).where(documents.c.identity == identity))
        return to_document(rows[0]) if rows else None

    async def retire_document(self, workspace: str, document: str) -> dict[str, str | None]:
        named = or_(documents.c.id == document, documents.c.original == document)
        return await self._retire(documents.c.workspace == workspace, named)

    async def retire_debate(self, workspace: str, debate: str) -> dict[str, str | None]:
        return await self._retire(documents.c.workspace == workspace, documents.c.debate == debate)

    async def retire_abandoned(self, before: float) -> dict[str, str | None]:
        if self._loaded:
            await self._loaded.index.refresh()
        return await self._retire(
            documents.c.identity.is_(None),
            or_(documents.c.state == State.RETIRED, documents.c.added_at < before),
        )

    async def erase(self, ids: Sequence[str], /) -> None:
        for document in ids:
            some = select(passages.c.number).where(passages.c.document == document).limit(BATCH)
            while await self._database.change(delete(passages).where(passages.c.number.in_(some))):
                pass
            await self.tables.erase(document)
            await self._database.change(delete(documents).where(documents.c.id == document))

    async def scrub(self) -> None:
        index = (await self._search()).index
        await index.refresh()
        await index.purge()
        await self._database.scrub()

    async def documents(self, place: Place, text: str, limit: int) -> list[Document]:
        named = documents.c.id == text.lower()
        titled = documents.c.folded_title.contains(text.casefold(), autoescape=True)
        rows = await self._database.rows(
            select(documents)
            .where(documents.c.shelf.in_(library_of(place)), PUBLISHED, or_(named, titled))
            .where(documents.c.kind == PassageKind.DOCUMENT)
            .order_by(named.desc(), documents.c.added_at.desc(), documents.c.id)
            .limit(max(limit, 0))
        )
        return [to_document(row) for row in rows]

    async def evidence(self, scope: SearchScope) -> list[Document]:
        rows = await self._database.rows(select(documents).where(within(scope)))
        found = {row.id: to_document(row) for row in rows}
        return [found[id] for id in dict.fromkeys(scope.evidence or ()) if id in found]

    async def passages(self, workspace: str, ids: Sequence[str]) -> list[Passage]:
        found: dict[str, Passage] = {}
        for batch in _batches(ids, 500):
            rows = await self._database.rows(
                PASSAGES.where(
                    passages.c.id.in_(batch), documents.c.workspace == workspace, PUBLISHED
                )
            )
            found |= {row.id: to_passage(row) for row in rows}
        return [found[id] for id in ids if id in found]

    async def sizes(self, scope: SearchScope) -> dict[PassageKind, int]:
        rows = await self._database.rows(
            select(documents.c.kind, func.sum(documents.c.passages))
            .where(within(scope))
            .group_by(documents.c.kind)
        )
        return {PassageKind(kind): count for kind, count in rows if count}

    async def by_words(self, scope: SearchScope, query: str, limit: int) -> list[Hit]:
        size = sum((await self.sizes(scope)).values())
        return await (await self._search()).by_words(scope, query, size, limit)

    async def by_meaning(
        self, scope: SearchScope, model: str, query: Vector, limit: int
    ) -> list[Hit]:
        return await (await self._search()).by_meaning(scope, model, query, limit)

    async def has_vectors(self, model: str, scope: SearchScope | None = None) -> bool:
        query = select(vectors.c.number).where(vectors.c.model == model).limit(1)
        if scope:
            query = query.where(vectors.c.shelf.in_(partitions_in(scope)))
        return bool(await self._database.rows(query))

    async def without_vectors(self, model: str, after: str | None, limit: int) -> list[Passage]:
        embedded = select(vectors.c.number).where(
            vectors.c.passage == passages.c.number, vectors.c.model == model
        )
        query = PASSAGES.where(passages.c.id > (after or ""), ~embedded.exists(), PUBLISHED)
        query = query.where(passages.c.words_only.is_not(True))
        # This may read every passage's index entry, so it stays off the shared reader.
        rows = await self._database.read_snapshot(
            lambda connection: connection.execute(query.order_by(passages.c.id).limit(limit)).all()
        )
        return [to_passage(row) for row in rows]

    async def payers(self, ids: Sequence[str], /) -> dict[str, Payer]:
        rows = await self._database.rows(select(documents).where(documents.c.id.in_(ids)))
        return {row.id: Payer(row.workspace, to_document(row).author, row.debate) for row in rows}

    async def save_vectors(self, model: str, by_id: Mapping[str, Vector], /) -> None:
        def save(ids: Sequence[str], connection: Connection) -> None:
            held = connection.execute(
                select(passages.c.id, passages.c.number, documents.c.shelf)
                .join_from(passages, documents)
                .where(passages.c.id.in_(ids))
                .order_by(passages.c.number)
                .with_for_update(of=passages)
            ).all()
            rows = [
                {"passage": number, "shelf": partition, "model": model, "vector": by_id[id]}
                for id, number, partition in held
            ]
            if rows:
                numbers = [row.number for row in held]
                connection.execute(delete(vectors).where(vectors.c.passage.in_(numbers)))
                connection.execute(insert(vectors), rows)

        await self._search()  # Loads NumPy before the writer needs it.
        for batch in _batches(list(by_id)):
            await self._database.write(partial(save, batch))

    async def _retire(self, *conditions: ColumnElement[bool]) -> dict[str, str | None]:
        return await self._database.write(partial(_retire, and_(*conditions)))

    async def _search(self) -> "Search":
        """Returns the search, imported on first use and off the event loop, as NumPy is slow."""

        def load() -> "type[Search]":
            from council_storage.knowledge.search import Search

            return Search

        if self._loaded is None:
            search = await asyncio.to_thread(load)
            self._loaded = self._loaded or search(self._database)
        return self._loaded


def _batches(items: Sequence[T], size: int = BATCH) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _passage_rows(
    draft: DraftDocument, batch: Sequence[tuple[int, Section]]
) -> list[dict[str, object]]:
    from council_storage.knowledge.terms import passage_terms

    document, partition = draft.document, partition_of(draft)
    return [
        {
            "id": passage_id(document.id, position),
            "document": document.id,
            "locator": section.locator,
            "text": section.text,
            "words_only": draft.embedded is not None and position >= draft.embedded,
            "terms": " ".join(
                tagged(
                    partition, passage_terms(f"{document.title} {section.locator} {section.text}")
                )
            ),
        }
        for position, section in batch
    ]


def _hold_draft(connection: Connection, draft: DraftDocument) -> bool:
    """Whether it is still a draft. If so, nobody can retire it until this transaction ends."""
    state = select(documents.c.state).where(documents.c.id == draft.document.id).with_for_update()
    return bool(connection.scalar(state) == State.DRAFT)


def _retire(which: ColumnElement[bool], connection: Connection) -> dict[str, str | None]:
    retired = connection.execute(
        update(documents)
        .where(which)
        .values(state=State.RETIRED, identity=None)
        .returning(documents.c.id, documents.c.original)
    )
    return {row.id: row.original for row in retired}

"""The tables in documents: outlines beside the document, and rows in blocks."""

from collections.abc import Sequence
from functools import cache, partial

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select, update

from council_core.domain.tables import Outline
from council_core.ports.knowledge import PackedTable, SearchScope, TabularDocument
from council_storage.database import Database
from council_storage.knowledge.partitions import PUBLISHED, within
from council_storage.knowledge.rows import to_document
from council_storage.knowledge.tables import UNREAD, State, documents, row_blocks


class SqlTables:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def write(self, document: str, tables: Sequence[PackedTable]) -> None:
        standing = (documents.c.id == document) & (documents.c.state != State.RETIRED)

        def add(position: int, number: int, rows: str, connection: Connection) -> None:
            key = {"document": document, "position": position, "number": number}
            # The lock keeps it from being retired, and another process from writing it too.
            if connection.scalar(select(documents.c.id).where(standing).with_for_update()):
                connection.execute(delete(row_blocks).filter_by(**key))
                connection.execute(insert(row_blocks), key | {"cells": rows})

        for position, table in enumerate(tables):
            for number, rows in enumerate(table.blocks):
                await self._database.write(partial(add, position, number, rows))
        outlines = _outlines().dump_json([each.outline for each in tables]).decode()
        await self._database.change(
            update(documents).where(standing).values(outlines=outlines if tables else None)
        )

    async def documents(self, scope: SearchScope, limit: int) -> list[TabularDocument]:
        rows = await self._database.rows(
            select(documents)
            .where(within(scope), documents.c.outlines.is_not(None))
            .order_by(documents.c.added_at.desc(), documents.c.id)
            .limit(limit)
        )
        return [
            TabularDocument(
                to_document(row),
                None if row.outlines == UNREAD else _outlines().validate_json(row.outlines),
                row.original,
            )
            for row in rows
        ]

    async def blocks(self, document: str, position: int) -> list[str]:
        query = (
            select(row_blocks.c.cells)
            .join_from(row_blocks, documents)
            .where(documents.c.id == document, row_blocks.c.position == position, PUBLISHED)
            .order_by(row_blocks.c.number)
        )
        return await self._database.read_snapshot(lambda db: list(db.scalars(query)))

    async def erase(self, document: str) -> None:
        """Deletes a document's rows, a block a transaction."""
        keys = select(row_blocks.c.position, row_blocks.c.number).filter_by(document=document)
        for key in await self._database.rows(keys):
            block = delete(row_blocks).filter_by(document=document, **key._asdict())
            await self._database.change(block)


@cache
def _outlines() -> TypeAdapter[list[Outline]]:
    return TypeAdapter(list[Outline])

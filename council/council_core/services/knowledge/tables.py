"""Finding the tables that a debate may compute on, and naming them."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from council_core.domain.debate.state import Debate
from council_core.domain.tables import Outline
from council_core.errors import CouncilError
from council_core.ports.checks import NamedTable
from council_core.ports.documents import Originals, Reader, Table, Unreadable
from council_core.ports.knowledge import PackedTable, SearchScope, TableStore, TabularDocument
from council_core.services.knowledge.packing import pack

MAX_LIBRARY_FILES = 200
"""Of the documents that hold tables, only so many of the newest can be computed on."""


@dataclass(frozen=True)
class _File:
    name: str
    tag: str
    """Tells it from another file of its name."""
    found: TabularDocument
    evidence: int | None = None


class TableFinder:
    def __init__(self, store: TableStore, originals: Originals, reader: Reader) -> None:
        self._store = store
        self._originals = originals
        self._reader = reader

    async def visible_to(self, debate: Debate, earlier: Sequence[Debate]) -> dict[str, NamedTable]:
        """Returns the tables by name. Of two files of one name, the first found keeps it plain."""
        files = [file for each in (debate, *earlier) for file in await self._files(each, debate)]
        if debate.opened.remembers:
            library = SearchScope(debate.opened.place, debate.id)
            taught = await self._store.documents(library, MAX_LIBRARY_FILES)
            files += [_File(each.document.title, each.document.id, each) for each in taught]

        tables: dict[str, NamedTable] = {}
        taken: set[str] = set()
        for file in files:
            document = file.found.document.id
            plain, tagged = file.name, f"{file.name} ({file.tag})"
            name = next((n for n in (plain, tagged) if n not in taken), f"{plain} ({document})")
            taken.add(name)
            for position, outline in enumerate(await self._outlines(file.found)):
                blocks = partial(self._store.blocks, document, position)
                full_name = f"{name}/{outline.name}" if outline.name else name
                tables[full_name] = NamedTable(outline, document, file.evidence, blocks)
        return tables

    async def packed(self, evidence: SearchScope) -> list[PackedTable]:
        """Returns the tables of one file of evidence, with their rows."""
        return [
            PackedTable(outline, await self._store.blocks(found.document.id, position))
            for found in await self._store.documents(evidence, 1)
            for position, outline in enumerate(await self._outlines(found))
        ]

    async def _outlines(self, found: TabularDocument) -> Sequence[Outline]:
        """Returns a document's outlines. One that 0.1.0 stored is first read from its original."""
        if found.outlines is not None:
            return found.outlines
        try:
            data = await self._originals.get(found.original or "")
        except CouncilError:  # Their store is down. The debate goes on, and the next one tries.
            return ()
        tables: Sequence[Table] = ()
        if data:
            with suppress(Unreadable):
                tables = (await self._reader.read(found.document.title, data)).tables
        packed = await asyncio.to_thread(pack, tables)
        await self._store.write(found.document.id, packed)
        return [table.outline for table in packed]

    async def _files(self, owner: Debate, viewer: Debate) -> list[_File]:
        """Returns the files with tables among a debate's evidence, the newest first."""
        own = owner is viewer
        pieces = owner.admitted if own else [e for e in owner.evidence.values() if not e.withdrawn]
        given = [(e, a) for e in reversed(pieces) for a in e.attachments if a.document]
        if not given:
            return []
        scope = SearchScope(
            owner.opened.place, owner.id, [a.document for _, a in given if a.document]
        )
        stored = {each.document.id: each for each in await self._store.documents(scope, len(given))}
        return [
            _File(
                found.document.title if "://" in attachment.name else attachment.name,
                piece.label if own else f"{piece.label} of {owner.id}",
                found,
                piece.number if own else None,
            )
            for piece, attachment in given
            if (found := stored.get(attachment.document or ""))
        ]

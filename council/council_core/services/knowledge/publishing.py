"""Storing and erasing a document, so that it is found whole or not at all."""

import hashlib
import json
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import asynccontextmanager, suppress

from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Person, Place
from council_core.errors import CouncilError
from council_core.ports.documents import Originals
from council_core.ports.knowledge import Document, DraftDocument, KnowledgeStore
from council_core.text import new_id, well_formed

MAX_TITLE = 300


class Publisher:
    def __init__(
        self, store: KnowledgeStore, originals: Originals, now: Callable[[], float]
    ) -> None:
        self._store = store
        self._originals = originals
        self._now = now

    def new_document(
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
    async def drafting(self, draft: DraftDocument, original: bytes | None) -> AsyncIterator[None]:
        """Begins a draft, and discards it if the block fails."""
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

    async def publish(self, draft: DraftDocument, identity: str) -> Document:
        """Returns the document that now stands, which is an earlier one if it has this identity."""
        standing = await self._store.publish(draft, identity)
        if standing is None:
            raise CouncilError("FORGOTTEN", name=draft.document.title)
        if standing.id != draft.document.id:
            await self._discard(draft)
        return standing

    async def _discard(self, draft: DraftDocument) -> None:
        await self._store.retire_document(draft.workspace, draft.document.id)
        await self.erase({draft.document.id: draft.original})

    async def erase(self, retired: Mapping[str, str | None]) -> None:
        """Erases retired documents, each with the key of its original if it has one."""
        for key in filter(None, retired.values()):
            await self._originals.delete(key)
        await self._store.erase(list(retired))


def identity_of(parts: Iterable[str | None]) -> str:
    """Returns the hash under which at most one document stands."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(json.dumps(part).encode())
    return digest.hexdigest()

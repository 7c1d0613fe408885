"""What a council can draw on: documents, a debate's evidence, and earlier decisions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Payer, Person, Place
from council_core.domain.tables import Outline
from council_core.ports.documents import Section
from council_core.record import Record

Vector = Sequence[float]


class Document(Record):
    id: str
    """Ten characters that are easy to type."""
    title: str
    kind: PassageKind
    private_to: str | None
    debate: str | None
    author: Person
    passages: int
    added_at: float

    def passage_ids(self, limit: int) -> list[str]:
        return [passage_id(self.id, position) for position in range(min(self.passages, limit))]


class Passage(Record):
    id: str
    document: str
    kind: PassageKind
    title: str
    locator: str
    text: str
    debate: str | None = None
    """The debate whose evidence or decision it is."""

    @property
    def position(self) -> int:
        return int(self.id.rpartition("-")[2])


def passage_id(document: str, position: int) -> str:
    return f"{document}-{position}"


@dataclass(frozen=True)
class SearchScope:
    """What one search covers."""

    place: Place
    debate: str
    evidence: Sequence[str] | None = None
    """These documents of the debate. With None, the documents and other debates' decisions."""


@dataclass(frozen=True)
class Hit:
    passage: Passage
    score: float


@dataclass(frozen=True)
class DraftDocument:
    """A document on its way in. Nothing of it is found until it is published."""

    workspace: str
    document: Document
    original: str | None = None
    """The key of its file among the originals."""
    embedded: int | None = None
    """If only its first passages are to have vectors, how many. The rest are found by words."""
    replaces: str | None = None
    """A decision that must still stand for this one to be published in its place."""


@dataclass(frozen=True)
class PackedTable:
    outline: Outline
    blocks: Sequence[str]
    """Its rows in order. Each block is a JSON list of lists, with a cell for every column."""


@dataclass(frozen=True)
class TabularDocument:
    document: Document
    outlines: Sequence[Outline] | None
    """None if 0.1.0 stored it, and its tables have yet to be read from its original."""
    original: str | None


class TableStore(Protocol):
    """A document's tables, which are erased with it."""

    async def write(self, document: str, tables: Sequence[PackedTable]) -> None:
        """They are found whole or not at all. Does nothing once the document has been retired."""
        ...

    async def documents(self, scope: SearchScope, limit: int) -> list[TabularDocument]:
        """Returns the published documents that hold tables, newest first."""
        ...

    async def blocks(self, document: str, position: int) -> list[str]:
        """Returns the rows of one of a document's tables, or nothing if it is not published."""
        ...


class KnowledgeStore(Protocol):
    """Reads return only what is published. Writes are made in short transactions."""

    @property
    def tables(self) -> TableStore: ...

    async def begin(self, draft: DraftDocument) -> None: ...

    async def write(self, draft: DraftDocument, passages: Sequence[Section], /) -> None:
        """Does nothing once the draft has been retired."""
        ...

    async def publish(self, draft: DraftDocument, identity: str) -> Document | None:
        """Return the document that now has this identity, or None if the draft was retired.

        Where one already has it, a decision retires that one, and any other draft is retired.
        """
        ...

    async def identified(self, identity: str) -> Document | None: ...

    async def retire_document(self, workspace: str, document: str) -> dict[str, str | None]:
        """Hide a document at once, by its id or its original's key.

        Returns what is now to be erased: ids, with their originals' keys.
        """
        ...

    async def retire_debate(self, workspace: str, debate: str) -> dict[str, str | None]: ...

    async def retire_abandoned(self, before: float) -> dict[str, str | None]:
        """Retires drafts begun before this time, and returns all that is yet to be erased."""
        ...

    async def erase(self, documents: Sequence[str], /) -> None: ...

    async def scrub(self) -> None:
        """Remove what erased documents have left in the index, caches and database files."""
        ...

    async def documents(self, place: Place, text: str, limit: int) -> list[Document]: ...

    async def evidence(self, scope: SearchScope) -> list[Document]: ...

    async def passages(self, workspace: str, ids: Sequence[str]) -> list[Passage]: ...

    async def sizes(self, scope: SearchScope) -> dict[PassageKind, int]:
        """How many passages there are of each kind that has any."""
        ...

    async def by_words(self, scope: SearchScope, query: str, limit: int) -> list[Hit]:
        """Returns hits, best first. A score is the share of the query that a passage holds.

        Rare words count for more. The query is only ever words, never search syntax.
        """
        ...

    async def by_meaning(
        self, scope: SearchScope, model: str, query: Vector, limit: int
    ) -> list[Hit]:
        """Returns hits, best first. A score is a cosine."""
        ...

    async def has_vectors(self, model: str, scope: SearchScope | None = None) -> bool: ...

    async def without_vectors(self, model: str, after: str | None, limit: int) -> list[Passage]:
        """Returns passages that want this model's vector, by id, from every workspace."""
        ...

    async def payers(self, ids: Sequence[str], /) -> dict[str, Payer]:
        """Returns who pays for embedding each of these documents: whoever gave it."""
        ...

    async def save_vectors(self, model: str, vectors: Mapping[str, Vector], /) -> None:
        """Stores vectors by passage id, over any other model's. Erased passages are skipped."""
        ...

"""Between rows and the core's records."""

from sqlalchemy import select

from council_core.domain.people import Person
from council_core.ports.knowledge import Document, DraftDocument, Passage
from council_storage.database import AnyRow
from council_storage.knowledge.partitions import partition_of
from council_storage.knowledge.tables import State, documents, passages

PASSAGES = select(
    passages.c.id,
    passages.c.document,
    documents.c.kind,
    documents.c.title,
    documents.c.debate,
    passages.c.locator,
    passages.c.text,
    documents.c.debate,
).join_from(passages, documents)


def to_passage(row: AnyRow) -> Passage:
    return Passage.model_validate(row, from_attributes=True)


def to_document(row: AnyRow) -> Document:
    author = Person(id=row.author, name=row.author_name)
    return Document.model_validate({**row._asdict(), "author": author})


def from_draft(draft: DraftDocument) -> dict[str, object]:
    document = draft.document
    return {
        **document.model_dump(),
        "workspace": draft.workspace,
        "shelf": partition_of(draft),
        "state": State.DRAFT,
        "folded_title": document.title.casefold(),
        "author": document.author.id,
        "author_name": document.author.name,
        "original": draft.original,
    }

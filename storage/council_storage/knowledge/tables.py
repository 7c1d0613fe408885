"""Documents, passages and vectors. The migration adds each database's index over `terms`."""

from enum import StrEnum
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    TypeDecorator,
    text,
)
from sqlalchemy.types import TypeEngine

from council_storage.columns import AnyText, Serial
from council_storage.tables import metadata

SEARCH_INDEX = "knowledge_words"
"""On SQLite, an FTS5 table and the prefix of its shadow tables. On PostgreSQL, a GIN index."""
UNREAD = ""
"""The `outlines` of a spreadsheet that 0.1.0 stored. Otherwise they are JSON, or NULL for none."""
_TABULAR = text("outlines IS NOT NULL")


class State(StrEnum):
    DRAFT = "draft"
    PUBLISHED = "published"
    RETIRED = "retired"


class Embedding(TypeDecorator[Any]):
    """Little-endian 32-bit floats on SQLite. On PostgreSQL, 16-bit ones, which halve a scan."""

    impl = LargeBinary
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[Any]:
        if dialect.name != "postgresql":
            return LargeBinary()
        from pgvector.sqlalchemy import HALFVEC

        return dialect.type_descriptor(HALFVEC())

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        import numpy as np

        floats = np.asarray(value, dtype="<f4")
        return floats if dialect.name == "postgresql" else floats.tobytes()

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        import numpy as np

        return np.frombuffer(value, dtype="<f4") if isinstance(value, bytes) else value


documents = Table(
    "knowledge_documents",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("workspace", AnyText, nullable=False),
    Column("shelf", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("identity", Text),
    Column("kind", Text, nullable=False),
    Column("private_to", AnyText),
    Column("debate", AnyText),
    Column("title", AnyText, nullable=False),
    Column("folded_title", AnyText, nullable=False),
    Column("author", AnyText, nullable=False),
    Column("author_name", AnyText, nullable=False),
    Column("passages", Integer, nullable=False),
    Column("added_at", Double, nullable=False),
    Column("original", Text),
    Column("outlines", Text),
    Index("knowledge_by_identity", "identity", unique=True),
    Index("knowledge_by_shelf", "shelf", "state", "kind", "debate", "passages"),
    Index("knowledge_by_debate", "debate"),
    Index(
        "knowledge_with_tables",
        *("shelf", "state", "added_at"),
        sqlite_where=_TABULAR,
        postgresql_where=_TABULAR,
    ),
)
"""Only a published document has an identity. An image is one with an original and no passages."""

passages = Table(
    "knowledge_passages",
    metadata,
    Column("number", Serial, primary_key=True),
    Column("id", AnyText, nullable=False),
    Column("document", AnyText, ForeignKey("knowledge_documents.id"), nullable=False),
    Column("locator", AnyText, nullable=False),
    Column("text", AnyText, nullable=False),
    Column("terms", Text, nullable=False),
    Column("words_only", Boolean),
    Index("knowledge_passages_by_id", "id", unique=True),
    Index("knowledge_passages_by_document", "document"),
    sqlite_autoincrement=True,
)

row_blocks = Table(
    "knowledge_rows",
    metadata,
    Column("document", AnyText, ForeignKey("knowledge_documents.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("cells", Text, nullable=False),
)
"""The rows of a document's tables. `position` says which table, and `number` which block of it."""

vectors = Table(
    "knowledge_vectors",
    metadata,
    Column("number", Serial, primary_key=True),
    Column(
        "passage",
        BigInteger,
        ForeignKey("knowledge_passages.number", ondelete="CASCADE"),
        nullable=False,
    ),
    Column("shelf", Text, nullable=False),
    Column("model", AnyText, nullable=False),
    Column("vector", Embedding, nullable=False),
    Index("knowledge_vectors_by_passage", "passage", "model", unique=True),
    Index("knowledge_vectors_by_shelf", "model", "shelf"),
    sqlite_autoincrement=True,
)
"""Rows never change and numbers are never reused, which is how a cache knows that it is stale."""

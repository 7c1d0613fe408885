"""Documents, passages, their vectors, and the full-text index."""

import sqlalchemy as sa
from alembic import op

from council_core.errors import CouncilError

revision = "0002"
down_revision = "0001"

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

# Terms arrive already split and stemmed, and the ascii tokenizer leaves them as they are.
SQLITE_INDEX = (
    """CREATE VIRTUAL TABLE knowledge_words USING fts5(
        terms, content=knowledge_passages, content_rowid=number,
        tokenize="ascii tokenchars '_'", detail=none, columnsize=0)""",
    """CREATE TRIGGER knowledge_words_add AFTER INSERT ON knowledge_passages BEGIN
        INSERT INTO knowledge_words (rowid, terms) VALUES (new.number, new.terms);
    END""",
    """CREATE TRIGGER knowledge_words_remove AFTER DELETE ON knowledge_passages BEGIN
        INSERT INTO knowledge_words (knowledge_words, rowid, terms)
        VALUES ('delete', old.number, old.terms);
    END""",
)
# Every search reads the whole pending list once for each term, so it is kept short.
POSTGRES_INDEX = (
    """CREATE INDEX knowledge_words ON knowledge_passages
    USING gin (array_to_tsvector(string_to_array(terms, ' ')))
    WITH (gin_pending_list_limit = 256)""",
)


def upgrade() -> None:
    on_postgres = op.get_bind().dialect.name == "postgresql"
    op.create_table(
        "knowledge_documents",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("shelf", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("identity", sa.Text),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("private_to", sa.Text),
        sa.Column("debate", sa.Text),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("folded_title", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("author_name", sa.Text, nullable=False),
        sa.Column("passages", sa.Integer, nullable=False),
        sa.Column("added_at", sa.Double, nullable=False),
        sa.Column("original", sa.Text),
        sa.Index("knowledge_by_identity", "identity", unique=True),
        sa.Index("knowledge_by_shelf", "shelf", "state", "kind", "debate", "passages"),
        sa.Index("knowledge_by_debate", "debate"),
    )
    op.create_table(
        "knowledge_passages",
        sa.Column("number", SERIAL, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("document", sa.Text, sa.ForeignKey("knowledge_documents.id"), nullable=False),
        sa.Column("locator", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("terms", sa.Text, nullable=False),
        sa.Index("knowledge_passages_by_id", "id", unique=True),
        sa.Index("knowledge_passages_by_document", "document"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "knowledge_vectors",
        sa.Column("number", SERIAL, primary_key=True),
        sa.Column(
            "passage",
            sa.BigInteger,
            sa.ForeignKey("knowledge_passages.number", ondelete="CASCADE"),
            nullable=False,
        ),
        sa.Column("shelf", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("vector", _pgvector() if on_postgres else sa.LargeBinary(), nullable=False),
        sa.Index("knowledge_vectors_by_passage", "passage", "model", unique=True),
        sa.Index("knowledge_vectors_by_shelf", "model", "shelf"),
        sqlite_autoincrement=True,
    )
    for statement in POSTGRES_INDEX if on_postgres else SQLITE_INDEX:
        op.execute(statement)


def _pgvector() -> sa.types.TypeEngine[object]:
    from pgvector.sqlalchemy import VECTOR

    try:
        op.execute("CREATE EXTENSION IF NOT EXISTS vector")
    except (sa.exc.NotSupportedError, sa.exc.ProgrammingError):
        raise CouncilError(
            "PGVECTOR_MISSING",
            "Council needs PostgreSQL's pgvector extension, and could not turn it on. Install "
            "pgvector on the server, then run this as a superuser in Council's database: "
            "CREATE EXTENSION vector",
        ) from None
    return VECTOR()

"""The first schema. It is spelled out apart from the tables, because they will change."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from council_core.errors import CouncilError

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
AMOUNTS = ("input_tokens", "output_tokens", "nanodollars", "unpriced_tokens")
_WHERE = ("sqlite_where", "postgresql_where")
RUNNING: dict[str, Any] = dict.fromkeys(_WHERE, sa.text("status = 'running'"))
UNSETTLED: dict[str, Any] = dict.fromkeys(_WHERE, sa.text("(status = 'running' OR shown < seq)"))

# Terms arrive already split and stemmed, and the ascii tokenizer leaves them as they are.
SQLITE_INDEX = (
    """CREATE VIRTUAL TABLE knowledge_words USING fts5(
        terms, content=knowledge_passages, content_rowid=number,
        tokenize=ascii, detail=none, columnsize=0)""",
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
    # A search visits the row of every match for its number alone. With long text kept apart,
    # ten times as many rows fit a page.
    "ALTER TABLE knowledge_passages SET (toast_tuple_target = 256)",
    # Starting workers for each search costs more than they save, and takes others' cores.
    "ALTER TABLE knowledge_vectors SET (parallel_workers = 0)",
)


def upgrade() -> None:
    _debates()
    _councils()
    _spending()
    _knowledge()


def _debates() -> None:
    op.create_table(
        "debates",
        _number(),
        *_text("id", "workspace", "surface", "channel", "audience", "status"),
        sa.Column("thread", sa.Text),
        *_required(sa.Integer, "seq", "epoch", "shown"),
        sa.Column("owner", sa.Text),
        *_required(sa.Double, "leased_until", "opened_at", "last_at"),
        *_required(sa.BigInteger, "ticket"),
        sa.Index("debates_by_id", "id", unique=True),
        sa.Index("debates_by_thread", "workspace", "channel", "thread", "number"),
        sa.Index("debates_by_channel", "workspace", "channel", "audience", "status", "number"),
        sa.Index("debates_by_age", "workspace", "last_at"),
        sa.Index("debates_one_a_thread", "workspace", "channel", "thread", unique=True, **RUNNING),
        sa.Index("debates_queue", "workspace", "ticket", **RUNNING),
        sa.Index("debates_unsettled", "surface", **UNSETTLED),
    )
    op.create_table(
        "summaries",
        _part_of("debate"),
        *_text("question", "starter", "starter_name"),
        *(sa.Column(name, sa.Text) for name in ("council", "verdict", "outcome")),
    )
    op.create_table(
        "entries",
        _part_of("debate"),
        sa.Column("seq", sa.Integer, primary_key=True),
        _at(),
        *_text("event"),
    )
    op.create_table(
        "debate_terms",
        sa.Column("term", sa.BigInteger, primary_key=True),
        _part_of("debate"),
        sa.Index("debate_terms_by_debate", "debate"),
        sqlite_with_rowid=False,
    )
    op.create_table("deliveries", _part_of("debate"), *_key("key"), *_text("body"))
    op.create_table("sightings", *_key("key"), _at(), sa.Index("sightings_by_age", "at"))
    op.create_table(
        "cases",
        _number(),
        *_text("debate", "workspace", "body"),
        sa.UniqueConstraint("debate", "workspace", name="cases_by_debate"),
        sa.Index("cases_in_order", "workspace", "number"),
    )


def _councils() -> None:
    op.create_table(
        "councils",
        _number(),
        *_text("workspace", "id", "folded_name", "body"),
        sa.UniqueConstraint("workspace", "id", name="councils_by_id"),
        sa.Index("councils_by_name", "workspace", "folded_name", "number"),
        sa.Index("councils_in_order", "workspace", "number"),
    )
    op.create_table(
        "current_councils",
        *_key("workspace", "channel"),
        _part_of("council", key=False),
        sa.Index("current_councils_by_council", "council"),
    )
    op.create_table("roles", *_key("workspace", "key"), *_text("author", "body"))
    op.create_table(
        "proposals",
        _number(),
        *_text("workspace", "id", "body"),
        _at(),
        sa.UniqueConstraint("workspace", "id", name="proposals_by_id"),
        sa.Index("proposals_by_age", "workspace", "at"),
    )
    op.create_table("proposal_votes", _part_of("proposal"), *_key("person"), *_text("choice"))
    op.create_table("workspace_values", *_key("name", "workspace"), *_text("value"))
    op.create_table("installation_values", *_key("name"), *_text("value"))


def _spending() -> None:
    op.create_table(
        "charges",
        *_key("id"),
        *_text("workspace", "person", "person_name", "model", "purpose"),
        sa.Column("debate", sa.Text),
        _at(),
        *_required(sa.BigInteger, *AMOUNTS),
        sa.Index("charges_by_age", "workspace", "at"),
    )
    op.create_table("totals", *_key("account"), *_required(sa.BigInteger, *AMOUNTS))
    op.create_table(
        "daily_spending",
        *_key("workspace"),
        sa.Column("day", sa.Integer, primary_key=True),
        *_key("person", "model", "purpose"),
        *_text("person_name"),
        _at(),
        *_required(sa.BigInteger, *AMOUNTS),
    )


def _knowledge() -> None:
    on_postgres = op.get_bind().dialect.name == "postgresql"
    op.create_table(
        "knowledge_documents",
        sa.Column("id", sa.Text, primary_key=True),
        *_text("workspace", "shelf", "state"),
        sa.Column("identity", sa.Text),
        *_text("kind"),
        sa.Column("private_to", sa.Text),
        sa.Column("debate", sa.Text),
        *_text("title", "folded_title", "author", "author_name"),
        sa.Column("passages", sa.Integer, nullable=False),
        sa.Column("added_at", sa.Double, nullable=False),
        sa.Column("original", sa.Text),
        sa.Index("knowledge_by_identity", "identity", unique=True),
        sa.Index("knowledge_by_shelf", "shelf", "state", "kind", "debate", "passages"),
        sa.Index("knowledge_by_debate", "debate"),
    )
    op.create_table(
        "knowledge_passages",
        _number(),
        *_text("id"),
        sa.Column("document", sa.Text, sa.ForeignKey("knowledge_documents.id"), nullable=False),
        *_text("locator", "text", "terms"),
        sa.Index("knowledge_passages_by_id", "id", unique=True),
        sa.Index("knowledge_passages_by_document", "document"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "knowledge_vectors",
        _number(),
        _part_of("passage", "knowledge_passages", key=False),
        *_text("shelf", "model"),
        sa.Column("vector", _pgvector() if on_postgres else sa.LargeBinary(), nullable=False),
        sa.Index("knowledge_vectors_by_passage", "passage", "model", unique=True),
        sa.Index("knowledge_vectors_by_shelf", "model", "shelf"),
        sqlite_autoincrement=True,
    )
    for statement in POSTGRES_INDEX if on_postgres else SQLITE_INDEX:
        op.execute(statement)


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _text(*names: str) -> list[sa.Column[Any]]:
    return _required(sa.Text, *names)


def _key(*names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, sa.Text, primary_key=True) for name in names]


def _number() -> sa.Column[Any]:
    return sa.Column("number", SERIAL, primary_key=True)


def _at() -> sa.Column[Any]:
    return sa.Column("at", sa.Double, nullable=False)


def _part_of(name: str, table: str = "", *, key: bool = True) -> sa.Column[Any]:
    parent = sa.ForeignKey(f"{table or name + 's'}.number", ondelete="CASCADE")
    return sa.Column(name, sa.BigInteger, parent, primary_key=key, nullable=False)


def _pgvector() -> sa.types.TypeEngine[object]:
    from pgvector.sqlalchemy import HALFVEC

    try:
        op.execute("CREATE EXTENSION IF NOT EXISTS vector")
        op.execute("SELECT CAST(NULL AS halfvec)")  # New in pgvector 0.7.
    except (sa.exc.NotSupportedError, sa.exc.ProgrammingError):
        raise CouncilError(
            "PGVECTOR_MISSING",
            "Council needs PostgreSQL's pgvector extension, 0.7 or later, and could not turn it "
            "on. Install it on the server, then run this as a superuser in Council's database: "
            "CREATE EXTENSION IF NOT EXISTS vector; ALTER EXTENSION vector UPDATE",
        ) from None
    return HALFVEC()

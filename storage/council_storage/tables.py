"""The schema as it stands. Every change to it needs a revision in migrations/versions."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    UniqueConstraint,
    text,
)

from council_storage.columns import AnyText, Serial

metadata = MetaData()

# A planner uses a partial index only when the query spells out the same condition.
RUNNING = text("status = 'running'")
RUNNING_ANYWHERE = text("status = 'running' AND workspace >= ''")
"""With no range to look up in `debates_queue`, SQLite would read every debate instead."""
DELIBERATION = text("format = 'deliberation'")
TO_INDEX = text("indexed IS NULL")
TO_REVIEW = text("reminder IS NOT NULL")
UNSETTLED = text("(status = 'running' OR shown < seq)")


def _text(*names: str) -> list[Column[Any]]:
    return [Column(name, AnyText, nullable=False) for name in names]


def _key(*names: str) -> list[Column[Any]]:
    return [Column(name, AnyText, primary_key=True) for name in names]


def _debate() -> Column[Any]:
    return Column(
        "debate", BigInteger, ForeignKey("debates.number", ondelete="CASCADE"), primary_key=True
    )


def _amounts() -> list[Column[Any]]:
    names = ("input_tokens", "output_tokens", "nanodollars", "unpriced_tokens")
    return [Column(name, BigInteger, nullable=False) for name in names]


debates = Table(
    "debates",
    metadata,
    Column("number", Serial, primary_key=True),
    *_text("id", "workspace", "surface", "channel", "audience", "status"),
    Column("thread", AnyText),
    Column("seq", Integer, nullable=False),
    Column("epoch", Integer, nullable=False),
    Column("shown", Integer, nullable=False),
    Column("owner", AnyText),
    Column("leased_until", Double, nullable=False),
    Column("ticket", BigInteger, nullable=False),
    Column("opened_at", Double, nullable=False),
    Column("last_at", Double, nullable=False),
    Column("format", AnyText, nullable=False, server_default="deliberation"),
    Column("draws_on", AnyText),
    Index("debates_drawing_on", "draws_on"),
    Index("debates_by_id", "id", unique=True),
    Index("debates_by_thread", "workspace", "channel", "thread", "number"),
    Index("debates_by_channel", "workspace", "channel", "audience", "status", "number"),
    Index("debates_by_age", "workspace", "last_at"),
    Index(
        "debates_one_a_thread",
        *("workspace", "channel", "thread"),
        unique=True,
        sqlite_where=RUNNING,
        postgresql_where=RUNNING,
    ),
    Index("debates_queue", "workspace", "ticket", sqlite_where=RUNNING, postgresql_where=RUNNING),
    Index("debates_unsettled", "surface", sqlite_where=UNSETTLED, postgresql_where=UNSETTLED),
)
"""Rewritten by every append, so it holds nobody's words: those are in `summaries`."""

summaries = Table(
    "summaries",
    metadata,
    _debate(),
    *_text("question", "starter", "starter_name"),
    Column("council", AnyText),
    Column("verdict", AnyText),
    Column("outcome", AnyText),
    Column("chosen", AnyText),
    Column("decision_owner", AnyText),
    Column("reminder", AnyText),
    Column("indexed", Integer),
    Index("summaries_to_index", "debate", sqlite_where=TO_INDEX, postgresql_where=TO_INDEX),
    Index("summaries_to_review", "debate", sqlite_where=TO_REVIEW, postgresql_where=TO_REVIEW),
)

entries = Table(
    "entries",
    metadata,
    _debate(),
    Column("seq", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    *_text("event"),
)

due_times = Table(
    "due_times",
    metadata,
    _debate(),
    *_key("purpose"),
    Column("at", Double, nullable=False),
    Index("due_times_in_order", "purpose", "at"),
)

debate_terms = Table(
    "debate_terms",
    metadata,
    Column("term", BigInteger, primary_key=True),
    _debate(),
    Index("debate_terms_by_debate", "debate"),
    sqlite_with_rowid=False,
)

history_terms = Table(
    "history_terms",
    metadata,
    Column("term", BigInteger, primary_key=True),
    Column(
        "debate", BigInteger, ForeignKey("summaries.debate", ondelete="CASCADE"), primary_key=True
    ),
    Index("history_terms_by_debate", "debate"),
    sqlite_with_rowid=False,
)
"""Like `debate_terms`, for all of a debate's words as of `summaries.indexed`. They go with the
summary, which is made afresh whenever words are erased or the audience changes."""

deliveries = Table("deliveries", metadata, _debate(), *_key("key"), *_text("body"))

unsorted_replies = Table(
    "unsorted_replies",
    metadata,
    _debate(),
    *_key("message"),
    *_text("body"),
    Column("leased_until", Double, nullable=False),
)

unread_files = Table(
    "unread_files",
    metadata,
    _debate(),
    Column("evidence", Integer, primary_key=True),
    *_key("name"),
    Column("part", Integer, primary_key=True),
    *_text("filename"),
    Column("data", LargeBinary, nullable=False),
)

sightings = Table(
    "sightings",
    metadata,
    *_key("key"),
    Column("at", Double, nullable=False),
    Index("sightings_by_age", "at"),
)

councils = Table(
    "councils",
    metadata,
    Column("number", Serial, primary_key=True),
    *_text("workspace", "id", "folded_name", "body"),
    UniqueConstraint("workspace", "id", name="councils_by_id"),
    Index("councils_by_name", "workspace", "folded_name", "number"),
    Index("councils_in_order", "workspace", "number"),
)

current_councils = Table(
    "current_councils",
    metadata,
    *_key("workspace", "channel"),
    Column(
        "council", BigInteger, ForeignKey("councils.number", ondelete="CASCADE"), nullable=False
    ),
    Index("current_councils_by_council", "council"),
)

roles = Table("roles", metadata, *_key("workspace", "key"), *_text("author", "body"))

cases = Table(
    "cases",
    metadata,
    Column("number", Serial, primary_key=True),
    *_text("debate", "workspace", "body"),
    UniqueConstraint("debate", "workspace", name="cases_by_debate"),
    Index("cases_in_order", "workspace", "number"),
)

workspace_values = Table("workspace_values", metadata, *_key("name", "workspace"), *_text("value"))

installation_values = Table("installation_values", metadata, *_key("name"), *_text("value"))

charges = Table(
    "charges",
    metadata,
    *_key("id"),
    *_text("workspace", "person", "person_name", "model", "purpose"),
    Column("debate", AnyText),
    Column("at", Double, nullable=False),
    *_amounts(),
    Index("charges_by_age", "workspace", "at"),
)

totals = Table("totals", metadata, *_key("account"), *_amounts())
"""Running sums of `charges`, one for each thing that has a cap."""

daily_spending = Table(
    "daily_spending",
    metadata,
    *_key("workspace"),
    Column("day", Integer, primary_key=True),
    *_key("person", "model", "purpose"),
    *_text("person_name"),
    Column("at", Double, nullable=False),
    *_amounts(),
)
"""Running sums of `charges`, for reports. `at` is when the person last went by that name."""

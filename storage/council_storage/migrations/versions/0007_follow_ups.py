"""Summaries get what the team chose, its owner and its review, and history a fuller index."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_WAITING = {"summaries_to_review": "reminder IS NOT NULL", "summaries_to_index": "indexed IS NULL"}


def upgrade() -> None:
    for name in ("chosen", "decision_owner", "reminder"):
        op.add_column("summaries", sa.Column(name, sa.Text))
    op.add_column("summaries", sa.Column("indexed", sa.Integer))
    for name, condition in _WAITING.items():
        where = sa.text(condition)
        op.create_index(name, "summaries", ["debate"], sqlite_where=where, postgresql_where=where)
    summary = sa.ForeignKey("summaries.debate", ondelete="CASCADE")
    op.create_table(
        "history_terms",
        sa.Column("term", sa.BigInteger, primary_key=True),
        sa.Column("debate", sa.BigInteger, summary, primary_key=True),
        sa.Index("history_terms_by_debate", "debate"),
        sqlite_with_rowid=False,
    )

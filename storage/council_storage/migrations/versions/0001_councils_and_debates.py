"""Councils, debates, deliveries and the ledger."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
RUNNING = sa.text("status = 'running'")
UNSETTLED = sa.text("(status = 'running' OR shown < seq)")


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("number", SERIAL, nullable=False),
        sa.Column("debate", sa.Text, nullable=False),
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("debate", "workspace", name="cases_by_debate"),
    )
    op.create_index("cases_in_order", "cases", ["workspace", "number"])
    op.create_table(
        "charges",
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("person_name", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("debate", sa.Text, nullable=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("nanodollars", sa.BigInteger, nullable=False),
        sa.Column("unpriced_tokens", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("charges_by_age", "charges", ["workspace", "at"])
    op.create_table(
        "councils",
        sa.Column("number", SERIAL, nullable=False),
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("folded_name", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("workspace", "id", name="councils_by_id"),
    )
    op.create_index("councils_by_name", "councils", ["workspace", "folded_name", "number"])
    op.create_index("councils_in_order", "councils", ["workspace", "number"])
    op.create_table(
        "daily_spending",
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("day", sa.Integer, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("purpose", sa.Text, nullable=False),
        sa.Column("person_name", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("nanodollars", sa.BigInteger, nullable=False),
        sa.Column("unpriced_tokens", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("workspace", "day", "person", "model", "purpose"),
    )
    op.create_table(
        "debates",
        sa.Column("number", SERIAL, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("surface", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("audience", sa.Text, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("thread", sa.Text, nullable=True),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("epoch", sa.Integer, nullable=False),
        sa.Column("shown", sa.Integer, nullable=False),
        sa.Column("owner", sa.Text, nullable=True),
        sa.Column("leased_until", sa.Double, nullable=False),
        sa.Column("ticket", sa.BigInteger, nullable=False),
        sa.Column("opened_at", sa.Double, nullable=False),
        sa.Column("last_at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("number"),
    )
    op.create_index("debates_by_age", "debates", ["workspace", "last_at"])
    op.create_index(
        "debates_by_channel", "debates", ["workspace", "channel", "audience", "status", "number"]
    )
    op.create_index("debates_by_id", "debates", ["id"], unique=True)
    op.create_index("debates_by_thread", "debates", ["workspace", "channel", "thread", "number"])
    op.create_index(
        "debates_one_a_thread",
        "debates",
        ["workspace", "channel", "thread"],
        unique=True,
        sqlite_where=RUNNING,
        postgresql_where=RUNNING,
    )
    op.create_index(
        "debates_queue",
        "debates",
        ["workspace", "ticket"],
        sqlite_where=RUNNING,
        postgresql_where=RUNNING,
    )
    op.create_index(
        "debates_unsettled",
        "debates",
        ["surface"],
        sqlite_where=UNSETTLED,
        postgresql_where=UNSETTLED,
    )
    op.create_table(
        "installation_values",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "proposals",
        sa.Column("number", SERIAL, nullable=False),
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("number"),
        sa.UniqueConstraint("workspace", "id", name="proposals_by_id"),
    )
    op.create_index("proposals_by_age", "proposals", ["workspace", "at"])
    op.create_table(
        "roles",
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("workspace", "key"),
    )
    op.create_table(
        "sightings",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("sightings_by_age", "sightings", ["at"])
    op.create_table(
        "totals",
        sa.Column("account", sa.Text, nullable=False),
        sa.Column("input_tokens", sa.BigInteger, nullable=False),
        sa.Column("output_tokens", sa.BigInteger, nullable=False),
        sa.Column("nanodollars", sa.BigInteger, nullable=False),
        sa.Column("unpriced_tokens", sa.BigInteger, nullable=False),
        sa.PrimaryKeyConstraint("account"),
    )
    op.create_table(
        "workspace_values",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("value", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("name", "workspace"),
    )
    op.create_table(
        "current_councils",
        sa.Column("workspace", sa.Text, nullable=False),
        sa.Column("channel", sa.Text, nullable=False),
        sa.Column("council", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(["council"], ["councils.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("workspace", "channel"),
    )
    op.create_index("current_councils_by_council", "current_councils", ["council"])
    op.create_table(
        "debate_terms",
        sa.Column("term", sa.BigInteger, nullable=False),
        sa.Column("debate", sa.BigInteger, nullable=False),
        sa.ForeignKeyConstraint(["debate"], ["debates.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("term", "debate"),
        sqlite_with_rowid=False,
    )
    op.create_index("debate_terms_by_debate", "debate_terms", ["debate"])
    op.create_table(
        "deliveries",
        sa.Column("debate", sa.BigInteger, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["debate"], ["debates.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("debate", "key"),
    )
    op.create_table(
        "entries",
        sa.Column("debate", sa.BigInteger, nullable=False),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("event", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["debate"], ["debates.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("debate", "seq"),
    )
    op.create_table(
        "proposal_votes",
        sa.Column("proposal", sa.BigInteger, nullable=False),
        sa.Column("person", sa.Text, nullable=False),
        sa.Column("choice", sa.Text, nullable=False),
        sa.ForeignKeyConstraint(["proposal"], ["proposals.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("proposal", "person"),
    )
    op.create_table(
        "summaries",
        sa.Column("debate", sa.BigInteger, nullable=False),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("starter", sa.Text, nullable=False),
        sa.Column("starter_name", sa.Text, nullable=False),
        sa.Column("council", sa.Text, nullable=True),
        sa.Column("verdict", sa.Text, nullable=True),
        sa.Column("outcome", sa.Text, nullable=True),
        sa.ForeignKeyConstraint(["debate"], ["debates.number"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("debate"),
    )

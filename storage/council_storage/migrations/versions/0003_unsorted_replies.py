"""Replies get a place to wait while they are sorted."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    debate = sa.ForeignKey("debates.number", ondelete="CASCADE")
    op.create_table(
        "unsorted_replies",
        sa.Column("debate", sa.BigInteger, debate, primary_key=True),
        sa.Column("message", sa.Text, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("leased_until", sa.Double, nullable=False),
    )

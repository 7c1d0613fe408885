"""Debates get due times, by which a parked one is woken."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    debate = sa.ForeignKey("debates.number", ondelete="CASCADE")
    op.create_table(
        "due_times",
        sa.Column("debate", sa.BigInteger, debate, primary_key=True),
        sa.Column("purpose", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Index("due_times_in_order", "purpose", "at"),
    )

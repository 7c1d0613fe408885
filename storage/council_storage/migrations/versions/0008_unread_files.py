"""Uploads get a place to wait until they are read."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    debate = sa.ForeignKey("debates.number", ondelete="CASCADE")
    op.create_table(
        "unread_files",
        sa.Column("debate", sa.BigInteger, debate, primary_key=True),
        sa.Column("evidence", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("filename", sa.Text, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )

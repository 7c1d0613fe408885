"""Documents get their tables. A spreadsheet whose original was kept is marked to be read again."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("knowledge_documents", sa.Column("outlines", sa.Text))
    op.add_column("knowledge_passages", sa.Column("words_only", sa.Boolean))
    tabular = sa.text("outlines IS NOT NULL")
    op.create_index(
        "knowledge_with_tables",
        "knowledge_documents",
        ["shelf", "state", "added_at"],
        sqlite_where=tabular,
        postgresql_where=tabular,
    )
    op.create_table(
        "knowledge_rows",
        sa.Column("document", sa.Text, sa.ForeignKey("knowledge_documents.id"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("cells", sa.Text, nullable=False),
    )
    for suffix in ("csv", "tsv", "xlsx", "xlsm"):
        op.execute(
            "UPDATE knowledge_documents SET outlines = '' "
            f"WHERE original IS NOT NULL AND folded_title LIKE '%.{suffix}'"
        )

"""Logs that still hold withdrawn or corrected words are marked, to have those erased."""

from alembic import op

revision = "0006"
down_revision = "0005"

_KINDS = ("evidence_withdrawn", "evidence_corrected", "question_withdrawn")


def upgrade() -> None:
    taken_back = " OR ".join(f"""event LIKE '{{"kind"_"{kind}"%'""" for kind in _KINDS)
    op.execute(
        "INSERT INTO due_times (debate, purpose, at) "
        f"SELECT DISTINCT debate, 'erasure', 0 FROM entries WHERE {taken_back}"
    )

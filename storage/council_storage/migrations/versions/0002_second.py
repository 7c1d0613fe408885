"""From the tables of release 0.1.0 to those of 0.2.0."""

import json
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from council_storage.columns import AnyText

revision = "0002"
down_revision = "0001"

_BATCH = 1000
_WAITING = {"summaries_to_review": "reminder IS NOT NULL", "summaries_to_index": "indexed IS NULL"}
_TAKING_BACK = ("evidence_withdrawn", "evidence_corrected", "question_withdrawn")


def upgrade() -> None:
    _move_votes_to_the_log()
    _add_work_that_waits()
    _mark_erasures_owed()
    _add_documents_tables()
    _add_follow_ups()


def _add_work_that_waits() -> None:
    """Adds replies to sort, uploads to read, and the times at which parked debates are woken."""

    def debate() -> sa.Column[int]:
        key = sa.ForeignKey("debates.number", ondelete="CASCADE")
        return sa.Column("debate", sa.BigInteger, key, primary_key=True)

    op.create_table(
        "unsorted_replies",
        debate(),
        sa.Column("message", sa.Text, primary_key=True),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("leased_until", sa.Double, nullable=False),
    )
    op.create_table(
        "unread_files",
        debate(),
        sa.Column("evidence", sa.Integer, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("filename", sa.Text, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "due_times",
        debate(),
        sa.Column("purpose", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        sa.Index("due_times_in_order", "purpose", "at"),
    )


def _mark_erasures_owed() -> None:
    """Marks the logs that still hold withdrawn or corrected words."""
    taken_back = " OR ".join(f"""event LIKE '{{"kind"_"{kind}"%'""" for kind in _TAKING_BACK)
    op.execute(
        "INSERT INTO due_times (debate, purpose, at) "
        f"SELECT DISTINCT debate, 'erasure', 0 FROM entries WHERE {taken_back}"
    )


def _add_documents_tables() -> None:
    """Also marks each spreadsheet whose original was kept, to be read again."""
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


def _add_follow_ups() -> None:
    """Gives summaries what the team chose, its owner and its review, and history a fuller index."""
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


def _move_votes_to_the_log() -> None:
    """Also turns each summary's verdict and outcome into reasons."""
    kind = sa.Column("format", sa.Text, nullable=False, server_default="deliberation")
    op.add_column("debates", kind)
    op.add_column("debates", sa.Column("draws_on", sa.Text))
    op.create_index("debates_drawing_on", "debates", ["draws_on"])

    connection, tables = op.get_bind(), sa.MetaData()
    sa.event.listen(tables, "column_reflect", _as_any_text)
    names = ("debates", "summaries", "entries", "proposals", "proposal_votes")
    debates, summaries, entries, proposals, votes = (
        sa.Table(name, tables, autoload_with=connection) for name in names
    )
    _store_reasons(connection, summaries)
    for row in connection.execute(sa.select(proposals).order_by(proposals.c.number)).all():
        proposal = json.loads(row.body)
        people = connection.execute(sa.select(votes).where(votes.c.proposal == row.number))
        events = list(_events(row.workspace, proposal))
        events += [{"kind": "person_voted", "person": v.person, "choice": v.choice} for v in people]
        added = debates.insert().values(_debate(row, events)).returning(debates.c.number)
        number, by = connection.scalar(added), proposal["proposer"]
        summary = {"question": proposal["text"], "starter": by["id"], "starter_name": by["name"]}
        connection.execute(
            summaries.insert().values(debate=number, council=proposal["council"], **summary)
        )
        log = [{"seq": seq, "event": _json(event)} for seq, event in enumerate(events, 1)]
        connection.execute(entries.insert().values(debate=number, at=row.at), log)
    op.drop_table("proposal_votes")
    op.drop_table("proposals")


def _as_any_text(_inspector: object, _table: sa.Table, column: dict[str, Any]) -> None:
    """Has text read and written with its escapes, since it moves into JSON and out of it."""
    if isinstance(column["type"], sa.Text):
        column["type"] = AnyText()


def _store_reasons(connection: sa.Connection, summaries: sa.Table) -> None:
    change = summaries.update().where(summaries.c.debate == sa.bindparam("number"))
    rows = sa.select(summaries.c.debate, summaries.c.verdict, summaries.c.outcome)
    none_of_them = {"None of them": _json({"key": "OUTCOME.none", "params": {}})}
    for batch in connection.execute(rows).freeze()().partitions(_BATCH):
        changed = [
            {
                "number": n,
                "verdict": _quoted(said),
                "outcome": none_of_them.get(right) or _quoted(right),
            }
            for n, said, right in batch
        ]
        connection.execute(change, changed)


def _events(workspace: str, proposal: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Yields a proposal's log. Its channel was not kept, unless that was private."""
    platform, private_to = workspace.partition(":")[0], proposal["private_to"]
    surface = platform if platform in ("discord", "slack") else "terminal"
    place = {"surface": surface, "workspace": workspace, "channel": private_to or ""}
    seats = [each["seat"] for each in proposal["votes"]]
    model = next((seat["model"] for seat in seats if seat["model"]), None)
    yield {
        "kind": "debate_opened",
        "format": "vote",
        "question": proposal["text"],
        "starter": proposal["proposer"],
        "place": place | {"private_to": private_to},
        "council": proposal["council"],
        "seats": seats,
        "voting": proposal["voting"],
        "moderator_model": model,
        "writer_model": model,
        "debate_rounds": 0,
        "pace": None,
    }
    yield from ({"kind": "started"}, {"kind": "ballot_opened"})
    for each in proposal["votes"]:
        if each["vote"]:
            yield {
                "kind": "ballot_cast",
                "ballot": {"vote": each["vote"], "reason": each["reason"]},
            }
        else:
            why = {"cause": "outage", "reason": each["reason"]}
            yield {"kind": "member_absent", "member": each["seat"]["id"], **why}
    yield {"kind": "vote_decided", "outcome": proposal["outcome"], "margin": proposal["margin"]}


def _debate(row: sa.Row[Any], events: list[dict[str, Any]]) -> dict[str, Any]:
    place = events[0]["place"]
    return {
        "id": row.id,
        "workspace": row.workspace,
        "surface": place["surface"],
        "channel": place["channel"],
        "audience": "" if place["private_to"] is None else f"#{place['private_to']}",
        "status": "complete",
        "format": "vote",
        **dict.fromkeys(("seq", "shown"), len(events)),
        **dict.fromkeys(("epoch", "leased_until", "ticket"), 0),
        **dict.fromkeys(("opened_at", "last_at"), row.at),
    }


def _quoted(text: str | None) -> str | None:
    return None if text is None else _json({"key": "VERBATIM", "params": {"text": text}})


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

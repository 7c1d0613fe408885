"""The summary that is kept beside each log, and its entries in the search index."""

import json
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from council_core.domain.debate.events import DebateOpened
from council_core.domain.debate.summary import DebateSummary
from council_core.domain.debate.values import Format
from council_core.domain.people import Person, Place
from council_storage import prefix_index
from council_storage.columns import to_json
from council_storage.database import AnyRow
from council_storage.tables import debate_terms, debates, summaries
from council_storage.upsert import Upsert

SUMMARIES = select(debates, summaries).join_from(debates, summaries)

_JSON_COLUMNS = ("verdict", "outcome", "chosen", "decision_owner", "reminder")
_ADD = insert(summaries)
_CHANGE = update(summaries).where(summaries.c.debate == bindparam("number"))
_BY_NUMBER = SUMMARIES.where(debates.c.number == bindparam("number"))
_ADD_TERMS = Upsert(debate_terms)
_DROP_TERMS = delete(debate_terms).where(
    debate_terms.c.debate == bindparam("number"), debate_terms.c.term == bindparam("dropped")
)


def summary_from(row: AnyRow) -> DebateSummary:
    return DebateSummary(
        id=row.id,
        question=row.question,
        place=Place(
            surface=row.surface,
            workspace=row.workspace,
            channel=row.channel,
            thread=row.thread,
            private_to=row.audience[1:] if row.audience else None,
        ),
        starter=Person(id=row.starter, name=row.starter_name),
        council=row.council,
        status=row.status,
        format=row.format,
        opened_at=row.opened_at,
        **{name: json.loads(text) for name in _JSON_COLUMNS if (text := getattr(row, name))},
    )


def add_summary(connection: Connection, number: int, opened: DebateOpened) -> None:
    connection.execute(
        _ADD,
        {
            "debate": number,
            "question": opened.question,
            "starter": opened.starter.id,
            "starter_name": opened.starter.name,
            "council": opened.council,
        },
    )
    if opened.format is not Format.DELIBERATION:
        return
    audience = prefix_index.audience(opened.place.private_to)
    _index(
        connection, number, prefix_index.terms_of(opened.place.workspace, audience, opened.question)
    )


def drop_summary(connection: Connection, number: int) -> None:
    for table in (debate_terms, summaries):
        connection.execute(delete(table).where(table.c.debate == number))


def change_summary(connection: Connection, number: int, changes: Mapping[str, Any]) -> None:
    if "verdict" in changes:
        row = connection.execute(_BY_NUMBER, {"number": number}).one()
        before = summary_from(row).verdict
        asked, old, new = (
            prefix_index.terms_of(row.workspace, row.audience, text)
            for text in (
                row.question,
                " ".join(before.texts if before else ()),
                " ".join(changes["verdict"].texts),
            )
        )
        if dropped := old - new - asked:
            connection.execute(_DROP_TERMS, [{"number": number, "dropped": t} for t in dropped])
        _index(connection, number, new - old - asked)
    if changes:
        connection.execute(
            _CHANGE,
            {"number": number} | {name: each and to_json(each) for name, each in changes.items()},
        )


def _index(connection: Connection, number: int, added: set[int]) -> None:
    if added:
        _ADD_TERMS.many(connection, [{"term": term, "debate": number} for term in sorted(added)])

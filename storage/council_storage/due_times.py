"""The due times that are kept beside each log."""

from collections.abc import Mapping

from sqlalchemy import Connection, bindparam, delete, exists, select

from council_core.domain.debate.summary import Due, Status
from council_storage.tables import debates, due_times
from council_storage.upsert import Upsert

_t = due_times.c
_SET = Upsert(due_times, replace=["at"])
_CLEAR = delete(due_times).where(_t.debate == bindparam("number"), _t.purpose == bindparam("due"))

REVIEWS_DUE = (
    select(debates.c.id)
    .join(due_times)
    .where(_t.purpose == Due.REVIEW.value, _t.at <= bindparam("now"))
    .where(debates.c.status != Status.RUNNING.value)
    .order_by(_t.at)
)
PARKED = exists().where(_t.debate == debates.c.number, _t.purpose == Due.WAKING.value)
PARKED_AND_NOT_DUE = PARKED.where(_t.at > bindparam("now"))


def change_due_times(
    connection: Connection, number: int, changes: Mapping[Due, float | None]
) -> None:
    for due, at in changes.items():
        if at is None:
            connection.execute(_CLEAR, {"number": number, "due": due.value})
        else:
            _SET(connection, debate=number, purpose=due.value, at=at)

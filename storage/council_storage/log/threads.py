"""Which chat thread shows each debate, and which threads are behind their logs."""

from collections.abc import Collection
from itertools import groupby

from sqlalchemy import bindparam, exists, func, or_, select

from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.debate.values import Format
from council_core.domain.people import Surface
from council_core.ports.log import Head
from council_storage.database import Database
from council_storage.log.rows import HEAD, THIS_DEBATE, UPDATE_DEBATE, one_debate_a_thread
from council_storage.summaries import SUMMARIES, summary_from
from council_storage.tables import DELIBERATION, UNSETTLED, debates, deliveries

_d = debates.c
_SUMMARY = SUMMARIES.where(THIS_DEBATE)
_HEADS = select(_d.id, *HEAD).where(_d.id.in_(bindparam("debates", expanding=True)))

_MARK_SHOWN = UPDATE_DEBATE.where(_d.shown < bindparam("upto")).values(shown=bindparam("upto"))
_UNANSWERED = (
    (_d.status != Status.RUNNING.value) & (_d.shown == 0) & (_d.last_at < bindparam("before"))
)
_HAS_CARD = exists().where(deliveries.c.debate == _d.number)
_UNSETTLED = select(_d.number, _d.id).where(
    UNSETTLED,
    _d.surface == bindparam("surface"),
    or_(_d.format != Format.VOTE.value, _UNANSWERED, _HAS_CARD),
)
_PLACE = func.row_number().over(partition_by=_d.workspace, order_by=_d.last_at.desc())
_ended = (
    select(_d.id, _PLACE.label("place"))
    .where(_d.surface == bindparam("surface"), _d.last_at >= bindparam("since"))
    .where(_d.status != Status.RUNNING.value, DELIBERATION)
    .subquery()
)
_LATELY_ENDED = select(_ended).where(_ended.c.place <= bindparam("each")).order_by("place", "id")


class SqlThreadIndex:
    """The part of `SqlDebateLog` that chat delivery uses."""

    _database: Database

    async def summary(self, debate: str) -> DebateSummary | None:
        rows = await self._database.lookup(_SUMMARY, debate=debate)
        return summary_from(rows[0]) if rows else None

    async def heads(self, debates: Collection[str]) -> dict[str, Head]:
        rows = await self._database.rows(_HEADS, debates=list(debates)) if debates else []
        return {debate: Head(*head) for debate, *head in rows}

    async def bind_thread(self, debate: str, thread: str) -> None:
        with one_debate_a_thread():
            await self._database.change(UPDATE_DEBATE, debate=debate, thread=thread)

    async def mark_shown(self, debate: str, seq: int) -> None:
        values = {"debate": debate, "upto": seq}
        await self._database.write_briefly(
            lambda connection: connection.execute(_MARK_SHOWN, values).close()
        )

    async def unsettled(self, surface: Surface, votes_before: float) -> list[str]:
        rows = await self._database.rows(_UNSETTLED, surface=surface.value, before=votes_before)
        return [debate for _, debate in sorted(map(tuple, rows))]

    async def lately_ended(self, surface: Surface, since: float, each: int) -> list[list[str]]:
        values = {"surface": surface.value, "since": since, "each": each}
        rows = await self._database.rows(_LATELY_ENDED, **values)
        return [[row.id for row in rank] for _, rank in groupby(rows, lambda row: row.place)]

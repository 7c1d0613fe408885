"""Which process runs each debate, and each debate's place in its workspace's queue."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, func, or_, select, update

from council_storage.database import Database
from council_storage.due_times import PARKED, PARKED_AND_NOT_DUE
from council_storage.log.rows import OURS, THIS_DEBATE, UPDATE_DEBATE
from council_storage.tables import DELIBERATION, RUNNING, RUNNING_ANYWHERE, debates

_d = debates.c
_LAST_TICKET = select(func.coalesce(func.max(_d.ticket), 0)).where(
    RUNNING, _d.workspace == bindparam("workspace")
)

_EXPIRED = _d.leased_until <= bindparam("now")
_CLAIM = UPDATE_DEBATE.where(RUNNING, or_(_d.owner.is_(None), OURS, _EXPIRED))
_FREE_TO_RENEW = (
    select(_d.number)
    .where(RUNNING_ANYWHERE, _d.owner.in_(bindparam("holders", expanding=True)))
    .with_for_update(skip_locked=True, key_share=True)
)
_RENEW = update(debates).where(_d.number.in_(_FREE_TO_RENEW)).returning(_d.owner)
_RELEASE = UPDATE_DEBATE.where(OURS).values(owner=None, leased_until=0)
_RELEASE_ALL = update(debates).where(RUNNING).values(owner=None, leased_until=0)
_ABANDONED = (
    select(_d.id)
    .where(RUNNING_ANYWHERE, _EXPIRED, ~PARKED_AND_NOT_DUE)
    .order_by(_d.leased_until, _d.ticket, _d.number)
)
_ACTIVE = select(_d.id).where(THIS_DEBATE, RUNNING, ~PARKED)
_me = debates.alias("me")
_IN_LINE = (RUNNING, DELIBERATION, ~_EXPIRED, ~PARKED)
_AHEAD = select(func.count()).where(
    *_IN_LINE,
    _d.workspace
    == select(_me.c.workspace).where(_me.c.id == bindparam("debate")).scalar_subquery(),
    _d.ticket < select(_me.c.ticket).where(_me.c.id == bindparam("debate")).scalar_subquery(),
)
_RANK = func.rank().over(partition_by=_d.workspace, order_by=_d.ticket)
_line = select(_d.id, _RANK.label("place")).where(*_IN_LINE).subquery()
_FIRST_IN_LINE = select(_line.c.id).where(_line.c.place <= bindparam("places"))


class SqlLeases:
    """The part of `SqlDebateLog` that drivers and runners use to share out debates."""

    _database: Database

    def _next_ticket(self, connection: Connection, workspace: str) -> int:
        # Under the lock, tickets commit in order, so nobody finds a queue shorter than it is.
        self._database.lock(connection, f"queue:{workspace}")
        return int(connection.execute(_LAST_TICKET, {"workspace": workspace}).scalar_one()) + 1

    async def claim(self, debate: str, owner: str, *, now: float, until: float) -> bool:
        claimed = await self._database.change(
            _CLAIM, debate=debate, holder=owner, now=now, owner=owner, leased_until=until
        )
        return claimed > 0

    async def renew(self, owners: Collection[str], *, until: float) -> set[str]:
        values = {"holders": list(owners), "leased_until": until}
        # Urgent, or a long line of other writes could outlast every lease at once.
        return await self._database.write(
            lambda connection: set(connection.scalars(_RENEW, values)), urgent=True
        )

    async def release(self, debate: str, owner: str) -> None:
        await self._database.change(_RELEASE, debate=debate, holder=owner)

    async def abandoned(self, now: float) -> list[str]:
        return [row.id for row in await self._database.rows(_ABANDONED, now=now)]

    async def is_active(self, debate: str) -> bool:
        return bool(await self._database.rows(_ACTIVE, debate=debate))

    async def ahead_of(self, debate: str, now: float) -> int:
        return int(await self._database.value(_AHEAD, debate=debate, now=now))

    async def first_in_line(self, places: int, now: float) -> list[str]:
        return [row.id for row in await self._database.rows(_FIRST_IN_LINE, places=places, now=now)]


def release_debates(connection: Connection) -> None:
    connection.execute(_RELEASE_ALL)

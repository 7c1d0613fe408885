"""A workspace's councils, and which one each channel is using."""

import json
import re
from collections.abc import Callable

from sqlalchemy import Connection, bindparam, delete, func, select, update

from council_core.domain.councils.council import Council
from council_storage.columns import to_json
from council_storage.stores.scoped import Scoped, bounded, within
from council_storage.tables import councils, current_councils
from council_storage.upsert import Upsert

_c = councils.c
_THIS = within(councils) & (_c.id == bindparam("council"))
_ALL = select(_c.body).where(within(councils))

_CREATE = Upsert(councils, key=["workspace", "id"])
_GET = select(_c.body).where(_THIS)
_NAMED = _ALL.where(_c.folded_name == bindparam("name")).order_by(_c.number)
_MATCHING = (
    _ALL.where(_c.folded_name.like(bindparam("pattern"), escape="/"))
    .order_by(_c.number.desc())
    .limit(bindparam("limit"))
)
_PAGE = _ALL.order_by(_c.number).offset(bindparam("offset")).limit(bindparam("limit"))
_COUNT = select(func.count()).where(within(councils))
_HOLD = select(_c.number, _c.body).where(_THIS).with_for_update()
_CHANGE = update(councils).where(_THIS)
_DELETE = delete(councils).where(_THIS)
_CURRENT = (
    select(_c.body)
    .join(current_councils)
    .where(within(current_councils), current_councils.c.channel == bindparam("channel"))
)
_MAKE_CURRENT = Upsert(current_councils, replace=["council"])

LONGEST_PATTERN = 1000
"""Far longer than any name, and far shorter than the pattern that SQLite refuses."""


class SqlCouncils(Scoped):
    async def create(self, council: Council) -> None:
        row = {"workspace": self._workspace, "id": council.id, **_columns(council)}
        await self._database.write(lambda connection: _CREATE(connection, **row))

    async def get(self, council: str) -> Council | None:
        return await self._record(Council, _GET, council=council)

    async def named(self, name: str) -> list[Council]:
        return await self._records(Council, _NAMED, name=name.casefold())

    async def matching(self, text: str, limit: int) -> list[Council]:
        literal = re.sub(r"[%_/]", r"/\g<0>", text.casefold()[:LONGEST_PATTERN])
        return await self._records(Council, _MATCHING, pattern=f"%{literal}%", limit=bounded(limit))

    async def page(self, offset: int, limit: int) -> list[Council]:
        return await self._records(Council, _PAGE, offset=bounded(offset), limit=bounded(limit))

    async def count(self) -> int:
        return int(await self._value(_COUNT))

    async def change(self, council: str, edit: Callable[[Council], Council]) -> Council | None:
        def work(connection: Connection) -> Council | None:
            row = connection.execute(_HOLD, self._with(council=council)).first()
            if row is None:
                return None
            edited = edit(Council.model_validate(json.loads(row.body)))
            connection.execute(_CHANGE, self._with(council=council, **_columns(edited)))
            return edited

        return await self._database.write(work)

    async def delete(self, council: str) -> None:
        await self._database.change(_DELETE, **self._with(council=council))

    async def current(self, channel: str) -> Council | None:
        return await self._record(Council, _CURRENT, channel=channel)

    async def make_current(self, channel: str, council: str) -> None:
        def work(connection: Connection) -> None:
            if number := connection.scalar(_HOLD, self._with(council=council)):
                _MAKE_CURRENT(
                    connection, workspace=self._workspace, channel=channel, council=number
                )

        await self._database.write(work)


def _columns(council: Council) -> dict[str, str]:
    return {"folded_name": council.name.casefold(), "body": to_json(council)}

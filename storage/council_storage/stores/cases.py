"""Ballots whose outcome is known."""

from sqlalchemy import Connection, bindparam, select

from council_core.domain.councils.track_record import Case
from council_storage.columns import to_json
from council_storage.stores.scoped import Scoped, bounded, within
from council_storage.tables import cases
from council_storage.upsert import Upsert

_SAVE = Upsert(cases, key=["debate", "workspace"], replace=["body"])
_LATEST = (
    select(cases.c.body)
    .where(within(cases))
    .order_by(cases.c.number.desc())
    .limit(bindparam("limit"))
)


class SqlCases(Scoped):
    async def save(self, debate: str, case: Case) -> None:
        def work(connection: Connection) -> None:
            _SAVE(connection, debate=debate, workspace=self._workspace, body=to_json(case))

        await self._database.write(work)

    async def latest(self, limit: int) -> list[Case]:
        """Returns them newest first. A corrected case keeps its place."""
        return await self._records(Case, _LATEST, limit=bounded(limit))

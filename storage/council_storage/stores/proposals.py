"""Proposals that a council voted on, and people's own votes on them."""

from sqlalchemy import Connection, bindparam, delete, func, select

from council_core.domain.councils.council import Proposal
from council_storage.columns import to_json
from council_storage.stores.scoped import Scoped, within
from council_storage.tables import proposal_votes, proposals
from council_storage.upsert import Upsert

_THIS = within(proposals) & (proposals.c.id == bindparam("proposal"))
_SAVE = Upsert(proposals, key=["workspace", "id"], replace=["body", "at"])
_GET = select(proposals.c.body).where(_THIS)
_HOLD = select(proposals.c.number).where(_THIS).with_for_update(read=True, key_share=True)
_CAST = Upsert(proposal_votes, replace=["choice"])
_PEOPLE = (
    select(proposal_votes.c.choice, func.count().label("people"))
    .join(proposals)
    .where(_THIS)
    .group_by(proposal_votes.c.choice)
)
_ERASE = delete(proposals).where(within(proposals), proposals.c.at < bindparam("before"))


class SqlProposals(Scoped):
    async def save(self, proposal: Proposal) -> None:
        row = {"workspace": self._workspace, "id": proposal.id, "body": to_json(proposal)}
        await self._database.write(lambda connection: _SAVE(connection, at=proposal.at, **row))

    async def get(self, proposal: str) -> Proposal | None:
        return await self._record(Proposal, _GET, proposal=proposal)

    async def cast(self, proposal: str, person: str, choice: str) -> None:
        def work(connection: Connection) -> None:
            if number := connection.scalar(_HOLD, self._with(proposal=proposal)):
                _CAST(connection, proposal=number, person=person, choice=choice)

        await self._database.write(work)

    async def people(self, proposal: str) -> dict[str, int]:
        return {row.choice: row.people for row in await self._rows(_PEOPLE, proposal=proposal)}

    async def erase_before(self, before: float) -> None:
        if await self._database.change(_ERASE, **self._with(before=before)):
            await self._database.scrub()

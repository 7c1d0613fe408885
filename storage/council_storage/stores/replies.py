"""The words of replies that are being sorted."""

import json

from sqlalchemy import Connection, bindparam, delete, select, update

from council_core.ports.replies import StoredReply
from council_storage.columns import to_json
from council_storage.database import Database
from council_storage.tables import debates, unsorted_replies
from council_storage.upsert import Upsert

_r = unsorted_replies.c
_NUMBER = select(debates.c.number).where(debates.c.id == bindparam("id"))
_HOLD = _NUMBER.with_for_update(read=True, key_share=True)
_SAVE = Upsert(unsorted_replies, replace=["body", "leased_until"])
_EXPIRED = _r.leased_until <= bindparam("now")
_ANY_EXPIRED = select(_r.message).where(_EXPIRED).limit(1)
_TAKE = update(unsorted_replies).where(_EXPIRED).returning(_r.body)
_REMOVE = delete(unsorted_replies).where(
    _r.debate == _NUMBER.scalar_subquery(), _r.message == bindparam("which")
)


class SqlUnsortedReplies:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, reply: StoredReply, until: float) -> None:
        row = {"message": reply.message, "body": to_json(reply), "leased_until": until}

        def work(connection: Connection) -> None:
            if number := connection.scalar(_HOLD, {"id": reply.debate}):
                _SAVE(connection, debate=number, **row)

        await self._database.write_briefly(work, urgent=True)

    async def take_abandoned(self, now: float, until: float) -> list[StoredReply]:
        if not await self._database.lookup(_ANY_EXPIRED, now=now):
            return []
        bodies = await self._database.write(
            lambda connection: connection.scalars(_TAKE, {"now": now, "leased_until": until}).all()
        )
        return [StoredReply.model_validate(json.loads(body)) for body in bodies]

    async def remove(self, debate: str, message: str) -> None:
        await self._database.change(_REMOVE, id=debate, which=message)

    async def scrub(self) -> None:
        await self._database.scrub()


def release_replies(connection: Connection) -> None:
    connection.execute(update(unsorted_replies).values(leased_until=0))

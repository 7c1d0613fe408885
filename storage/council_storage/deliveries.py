"""Our own record of what was posted, and of which platform events were seen."""

import json
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, select

from council_core.ports.stores import Delivery
from council_storage.columns import to_json
from council_storage.database import Database
from council_storage.tables import debates, deliveries, sightings
from council_storage.upsert import Upsert

SIGHTINGS_KEPT = 86_400

_THIS = debates.c.id == bindparam("debate")
_ALL = select(deliveries.c.body).join(debates).where(_THIS).order_by(deliveries.c.key)
_HOLD = select(debates.c.number).where(_THIS).with_for_update(read=True, key_share=True)
_SAVE = Upsert(deliveries, replace=["body"])
_SEE = Upsert(sightings)
_FORGET = delete(sightings).where(sightings.c.at < bindparam("before"))


class SqlDeliveries:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def all(self, debate: str) -> list[Delivery]:
        rows = await self._database.rows(_ALL, debate=debate)
        return [Delivery.model_validate(json.loads(row.body)) for row in rows]

    async def save(self, debate: str, deliveries: Sequence[Delivery]) -> None:
        bodies = sorted({delivery.key: to_json(delivery) for delivery in deliveries}.items())

        def work(connection: Connection) -> None:
            if number := connection.scalar(_HOLD, {"debate": debate}):
                _SAVE.many(connection, [{"debate": number, "key": k, "body": b} for k, b in bodies])

        if bodies:
            await self._database.write(work)

    async def first_sight(self, key: str, now: float) -> bool:
        def work(connection: Connection) -> bool:
            connection.execute(_FORGET, {"before": now - SIGHTINGS_KEPT})
            return _SEE(connection, key=key, at=now)

        return await self._database.write(work)

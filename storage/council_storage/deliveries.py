"""Our own record of what was posted, and of which platform events were seen."""

import json
import time
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, select

from council_core.ports.stores import Delivery
from council_storage.columns import to_json
from council_storage.database import Database
from council_storage.tables import debates, deliveries, installation_values, sightings
from council_storage.upsert import Upsert

SIGHTINGS_KEPT = 86_400
LANDING = 2.0
"""Seconds left for a dead process's last post to land, before another looks for it."""
_DELIVERING = "delivering:"

_THIS = debates.c.id == bindparam("debate")
_ALL = select(deliveries.c.body).join(debates).where(_THIS).order_by(deliveries.c.key)
_HOLD = select(debates.c.number).where(_THIS).with_for_update(read=True, key_share=True)
_SAVE = Upsert(deliveries, replace=["body"])
_SEE = Upsert(sightings)
_FORGET = delete(sightings).where(sightings.c.at < bindparam("before"))
_LEASE = select(installation_values.c.value).where(installation_values.c.name == bindparam("name"))
_LEASES = select(installation_values).where(installation_values.c.name.startswith(_DELIVERING))
_TAKE_LEASE = Upsert(installation_values, replace=["value"])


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
            await self._database.write_briefly(work)

    async def first_sight(self, key: str, now: float) -> bool:
        def work(connection: Connection) -> bool:
            connection.execute(_FORGET, {"before": now - SIGHTINGS_KEPT})
            return _SEE(connection, key=key, at=now)

        return await self._database.write(work)

    async def claim(self, surface: str, owner: str, *, now: float, until: float) -> bool:
        name = _DELIVERING + surface

        def work(connection: Connection) -> bool:
            self._database.lock(connection, name)
            holder, ends = json.loads(connection.scalar(_LEASE, {"name": name}) or "[null, 0]")
            if holder != owner and ends > now:
                return False
            _TAKE_LEASE(connection, name=name, value=json.dumps([owner, until]))
            return True

        return await self._database.write(work)


def release_platforms(connection: Connection) -> None:
    until = time.time() + LANDING
    for name, value in connection.execute(_LEASES).all():
        holder, ends = json.loads(value)
        if ends > until:
            _TAKE_LEASE(connection, name=name, value=json.dumps([holder, until]))

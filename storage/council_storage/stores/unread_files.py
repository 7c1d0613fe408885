"""Uploads that wait to be read, and the lease on reading them."""

from functools import partial

from sqlalchemy import Connection, bindparam, delete, select, update

from council_core.domain.debate.summary import Due
from council_core.ports.documents import FileKey
from council_storage.database import Database
from council_storage.tables import debates, due_times, unread_files
from council_storage.upsert import Upsert

PART_BYTES = 2**20
"""A file is written in parts, so that running debates never wait long for SQLite's one writer."""

_f, _t = unread_files.c, due_times.c
_NUMBER = select(debates.c.number).where(debates.c.id == bindparam("id"))
_LOCK_NUMBER = _NUMBER.with_for_update(read=True, key_share=True)

_PUT = Upsert(unread_files, replace=["filename", "data"])
_OF_DEBATE = _f.debate == _NUMBER.scalar_subquery()
_OF_EVIDENCE = _OF_DEBATE & (_f.evidence == bindparam("piece"))
_OF_FILE = _OF_EVIDENCE & (_f.name == bindparam("file"))
_GET = select(_f.part, _f.filename, _f.data).where(_OF_FILE).order_by(_f.part)
_HAS = select(_f.part).where(_OF_FILE, _f.part == 0)

_READING = _t.purpose == Due.READING.value
_LEASE = _READING & (_t.debate == _NUMBER.scalar_subquery())
_IS_DUE = _READING & (_t.at <= bindparam("now"))
_DUE = select(debates.c.id).join_from(due_times, debates).where(_IS_DUE)
_HOLD = update(due_times).where(_LEASE)
_TAKE = _HOLD.where(_IS_DUE)
_FINISH = delete(due_times).where(_LEASE, _t.at == bindparam("until"))


class SqlUnreadFiles:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def put(self, key: FileKey, filename: str, data: bytes) -> None:
        row = {"evidence": key.evidence, "name": key.name, "filename": filename}

        def put_part(start: int, connection: Connection) -> None:
            if number := connection.scalar(_LOCK_NUMBER, {"id": key.debate}):
                part = data[start : start + PART_BYTES]
                _PUT(connection, debate=number, part=start // PART_BYTES, data=part, **row)

        # Backwards, so that a file is whole if it has its first part.
        for start in reversed(range(0, len(data) or 1, PART_BYTES)):
            await self._database.write(partial(put_part, start))

    async def get(self, key: FileKey) -> tuple[str, bytes] | None:
        parts = await self._database.rows(_GET, id=key.debate, piece=key.evidence, file=key.name)
        if not parts or parts[0].part != 0:
            return None
        return parts[0].filename, b"".join(each.data for each in parts)

    async def has(self, key: FileKey) -> bool:
        rows = await self._database.rows(_HAS, id=key.debate, piece=key.evidence, file=key.name)
        return bool(rows)

    async def remove(self, debate: str, evidence: int, name: str | None = None) -> None:
        which = delete(unread_files).where(_OF_EVIDENCE if name is None else _OF_FILE)
        await self._database.change(which, id=debate, piece=evidence, file=name)

    async def hold(self, debate: str, until: float) -> None:
        await self._database.change(_HOLD, id=debate, at=until)

    async def take_due(self, now: float, until: float) -> list[str]:
        due = [row.id for row in await self._database.lookup(_DUE, now=now)]
        return [id for id in due if await self._database.change(_TAKE, id=id, now=now, at=until)]

    async def finish(self, debate: str, held_until: float) -> None:
        def work(connection: Connection) -> None:
            if connection.execute(_FINISH, {"id": debate, "until": held_until}).rowcount:
                connection.execute(delete(unread_files).where(_OF_DEBATE), {"id": debate})

        await self._database.write(work)


def release_readings(connection: Connection) -> None:
    connection.execute(update(due_times).where(_READING).values(at=0))

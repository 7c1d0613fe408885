"""Opening, appending to, reading and erasing debates' logs."""

import json
from collections.abc import Collection, Sequence
from functools import partial

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, or_, select, update

from council_core.domain.debate.events import DebateOpened, Entry, Event
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import (
    Due,
    Status,
    due_changes,
    rejoins_queue,
    summary_changes,
)
from council_core.domain.debate.values import Format
from council_core.ports.log import After, AlreadyOpen, Fence, Head, Superseded
from council_storage import prefix_index
from council_storage.columns import to_json
from council_storage.database import Database
from council_storage.due_times import REVIEWS_DUE, change_due_times
from council_storage.log.leases import SqlLeases
from council_storage.log.rows import HEAD, OURS, THIS_DEBATE, UPDATE_DEBATE, one_debate_a_thread
from council_storage.log.threads import SqlThreadIndex
from council_storage.summaries import add_summary, change_summary, drop_summary
from council_storage.tables import RUNNING_ANYWHERE, cases, debates, due_times, entries

_d = debates.c


_OPEN = insert(debates).returning(_d.number)
_ADD_ENTRIES = insert(entries)
_ADVANCE = UPDATE_DEBATE.values(
    seq=_d.seq + bindparam("added"), epoch=_d.epoch + bindparam("interrupts")
).returning(_d.number, _d.status, _d.workspace, *HEAD)
_ADVANCE_FENCED = _ADVANCE.where(OURS, _d.epoch == bindparam("seen"))
_ADVANCE_AFTER = _ADVANCE.where(_d.seq == bindparam("seen"))
_WORKSPACE = select(_d.workspace).where(THIS_DEBATE)

_READ = (
    select(entries.c.seq, entries.c.at, entries.c.event)
    .select_from(debates)
    .outerjoin(entries, (entries.c.debate == _d.number) & (entries.c.seq > bindparam("after")))
    .where(THIS_DEBATE)
    .order_by(entries.c.seq)
)

_PROGRESS = select(func.sum(_d.number), func.sum(_d.seq), func.sum(_d.shown)).where(
    RUNNING_ANYWHERE
)

_IDLE = (
    select(_d.id)
    .where(
        _d.workspace == bindparam("workspace"),
        _d.last_at < bindparam("before"),
        _d.status != Status.RUNNING.value,
    )
    .order_by(_d.last_at)
)
_DRAWING_ON = select(_d.id).where(_d.draws_on == bindparam("debate")).order_by(_d.number)
_REPLACE = update(entries).where(
    entries.c.debate == bindparam("number"), entries.c.seq == bindparam("which")
)
_OWING_ERASURE = (
    select(_d.id).join_from(due_times, debates).where(due_times.c.purpose == Due.ERASURE.value)
)
_VOTE_OF_0_1_0 = (_d.format == Format.VOTE.value) & (_d.ticket == 0)
_ERASE = delete(debates).where(THIS_DEBATE)
_ERASE_CASE = delete(cases).where(cases.c.debate == bindparam("debate"))


class SqlDebateLog(SqlLeases, SqlThreadIndex):
    def __init__(self, database: Database) -> None:
        self._database = database

    async def open(
        self, debate: str, opened: DebateOpened, more: Sequence[Event], *, at: float, until: float
    ) -> None:
        events = [opened, *more]
        bodies = [to_json(event) for event in events]
        status, changes = summary_changes(events)
        place = opened.place

        def work(connection: Connection) -> None:
            ticket = self._next_ticket(connection, place.workspace)
            # Under the ticket's lock, so that two who open the same id cannot both get past.
            if connection.scalar(_WORKSPACE, {"debate": debate}):
                raise AlreadyOpen
            row = {
                "id": debate,
                "workspace": place.workspace,
                "surface": place.surface.value,
                "channel": place.channel,
                # A format that is one message may be called in a thread, but does not hold it.
                "thread": place.thread if opened.format is Format.DELIBERATION else None,
                "format": opened.format.value,
                "draws_on": opened.draws_on,
                "audience": prefix_index.audience(place.private_to),
                "status": str(status or Status.RUNNING),
                "seq": len(events),
                "epoch": sum(event.interrupts for event in events),
                "shown": 0,
                "leased_until": until,
                "ticket": ticket,
                "opened_at": at,
                "last_at": at,
            }
            number = connection.execute(_OPEN, row).scalar_one()
            _add_entries(connection, number, bodies, at, last=len(events))
            change_due_times(connection, number, due_changes(events))
            add_summary(connection, number, opened)
            change_summary(connection, number, changes)

        with one_debate_a_thread():
            await self._database.write_briefly(work)

    async def append(
        self, debate: str, events: Sequence[Event], *, at: float, guard: Fence | After
    ) -> Head:
        bodies = [to_json(event) for event in events]
        status, changes = summary_changes(events)
        values = {
            "debate": debate,
            "added": len(events),
            "interrupts": sum(event.interrupts for event in events),
            "last_at": at,
        }
        if isinstance(guard, Fence):
            advance = _ADVANCE_FENCED
            values |= {"holder": guard.owner, "seen": guard.epoch}
        else:
            advance = _ADVANCE_AFTER
            values |= {"seen": guard.seq}

        def work(connection: Connection) -> Head:
            if requeued := rejoins_queue(events):
                # The queue's lock comes before the row's, as in `open`, or the two could deadlock.
                workspace = connection.scalar(_WORKSPACE, {"debate": debate})
                ticket = self._next_ticket(connection, workspace or "")
            row = connection.execute(advance, values).first()
            if row is None:
                raise Superseded
            owner = row.owner
            if status and status != row.status:
                moved: dict[str, object] = {"debate": debate, "status": str(status)}
                if status == Status.RUNNING:
                    owner = None
                    moved |= {"owner": None, "leased_until": at}
                connection.execute(UPDATE_DEBATE, moved)
            if requeued:
                connection.execute(UPDATE_DEBATE, {"debate": debate, "ticket": ticket})
            change_due_times(connection, row.number, due_changes(events))
            _add_entries(connection, row.number, bodies, at, last=row.seq)
            change_summary(connection, row.number, changes)
            return Head(row.seq, row.epoch, row.shown, owner)

        with one_debate_a_thread():
            # Models go on writing, and being paid, until an interruption is stored.
            return await self._database.write_briefly(work, urgent=bool(values["interrupts"]))

    async def revise(self, debate: Debate, changed: Sequence[Entry]) -> Head:
        last, events = debate.entries[-1], [entry.event for entry in debate.entries]
        bodies = {entry.seq: to_json(entry.event) for entry in changed}
        values = {
            "debate": debate.id,
            "seen": last.seq - 1,
            "added": 1,
            "interrupts": int(last.event.interrupts),
            "audience": prefix_index.audience(debate.opened.place.private_to),
        }

        def work(connection: Connection) -> Head:
            if (row := connection.execute(_ADVANCE_AFTER, values).first()) is None:
                raise Superseded
            for seq, body in bodies.items():
                connection.execute(_REPLACE, {"number": row.number, "which": seq, "event": body})
            _add_entries(connection, row.number, [to_json(last.event)], last.at, last=row.seq)
            change_due_times(connection, row.number, due_changes([last.event]))
            drop_summary(connection, row.number)
            add_summary(connection, row.number, debate.opened)
            change_summary(connection, row.number, summary_changes(events)[1])
            return Head(row.seq, row.epoch, row.shown, row.owner)

        return await self._database.write(work)

    async def owing_erasure(self) -> list[str]:
        return [row.id for row in await self._database.rows(_OWING_ERASURE)]

    async def naming(self, workspace: str, names: Collection[str], since: float) -> list[str]:
        as_stored = (json.dumps(name, ensure_ascii=False)[1:-1] for name in names)
        holds = or_(*(entries.c.event.contains(name, autoescape=True) for name in as_stored))
        named = exists().where(entries.c.debate == _d.number, holds)
        query = select(_d.id).where(
            _d.workspace == workspace, _d.last_at >= since, or_(_VOTE_OF_0_1_0, named)
        )
        # It reads every one of those logs, so it stays off the shared reader.
        return await self._database.read_snapshot(
            lambda connection: list(connection.scalars(query.order_by(_d.number)))
        )

    async def read(self, debate: str, after: int = 0) -> list[Entry] | None:
        rows = await self._database.lookup(_READ, debate=debate, after=min(after, 2**31 - 1))
        if not rows:
            return None
        return [Entry(seq=seq, at=at, event=json.loads(body)) for seq, at, body in rows if seq]

    async def progress(self) -> object:
        return await self._database.lookup(_PROGRESS)

    async def idle_since(self, workspace: str, before: float) -> list[str]:
        rows = await self._database.rows(_IDLE, workspace=workspace, before=before)
        return [row.id for row in rows]

    async def reviews_due(self, now: float) -> list[str]:
        return [row.id for row in await self._database.rows(REVIEWS_DUE, now=now)]

    async def drawing_on(self, debate: str) -> list[str]:
        return [row.id for row in await self._database.rows(_DRAWING_ON, debate=debate)]

    async def erase(self, *debates: str) -> None:
        for debate in debates:
            await self._database.write(partial(_erase, debate))
        await self._database.scrub()


def _erase(debate: str, connection: Connection) -> None:
    connection.execute(_ERASE, {"debate": debate})
    connection.execute(_ERASE_CASE, {"debate": debate})


def _add_entries(
    connection: Connection, number: int, bodies: Sequence[str], at: float, *, last: int
) -> None:
    rows = [
        {"debate": number, "seq": seq, "at": at, "event": body}
        for seq, body in enumerate(bodies, last - len(bodies) + 1)
    ]
    if rows:
        connection.execute(_ADD_ENTRIES, rows)

"""The debate log. Statements are built once, here, because every step of a debate runs them."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import groupby

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, or_, select, update
from sqlalchemy.exc import IntegrityError

from council_core.domain.debate.events import DebateOpened, Entry, Event
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import (
    DebateSummary,
    Due,
    Status,
    due_changes,
    rejoins_queue,
    summary_changes,
)
from council_core.domain.debate.values import Format
from council_core.domain.people import Surface
from council_core.ports.log import After, AlreadyOpen, Fence, Head, Superseded, ThreadBusy
from council_storage import prefix_index
from council_storage.columns import to_json
from council_storage.database import Database
from council_storage.due_times import PARKED, PARKED_AND_NOT_DUE, REVIEWS_DUE, change_due_times
from council_storage.summaries import (
    SUMMARIES,
    add_summary,
    change_summary,
    drop_summary,
    summary_from,
)
from council_storage.tables import (
    DELIBERATION,
    RUNNING,
    UNSETTLED,
    cases,
    debates,
    deliveries,
    due_times,
    entries,
)

_d = debates.c
_THIS = _d.id == bindparam("debate")
_OURS = _d.owner == bindparam("holder")
_HEAD = (_d.seq, _d.epoch, _d.shown, _d.owner)
_UPDATE = update(debates).where(_THIS)
"""It sets whichever columns it is given values for."""

_OPEN = insert(debates).returning(_d.number)
_ADD_ENTRIES = insert(entries)
_ADVANCE = _UPDATE.values(
    seq=_d.seq + bindparam("added"), epoch=_d.epoch + bindparam("interrupts")
).returning(_d.number, _d.status, _d.workspace, *_HEAD)
_ADVANCE_FENCED = _ADVANCE.where(_OURS, _d.epoch == bindparam("seen"))
_ADVANCE_AFTER = _ADVANCE.where(_d.seq == bindparam("seen"))
_LAST_TICKET = select(func.coalesce(func.max(_d.ticket), 0)).where(
    RUNNING, _d.workspace == bindparam("workspace")
)
_WORKSPACE = select(_d.workspace).where(_THIS)

_READ = (
    select(entries.c.seq, entries.c.at, entries.c.event)
    .select_from(debates)
    .outerjoin(entries, (entries.c.debate == _d.number) & (entries.c.seq > bindparam("after")))
    .where(_THIS)
    .order_by(entries.c.seq)
)
_SUMMARY = SUMMARIES.where(_THIS)
_HEADS = select(_d.id, *_HEAD).where(_d.id.in_(bindparam("debates", expanding=True)))

_EXPIRED = _d.leased_until <= bindparam("now")
_CLAIM = _UPDATE.where(RUNNING, or_(_d.owner.is_(None), _OURS, _EXPIRED))
_FREE_TO_RENEW = (
    select(_d.number)
    .where(RUNNING, _d.owner.in_(bindparam("holders", expanding=True)))
    .with_for_update(skip_locked=True, key_share=True)
)
_RENEW = update(debates).where(_d.number.in_(_FREE_TO_RENEW)).returning(_d.owner)
_RELEASE = _UPDATE.where(_OURS).values(owner=None, leased_until=0)
_RELEASE_ALL = update(debates).where(RUNNING).values(owner=None, leased_until=0)
_ABANDONED = (
    select(_d.id)
    .where(RUNNING, _EXPIRED, ~PARKED_AND_NOT_DUE)
    .order_by(_d.leased_until, _d.ticket, _d.number)
)
_ACTIVE = select(_d.id).where(_THIS, RUNNING, ~PARKED)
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
_PROGRESS = select(func.sum(_d.number), func.sum(_d.seq), func.sum(_d.shown)).where(RUNNING)

_MARK_SHOWN = _UPDATE.where(_d.shown < bindparam("upto")).values(shown=bindparam("upto"))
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
_ERASE = delete(debates).where(_THIS)
_ERASE_CASE = delete(cases).where(cases.c.debate == bindparam("debate"))


class SqlDebateLog:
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

        with _one_debate_a_thread():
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
                connection.execute(_UPDATE, moved)
            if requeued:
                connection.execute(_UPDATE, {"debate": debate, "ticket": ticket})
            change_due_times(connection, row.number, due_changes(events))
            _add_entries(connection, row.number, bodies, at, last=row.seq)
            change_summary(connection, row.number, changes)
            return Head(row.seq, row.epoch, row.shown, owner)

        with _one_debate_a_thread():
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

    def _next_ticket(self, connection: Connection, workspace: str) -> int:
        # Under the lock, tickets commit in order, so nobody finds a queue shorter than it is.
        self._database.lock(connection, f"queue:{workspace}")
        return int(connection.execute(_LAST_TICKET, {"workspace": workspace}).scalar_one()) + 1

    async def read(self, debate: str, after: int = 0) -> list[Entry] | None:
        rows = await self._database.lookup(_READ, debate=debate, after=min(after, 2**31 - 1))
        if not rows:
            return None
        return [Entry(seq=seq, at=at, event=json.loads(body)) for seq, at, body in rows if seq]

    async def summary(self, debate: str) -> DebateSummary | None:
        rows = await self._database.lookup(_SUMMARY, debate=debate)
        return summary_from(rows[0]) if rows else None

    async def heads(self, debates: Collection[str]) -> dict[str, Head]:
        rows = await self._database.rows(_HEADS, debates=list(debates)) if debates else []
        return {debate: Head(*head) for debate, *head in rows}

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

    async def progress(self) -> object:
        return await self._database.lookup(_PROGRESS)

    async def bind_thread(self, debate: str, thread: str) -> None:
        with _one_debate_a_thread():
            await self._database.change(_UPDATE, debate=debate, thread=thread)

    async def mark_shown(self, debate: str, seq: int) -> None:
        values = {"debate": debate, "upto": seq}
        await self._database.write_briefly(
            lambda connection: connection.execute(_MARK_SHOWN, values).close()
        )

    async def unsettled(self, surface: Surface, votes_before: float) -> list[str]:
        rows = await self._database.rows(_UNSETTLED, surface=surface.value, before=votes_before)
        return [row.id for row in sorted(rows)]

    async def lately_ended(self, surface: Surface, since: float, each: int) -> list[list[str]]:
        values = {"surface": surface.value, "since": since, "each": each}
        rows = await self._database.rows(_LATELY_ENDED, **values)
        return [[row.id for row in rank] for _, rank in groupby(rows, lambda row: row.place)]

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


def release_debates(connection: Connection) -> None:
    connection.execute(_RELEASE_ALL)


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


@contextmanager
def _one_debate_a_thread() -> Iterator[None]:
    try:
        yield
    except IntegrityError as error:
        # SQLite names the index's columns, and PostgreSQL the index.
        if "thread" in str(error.orig).partition("\n")[0]:
            raise ThreadBusy from None
        raise

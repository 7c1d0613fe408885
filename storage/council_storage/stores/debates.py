"""Finding a workspace's debates. Each query walks an index from the newest, and stops."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import product

from sqlalchemy import Connection, Executable, Table, bindparam, exists, func, select, union_all

from council_core import language
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.people import Place
from council_storage import prefix_index
from council_storage.database import AnyRow
from council_storage.due_times import PARKED
from council_storage.knowledge.terms import terms
from council_storage.stores.history import spellings, stemmed
from council_storage.stores.scoped import Scoped, bounded, within
from council_storage.summaries import SUMMARIES, summary_from
from council_storage.tables import (
    DELIBERATION,
    RUNNING,
    TO_REVIEW,
    debate_terms,
    debates,
    entries,
    history_terms,
    summaries,
)

MOST_WORDS = 32
"""A search is by its longest words, if it has more than these."""
_COUNTED = 50
"""How far a word's debates are counted, to find the rarest word of a search."""
_COMMON = 200
"""How many of a word's debates are weighed, to find the closest to a text."""

_d = debates.c
_MINE = SUMMARIES.where(within(debates))
_GET = _MINE.where(_d.id == bindparam("debate"))
_IN_THREAD = _MINE.where(_d.channel == bindparam("channel"), _d.thread == bindparam("thread"))
_RUNNING_IN_THREAD = _IN_THREAD.where(RUNNING)
_LATEST_IN_THREAD = _IN_THREAD.order_by(_d.number.desc()).limit(1)
_RUNNING = _MINE.where(RUNNING, DELIBERATION).order_by(_d.ticket.desc())
# Asked of `debates` itself, the workspace would have SQLite read all of that workspace's.
_owner = debates.alias()
_in_workspace = select(within(_owner)).where(_owner.c.number == summaries.c.debate)
_TO_REVIEW = SUMMARIES.where(TO_REVIEW, _in_workspace.scalar_subquery())
_BY_NUMBERS = SUMMARIES.where(_d.number.in_(bindparam("numbers", expanding=True))).order_by(
    _d.number.desc()
)
_queued = (
    select(_d.id, _d.number, _d.epoch)
    .where(within(debates), RUNNING, DELIBERATION, ~PARKED)
    .order_by(_d.ticket)
    .offset(bindparam("behind"))
    .subquery()
)
_QUEUED_FOR = (
    select(_queued.c.id)
    .join_from(_queued, summaries, summaries.c.debate == _queued.c.number)
    .where((summaries.c.starter == bindparam("person")) | (_queued.c.epoch > 0))
)


class SqlDebateSummaries(Scoped):
    async def get(self, debate: str, viewer: Place) -> DebateSummary | None:
        rows = await self._database.lookup(_GET, **self._with(debate=debate))
        return next(iter(self._visible(rows, viewer)), None)

    async def in_thread(self, channel: str, thread: str) -> DebateSummary | None:
        def work(connection: Connection) -> "AnyRow | None":
            values = self._with(channel=channel, thread=thread)
            running = connection.execute(_RUNNING_IN_THREAD, values).first()
            return running or connection.execute(_LATEST_IN_THREAD, values).first()

        row = await self._database.read(work)
        return summary_from(row) if row else None

    async def queued_for(self, person: str, *, behind: int) -> list[str]:
        rows = await self._database.rows(_QUEUED_FOR, **self._with(person=person, behind=behind))
        return [row.id for row in rows]

    async def copying(self, place: Place, message: str, but_replies_of: str | None) -> list[str]:
        holds = exists().where(entries.c.debate == _d.number, entries.c.event.contains(message))
        in_thread = (_d.thread == (place.thread or "")) & (_d.id != (but_replies_of or ""))
        query = select(_d.id).where(
            _d.workspace == self._workspace,
            _d.channel == place.channel,
            holds.where(entries.c.seq == 1) | (in_thread & holds),
        )
        return await self._database.read_snapshot(
            lambda connection: list(connection.scalars(query))
        )

    async def in_channel(
        self, viewer: Place, status: Status | None = None, limit: int = 25
    ) -> list[DebateSummary]:
        limit = bounded(limit)

        def work(connection: Connection) -> list[AnyRow]:
            numbers: list[int] = []
            for audience in map(prefix_index.audience, {None, *viewer.readable}):
                values = self._with(channel=viewer.channel, audience=audience, limit=limit)
                numbers += connection.scalars(_in_channel(status), values)
            return _page(connection, numbers, 0, limit)

        return self._visible(await self._database.read(work), viewer)

    async def search(
        self,
        viewer: Place,
        words: str = "",
        *,
        offset: int = 0,
        limit: int = 10,
        whole: bool = False,
    ) -> list[DebateSummary]:
        offset, limit = bounded(offset), bounded(limit)
        typed = prefix_index.words_in(words)
        if words.strip() and not typed:
            return []
        lookups = [(debate_terms, typed or {""})]
        lookups += [(history_terms, each) for each in spellings(words) if whole and each]

        def work(lookups: list[tuple[Table, set[str]]], connection: Connection) -> set[int]:
            numbers: set[int] = set()
            audiences = map(prefix_index.audience, viewer.readable)
            for (index, starts), audience in product(lookups, audiences):
                longest = sorted(starts, key=lambda word: (-len(word), word))[:MOST_WORDS]
                wanted = [prefix_index.term(self._workspace, audience, each) for each in longest]
                numbers.update(_newest_with(connection, index, wanted, bounded(offset + limit)))
            return numbers

        def page(connection: Connection) -> list[AnyRow]:
            numbers = work(lookups, connection)
            if stems and not numbers:
                numbers = work([(history_terms, stems)], connection)
            return _page(connection, numbers, offset, limit)

        stems = stemmed(words, language.current()) if whole else set()
        return self._visible(await self._database.read(page), viewer)

    async def to_review(self, viewer: Place) -> list[DebateSummary]:
        return sorted(self._visible(await self._rows(_TO_REVIEW), viewer), key=_review_time)

    async def involving(self, person: str) -> list[DebateSummary]:
        rows = [*await self._rows(_RUNNING), *await self._rows(_TO_REVIEW)]
        found = {row.id: summary_from(row) for row in rows}.values()
        return [each for each in sorted(found, key=_review_time) if each.answers_to(person)]

    async def closest(self, viewer: Place, text: str) -> DebateSummary | None:
        scores: dict[str, float] = defaultdict(float)
        found = []
        telling = [word for word in sorted(prefix_index.words_in(text)) if terms(word)]
        for word in sorted(telling, key=len, reverse=True)[:MOST_WORDS]:
            holding = await self.search(viewer, word, limit=_COMMON)
            for summary in holding:
                if summary.place.private_to not in viewer.memories:
                    continue
                # A short word is only the start of many others.
                if summary.verdict and (len(word) > 3 or word in _words_asked(summary)):
                    scores[summary.id] += len(word) / len(holding)
                    found.append(summary)
        return max(found, key=lambda each: (scores[each.id], each.opened_at), default=None)

    def _visible(self, rows: Iterable[AnyRow], viewer: Place) -> list[DebateSummary]:
        return [
            summary
            for summary in map(summary_from, rows)
            if summary.place.workspace == self._workspace and viewer.can_see(summary.place)
        ]


def _review_time(summary: DebateSummary) -> float:
    return summary.reminder.at if summary.reminder else 0


def _words_asked(summary: DebateSummary) -> set[str]:
    return prefix_index.words_in(summary.question)


def _page(connection: Connection, numbers: Iterable[int], offset: int, limit: int) -> list[AnyRow]:
    page = sorted(numbers, reverse=True)[offset : offset + limit]
    return list(connection.execute(_BY_NUMBERS, {"numbers": page})) if page else []


@cache
def _in_channel(status: Status | None) -> Executable:
    """The newest of each status, as one index keeps each of them in order."""
    newest = (
        select(_d.number)
        .where(
            within(debates),
            _d.channel == bindparam("channel"),
            _d.audience == bindparam("audience"),
            _d.status == wanted.value,
            DELIBERATION,
        )
        .order_by(_d.number.desc())
        .limit(bindparam("limit"))
        for wanted in ([status] if status else Status)
    )
    return union_all(*(select(part.subquery()) for part in newest))


def _newest_with(
    connection: Connection, index: Table, terms: list[int], limit: int
) -> Iterable[int]:
    """Returns the newest debates that have all these terms, walking the rarest term's."""
    if len(terms) > 1:
        common = _how_common(index)
        terms = sorted(terms, key=lambda t: tuple(connection.execute(common, {"term": t}).one()))
    values = {f"term{n}": term for n, term in enumerate(terms)} | {"limit": limit}
    return connection.scalars(_holding(index, len(terms)), values)


@cache
def _how_common(index: Table) -> Executable:
    """Counts a term's newest debates. Of two equal counts, the rarer reaches further back."""
    holding = select(index.c.debate).where(index.c.term == bindparam("term"))
    newest = holding.order_by(index.c.debate.desc()).limit(_COUNTED).subquery()
    return select(func.count(), func.coalesce(func.min(newest.c.debate), 0))


@cache
def _holding(index: Table, count: int) -> Executable:
    """The debates with the first term that have all the others too.

    Each is looked up as a value: PostgreSQL would make EXISTS a join, and walk a common term too.
    """
    first, others = index.c, [index.alias().c for _ in range(1, count)]
    needed = [
        select(other.term).where(other.term == bindparam(f"term{n}"), other.debate == first.debate)
        for n, other in enumerate(others, 1)
    ]
    if index is history_terms:  # Stale terms may be of words that were just withdrawn.
        needed.append(select(summaries.c.indexed).where(summaries.c.debate == first.debate))
    query = select(first.debate).where(
        first.term == bindparam("term0"), *(each.scalar_subquery().is_not(None) for each in needed)
    )
    return query.order_by(first.debate.desc()).limit(bindparam("limit"))

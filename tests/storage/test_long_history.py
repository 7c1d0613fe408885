"""History, and what a server does each second, cost the same however many debates are stored."""

from sqlalchemy import insert, select, text

from council_core.domain.debate import events as ev
from council_core.domain.follow_up import Reminder
from council_core.domain.people import Surface
from council_storage import prefix_index, tables
from tests.storage.making import ADA, STOPPED, begin, place
from tests.storage.work import work_of


async def store_copies(storage, numbers, words, indexed):
    """Stores copies of the first debate, which are found by these words."""

    def work(connection):
        debate, summary = (
            connection.execute(select(table).order_by(*table.primary_key)).first()._asdict()
            for table in (tables.debates, tables.summaries)
        )
        terms = [prefix_index.term("w", "", word) for word in words.split()]
        found_by = [{"term": term, "debate": n} for n in numbers for term in terms]
        for table, rows in {
            tables.debates: [debate | {"number": n, "id": str(n)} for n in numbers],
            tables.summaries: [summary | {"debate": n, "indexed": indexed} for n in numbers],
            tables.debate_terms: found_by,
            tables.history_terms: found_by,
        }.items():
            connection.execute(insert(table), rows)

    await storage.database.write(work)
    if storage.database.dialect == "postgresql":  # As its autovacuum would.
        await storage.database.read(lambda connection: connection.execute(text("VACUUM ANALYZE")))


async def test_a_search_does_no_more_work_among_four_times_the_debates(storage):
    await begin(storage, "first", "Why?", STOPPED)
    await store_copies(storage, range(2, 300), "team rewrite 7", indexed=1)
    debates = storage.workspace("w").debates

    async def search():
        assert await storage.history.stale("w", 9) == ["first"]
        assert await storage.history.stale(None, 9) == ["first"]
        found = await debates.search(place(), "team 7 rewrite", limit=2, whole=True)
        assert [each.id for each in found] == ["299", "298"]

    await store_copies(storage, range(300, 1000), "team rewrite", indexed=1)
    among_few = await work_of(storage, search())
    await store_copies(storage, range(1000, 4000), "team rewrite", indexed=1)

    assert 0 < await work_of(storage, search()) <= 1.2 * among_few


async def test_what_is_running_or_due_is_found_without_reading_what_has_ended(storage):
    await begin(storage, "first", "Why?", STOPPED)
    await begin(storage, "running", "Why?", ev.ReminderSet(reminder=Reminder(at=5, zone="UTC")))
    debates, log = storage.workspace("w").debates, storage.log
    await store_copies(storage, range(3, 2000), "team", indexed=1)

    for name, call in {
        "to_review": lambda: debates.to_review(place()),
        "involving": lambda: debates.involving(ADA.id),
        "progress": log.progress,
        "abandoned": lambda: log.abandoned(99),
        "renew": lambda: log.renew(["driver"], until=99),
        "first_in_line": lambda: log.first_in_line(1, 0),
        "reviews_due": lambda: log.reviews_due(99),
        "unsettled": lambda: log.unsettled(Surface.SLACK, 99),
    }.items():
        assert await work_of(storage, call()) < 500, name
    assert await storage.workspace("other").debates.involving(ADA.id) == []


async def test_a_search_does_not_read_through_all_that_wait_to_be_indexed(storage):
    await begin(storage, "first", "Why?", STOPPED)

    await store_copies(storage, range(2, 500), "team", indexed=None)
    among_few = await work_of(storage, storage.history.stale("w", 9))
    await store_copies(storage, range(500, 2000), "team", indexed=None)

    assert 0 < await work_of(storage, storage.history.stale("w", 9)) <= 1.2 * among_few

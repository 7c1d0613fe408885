from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.domain.debate.summary import Status
from council_core.domain.follow_up import Reminder
from tests.storage.making import ADA, REOPENED, STOPPED, add, begin, briefed, evidence, place


def ids(summaries):
    return "".join(summary.id for summary in summaries)


async def test_search_wants_the_start_of_every_word_in_the_question_or_verdict(storage):
    await begin(storage, "a", "Should we split the monolith?", briefed("Keep it whole"))
    await begin(storage, "b", "Split 100% of Ada's user_table in the Straße 🚀?")
    await begin(storage, "c", "我们应该拆分数据库吗")
    debates = storage.workspace("w").debates

    for words, found in {
        "": "cba",
        "SPLIT": "ba",
        "mono spl": "a",
        "whole monolith": "a",
        "lith": "",
        "split nothing": "",
        '100% "ada\'s" user_table': "b",
        "strasse": "b",
        "🚀": "b",
        "数据库": "c",
        "%": "",
        "_": "",
        "' OR 1=1 --": "",
        " ".join(map(str, range(5000))): "",
    }.items():
        assert ids(await debates.search(place(), words)) == found, words[:40]
    assert ids(await debates.search(place(), offset=1, limit=1)) == "b"
    assert await debates.search(place(), offset=10**30) == []


async def test_a_revised_verdict_replaces_the_old_one_in_search(storage):
    await begin(storage, "a", "Ship on Friday?", briefed("Ship today"))
    await add(storage, "a", REOPENED)
    await add(storage, "a", briefed("Tomorrow"))
    debates = storage.workspace("w").debates

    assert ids(await debates.search(place(), "ship to tomorrow")) == "a"
    assert ids(await debates.search(place(), "today")) == ""


async def test_a_private_debate_is_found_only_where_it_was_held(storage):
    for debate, private_to in [("a", None), ("b", "ours"), ("c", "theirs"), ("d", None)]:
        await begin(storage, debate, private_to=private_to)
    debates = storage.workspace("w").debates

    for viewer, visible in [(place(), "da"), (place(private_to="ours"), "dba")]:
        assert ids(await debates.search(viewer)) == visible
        assert ids(await debates.search(viewer, "ship fri", offset=1)) == visible[1:]
        assert ids(await debates.in_channel(viewer)) == visible
        assert "".join([id for id in "dcba" if await debates.get(id, viewer)]) == visible


async def test_a_channel_lists_its_newest_by_status(storage):
    await begin(storage, "a")
    await begin(storage, "b", "Why?", STOPPED)
    await begin(storage, "c")
    await begin(storage, "x", channel="other")
    debates = storage.workspace("w").debates

    assert ids(await debates.in_channel(place(), limit=2)) == "cb"
    assert ids(await debates.in_channel(place(), Status.RUNNING)) == "ca"


async def test_a_thread_gives_its_running_debate_else_its_latest(storage):
    debates = storage.workspace("w").debates
    for debate in "ab":
        await begin(storage, debate, "Why?", STOPPED, thread="t")
    assert (await debates.in_thread("c", "t")).id == "b"

    await add(storage, "a", REOPENED)
    assert (await debates.in_thread("c", "t")).id == "a"
    assert await debates.in_thread("c", "other") is None


async def test_history_holds_only_the_words_of_the_log_as_it_stands(storage):
    await begin(storage, "a", "Ship?", evidence("Our résumé parser broke."))
    debates, index = storage.workspace("w").debates, storage.history

    async def indexed(debate=None):
        debate = debate or fold("a", await storage.log.read("a"))
        await index.index(debate, [piece.text for piece in debate.evidence.values()])
        return debate

    before = await indexed()
    assert ids(await debates.search(place(), "resume", whole=True)) == "a"
    assert await index.stale("w", 9) == []

    await add(storage, "a", ev.EvidenceCorrected(number=1, text="Our importer broke."))
    await indexed(before)  # An indexer that was overtaken.
    assert await debates.search(place(), "resume", whole=True) == []
    assert (await index.stale("w", 9), await index.stale(None, 9)) == (["a"], [])

    after = await indexed()
    assert ids(await debates.search(place(), "importer", whole=True)) == "a"
    narrowed = ev.Entry(seq=after.seq + 1, at=3, event=ev.AudienceNarrowed(private_to="c"))
    await storage.log.revise(fold("a", [*after.entries, narrowed]), [])
    await indexed()
    assert await debates.search(place(channel="other"), "importer", whole=True) == []
    assert ids(await debates.search(place(private_to="c"), "importer", whole=True)) == "a"


async def test_a_review_is_due_until_it_is_asked_and_listed_until_it_is_answered(storage):
    await begin(storage, "a", "Ship?", briefed("Ship"))
    await add(storage, "a", ev.ReminderSet(reminder=Reminder(at=50, zone="UTC")))
    debates, log = storage.workspace("w").debates, storage.log
    assert (await log.reviews_due(49), await log.reviews_due(50)) == ([], ["a"])

    await add(storage, "a", ev.OutcomeAsked())
    assert (await log.reviews_due(99), ids(await debates.to_review(place()))) == ([], "a")
    assert (ids(await debates.involving(ADA.id)), await debates.involving("ben")) == ("a", [])

    await add(storage, "a", ev.OutcomeRecorded(result=None, by=ADA))
    assert await debates.to_review(place()) == []

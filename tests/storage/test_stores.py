import asyncio
import math

import pytest

from council_core.domain.councils.roles import Role
from council_core.domain.councils.track_record import Case
from council_core.domain.debate import events as ev
from council_core.ports.stores import Delivery, Progress
from tests.storage.making import begin, council, evidence, opened, place

AWKWARD = [
    "nul\0inside",
    "lone \ud800 and split \ud83d\ude00 surrogates",
    "our own escape \ufdd0\U000f0000 \ufdd0",
    'emoji 🧠, Straße, 100% _of_ it\'s "quoted" \\u0000 / :name %(x)s ?',
]


def role(key="sceptic", brief="You doubt."):
    return Role(key=key, title="Sceptic", focus="doubt", brief=brief)


def ids(records):
    return [record.id for record in records]


async def test_councils_are_found_by_id_name_and_part_of_a_name(storage):
    councils = storage.workspace("w").councils
    for id, name in [("1", "Straße"), ("2", "100% sure"), ("3", "STRASSE"), ("4", "a_b/c")]:
        await councils.create(council(id, name))

    assert await councils.get("1") == council("1", "Straße")
    assert ids(await councils.named("strasse")) == ["1", "3"]
    assert ids(await councils.matching("ASS", 5)) == ["3", "1"]
    assert ids(await councils.matching("", 2)) == ["4", "3"]
    for text, found in [("%", ["2"]), ("_", ["4"]), ("/", ["4"]), ("x" * 60_000, [])]:
        assert ids(await councils.matching(text, 5)) == found
    assert ids(await councils.page(1, 2)) == ["2", "3"]
    assert await councils.page(10**30, 2) == await councils.page(0, -1) == []
    assert await councils.count() == 4


async def test_edits_at_once_are_all_kept_and_a_failed_one_changes_nothing(storage):
    councils = storage.workspace("w").councils
    await councils.create(council(name=""))

    def lengthen(old):
        return old.model_copy(update={"name": old.name + "X"})

    await asyncio.gather(*(councils.change("c1", lengthen) for _ in range(20)))
    with pytest.raises(ZeroDivisionError):
        await councils.change("c1", lambda old: 1 / 0)

    assert await councils.named("x" * 20) == [council(name="X" * 20)]
    assert await councils.change("missing", lengthen) is None


async def test_a_deleted_council_is_no_channels_current_one(storage):
    councils = storage.workspace("w").councils
    for id in "12":
        await councils.create(council(id))
        await councils.make_current("c", id)
    await councils.make_current("c", "missing")
    assert await councils.current("c") == council("2")

    await councils.delete("2")
    await councils.create(council("3"))
    assert await councils.current("c") is None


async def test_a_role_is_replaced_by_its_key(storage):
    roles = storage.workspace("w").roles
    await roles.save(role(), "ada")
    await roles.save(role(brief="You doubt more."), "bob")
    assert await roles.all() == [role(brief="You doubt more.")]
    assert await roles.author_of("sceptic") == "bob"


async def test_a_debate_has_one_case(storage):
    cases = storage.workspace("w").cases
    for debate, truth in [("a", "1"), ("b", "2"), ("c", "3"), ("c", "4")]:
        await cases.save(debate, Case(votes=(), truth=truth))
    assert [case.truth for case in await cases.latest(2)] == ["4", "2"]


async def test_racing_writers_agree_on_one_value(storage):
    values = storage.installation
    standing = await asyncio.gather(*(values.put_if_absent("key", str(n)) for n in range(10)))
    assert set(standing) == {await values.get("key")}

    await values.put("key", "new")
    assert await values.get("key") == "new"
    await values.delete("key")
    assert await values.get("key") is None


async def test_a_value_is_listed_for_each_workspace_that_has_it(storage):
    await storage.installation.put("policy", "ours")
    await storage.workspace("a").values.put("policy", "1")
    await storage.workspace("").values.put("policy", "2")
    await storage.workspace("c").values.put("other", "3")
    assert await storage.workspaces_with("policy") == {"a": "1", "": "2"}


async def test_one_workspace_can_neither_see_nor_change_anothers(storage):
    ours, theirs = storage.workspace("w"), storage.workspace("other")
    await begin(storage, thread="t")
    await ours.councils.create(council())
    await ours.councils.make_current("c", "c1")
    await ours.roles.save(role(), "ada")
    await ours.cases.save("d", Case(votes=(), truth=None))
    await ours.values.put("policy", "ours")

    async def seen_by(workspace):
        return [
            bool(await finding)
            for finding in (
                workspace.councils.get("c1"),
                workspace.councils.named("Board"),
                workspace.councils.matching("", 5),
                workspace.councils.page(0, 5),
                workspace.councils.count(),
                workspace.councils.current("c"),
                workspace.councils.change("c1", lambda old: old),
                workspace.debates.get("d", place()),
                workspace.debates.in_thread("c", "t"),
                workspace.debates.in_channel(place()),
                workspace.debates.search(place(), "ship"),
                workspace.roles.all(),
                workspace.roles.author_of("sceptic"),
                workspace.cases.latest(5),
                workspace.values.get("policy"),
            )
        ]

    await theirs.councils.make_current("c", "c1")
    assert not any(await seen_by(theirs))

    await theirs.councils.delete("c1")
    await theirs.values.delete("policy")
    assert all(await seen_by(ours))


async def test_deliveries_are_replaced_by_key_and_need_their_debate(storage):
    card = Delivery(key="card", progress=Progress.SENDING)
    turn = Delivery(key="turn", progress=Progress.SENT, message="1", digest="x", via="hook")
    gone = Delivery(key="card", progress=Progress.GONE)
    await begin(storage)
    for batch in [[card, turn], [card, gone], []]:
        await storage.deliveries.save("d", batch)
        await storage.deliveries.save("erased", batch)

    assert await storage.deliveries.all("d") == [gone, turn]
    assert await storage.deliveries.all("erased") == []


async def test_an_event_is_new_once_a_day(storage):
    first_sight = storage.deliveries.first_sight
    assert sum(await asyncio.gather(*(first_sight("e", 0) for _ in range(8)))) == 1
    assert not await first_sight("e", 86_000)
    assert await first_sight("e", 87_000)


async def test_any_text_comes_back_as_it_went_in(storage):
    for text in AWKWARD:
        where = {"workspace": text, "channel": text, "thread": text, "private_to": text}
        workspace = storage.workspace(text)
        await begin(storage, text, text, evidence(text), **where)
        await workspace.councils.create(council(text, text, text))
        await workspace.values.put(text, text)

        events = [entry.event for entry in await storage.log.read(text)]
        assert events == [opened(text, **where), evidence(text)]
        (found,) = await workspace.debates.search(place(**where), text)
        assert (found.id, found.question, found.place) == (text, text, place(**where))
        assert await workspace.councils.named(text) == [council(text, text, text)]
        assert ids(await workspace.councils.matching(text[2:], 5)) == [text]
        assert await storage.workspaces_with(text) == {text: text}


async def test_a_number_that_json_lacks_does_not_spoil_its_record(storage):
    endless = ev.VoteDecided(outcome="tied", margin=math.inf)
    await begin(storage, "d", "Ship it", endless)
    assert (await storage.log.read("d"))[-1].event == endless

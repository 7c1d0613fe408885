"""The decision log: finding past decisions, and taking them away."""

import csv
import io
import json
import re

from council_core.services import decisions
from council_core.services.knowledge.embeddings import TimedEmbedder
from council_storage.stores.history import stemmed
from tests.room import caller
from tests.scripts import ASKED, VAGUE, WAIT, ask_first, hold_views
from tests.standins.embedder import TopicEmbedder

HR = caller(channel="hr", private_to="hr")


async def found(room, search, by=None):
    return re.findall(r"`(\w{10})`", (await room.run("history", by, search=search)).text)


async def test_history_finds_the_brief_the_evidence_and_the_council(room, model):
    hold_views(model)
    model.on("brief", always=True).answer(risks=["The café loses its follow-up email"])
    await room.seat()
    await room.run("edit", name="Comité Técnico")
    debate = (await room.decide("Should we ship to Zürich?", rounds=0)).id
    assert await found(room, "resume") == []
    await room.run("evidence", text="The résumé names a cofounder.")
    await room.ended(debate)

    hits = ["zurich", "CAFE", "caf", "comite tecnico", "resume", "résumé zürich café"]
    hits += ["follow up", "followup", "follow-up", "e-mail", "co‑founder"]
    for search in hits:
        assert await found(room, search) == [debate], search
    for search in ("cafeteria", "cafe geneva", "option", "?!"):
        assert await found(room, search) == [], search


async def test_history_finds_other_forms_and_other_scripts(open_room):
    room = await open_room(templates=True)
    asked = "Renew the policy? ¿Renovamos el contrato? 要迁移数据库吗？ 계약을 연장할까요?"
    debate = (await room.decide(asked, rounds=0)).id
    for search in ("policies", "renewing", "contratos", "数据库", "계약", "계약은"):
        assert await found(room, search) == [debate], search
    for search in ("politics", "服务器", "계획은"):
        assert await found(room, search) == [], search


def test_history_stems_in_the_language_that_is_being_written():
    assert stemmed("Renovaciones contratamos", "es") == {"renov", "contrat"}
    assert stemmed("Verträgen", "de") == {"vertrag"}


async def test_history_loses_withdrawn_words_and_keeps_private_ones_to_their_channel(open_room):
    room = await open_room(templates=True)
    debate = (await room.decide("Should we ship?", HR, rounds=0)).id
    await room.run("evidence", HR, text="The password is xylophone99.")
    await room.ended(debate)
    assert await found(room, "xylophone99", HR) == [debate]
    assert await found(room, "xylophone99") == []

    await room.run("withdraw", HR, number=1, debate=debate)
    await room.engine.eraser.erase_owed()

    assert await found(room, "xylophone99", HR) == []
    assert await found(room, "ship", HR) == [debate]


async def test_a_search_indexes_only_a_few_debates_and_says_when_more_are_left(
    open_room, monkeypatch
):
    monkeypatch.setattr(decisions, "INDEXED_BY_A_SEARCH", 1)
    room = await open_room(templates=True)
    old, middle, new = [(await room.decide("Ship to Zürich?", rounds=0)).id for _ in range(3)]

    first = await room.run("history", search="zurich")
    second = await room.run("history", search="zurich", format="csv")
    third = await room.run("history", search="zurich")

    assert ["not indexed yet" in view.text for view in (first, second, third)] == [
        True,
        True,
        False,
    ]
    assert re.findall(r"`(\w{10})`", first.text) == [new]
    assert re.findall(r"`(\w{10})`", third.text) == [new, middle, old]


async def test_a_vote_is_neither_found_nor_left_waiting_to_be_indexed(open_room):
    room = await open_room(templates=True)
    await room.seat()
    await room.run("vote", proposal="Sign on Monday")

    assert await found(room, "monday") == []
    assert await room.engine.storage.history.stale(None, 1) == []


async def test_history_offers_what_is_close_in_meaning_to_those_who_may_see_it(room):
    knowledge = room.engine.knowledge
    knowledge._embedder = knowledge.decisions._embedder = TimedEmbedder(TopicEmbedder(), None)
    await room.seat({"Alice": "analyst"})
    lease = await room.decide("Should we lease a car?", rounds=0)
    await room.decide("Should we raise pay?", rounds=0)
    await room.decide("Should the boss get a car?", HR, rounds=0, council="Board")
    await knowledge.embed_missing()

    view = await room.run("history", search="automobile")

    [close] = view.fields
    assert (close.title, re.findall(r"`(\w{10})`", close.text)) == ("Close in meaning", [lease.id])


async def test_a_review_that_is_due_is_listed_first(open_room):
    room = await open_room(templates=True)
    old, new = [(await room.decide(f"Should we {what}?", rounds=0)).id for what in ("go", "stay")]
    await room.run("review", debate=old, when="in 2 days")
    assert await found(room, "") == [new, old]

    room.app.clock.skip(3 * 86_400)

    assert await found(room, "") == [old, new]


async def test_the_csv_holds_each_decision_and_no_formula(room, model):
    hold_views(model)
    await room.seat()
    question = '=HYPERLINK("x"), or "é"\nShould we ship?'
    debate = (await room.decide(question, caller("@Ann"), rounds=0)).id
    await room.run("decide", caller("@Ann"), debate=debate, option=WAIT, owner="＋1 Ben")

    file = (await room.run("history", format="csv")).file

    [row] = csv.DictReader(io.StringIO(file.content.encode().decode("utf-8-sig"), newline=""))
    assert (row["id"], row["chosen"]) == (debate, WAIT)
    assert (row["question"], row["asked_by"], row["owner"]) == (f"'{question}", "'@Ann", "'＋1 Ben")


async def test_both_exports_hold_the_whole_record_but_no_private_vote(open_room, model):
    room = await open_room(COUNCIL_PACE=0.1)
    hold_views(model)
    ask_first(model)
    debate = await room.deliberate(VAGUE, caller(paced=True), rounds=0)
    await room.until(debate, lambda now: now.parked_until)
    await room.run("continue", debate=debate)
    ended = await room.ended(debate)
    option, member = ended.options[0].label, ended.seats[0]
    await room.run("ask", member=member.name, question="Why not *now*?", debate=debate)
    vote = await room.run("vote", proposal="Sign on Monday", debate=debate)
    await room.run("cast", proposal=vote.debate, choice="reject")
    await room.run("vote", HR, proposal="Tell nobody", debate=debate)
    await room.run("decide", debate=debate, option=option, when="in 6 weeks", owner="Ben")
    await room.run("outcome", debate=debate, result="none")

    markdown = (await room.run("export", debate=debate)).file.content
    text = (await room.run("export", debate=debate, format="json")).file.content

    record = json.loads(text)
    assert (record["decision"]["chosen"], record["outcome"]) == (option, "None of them")
    assert record["moderatorQuestions"] == ASKED
    [asked], [voted] = record["questions"], record["votes"]
    assert (asked["agentId"], asked["question"]) == (member.id, "Why not *now*?")
    assert (voted["proposal"], voted["peoplesVotes"]) == ("Sign on Monday", {"reject": 1})
    for held in (
        f"We decided: **{option}**",
        "What proved right: **None of them**",
        ASKED[1],
        rf"**Ann** asked **{member.name}**: Why not \*now\*?",
        asked["answer"],
        "Sign on Monday",
    ):
        assert markdown.count(held) == 1, held
    assert "Tell nobody" not in markdown + text

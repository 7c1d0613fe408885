import asyncio
import json
import shutil
import sqlite3
from contextlib import aclosing, closing
from dataclasses import replace

import pytest

from council_core.commands import COMMANDS
from council_core.conversation.summons import Posted, Summons
from council_core.conversation.uploads import Upload
from council_core.domain.checks import Check
from council_core.domain.debate import events as ev
from council_core.domain.debate import user_actions
from council_core.presentation.wire.stream import follow
from tests.marked import erased, marked, marks_in, parrot, read_everything, stored
from tests.refusals import refused
from tests.release.make_fixture import STORED
from tests.room import FastClock, caller

SECRET = marked(1)


@pytest.fixture
async def room(open_room, model):
    model.writer = parrot
    room = await open_room(COUNCIL_RATE_LIMIT=0)
    await room.seat({"Alice": "analyst"})
    return room


async def test_a_call_that_was_under_way_brings_no_erased_word_back(room, model, monkeypatch):
    debate = (await room.decide(rounds=0)).id
    writing = model.on("brief").hold()
    await room.run("evidence", text=f"The password is {SECRET}.")
    await writing.reached()
    monkeypatch.setattr(user_actions, "MAX_RESTARTS", 0)

    async with aclosing(follow(room.app.debates, debate)) as events:
        await anext(events)
        await room.run("withdraw", number=1)
        await erased(room)
        writing.release()
        live = [event async for event in events]
    await erased(room)

    assert marks_in(writing.calls[0].answer) == {SECRET}
    assert not writing.calls[0].cancelled
    assert marks_in(*live[[each.type for each in live].index("words:erased") :]) == set()
    assert await stored(room) == set()


async def test_a_file_that_is_withdrawn_before_it_is_read_leaves_nothing(room):
    debate = (await room.decide(rounds=0)).id
    upload = Upload.of(f"{marked(2)}.csv", f"store,kiwis\n{SECRET},40\n".encode())
    await room.app.intake.add(debate, caller().person, "", [upload], reopen=False)
    await room.app.intake.until_stored(debate)

    await room.run("withdraw", number=1)
    await erased(room)

    assert await stored(room) == set()


async def test_of_two_files_with_one_name_only_the_removed_one_goes(room):
    debate, intake = (await room.decide(rounds=0)).id, room.app.intake
    first, second = (Upload.of("notes.txt", marked(n).encode()) for n in (1, 2))
    await intake.add(debate, caller().person, "Both.", [first, second], reopen=False)
    await intake.drain()

    await intake.correct(debate, 1, "Both.", [second])
    await erased(room)

    assert await stored(room) == {marked(2)}


@pytest.mark.parametrize("found_again", [False, True])
async def test_quotes_of_a_withdrawn_checks_result_go_unless_it_is_found_again(room, found_again):
    debate = (await room.decide(rounds=0)).id
    await room.app.intake.add(debate, caller().person, "Tom earns 7013 a month.", reopen=False)
    check = Check(kind="compute", request="7013 * 12", number=1, value="84156", rests_on=(1,))
    again = check.model_copy(update={"request": "84000 + 156", "number": 2, "rests_on": ()})
    quote = ev.MemberQuestioned(
        member="alice", asker=caller().person, question="So?", answer="It is 84156, or $84,156."
    )
    events = [*(ev.CheckDone(check=each) for each in [check, again][: 1 + found_again]), quote]
    await room.app.debates.amend(debate, lambda _: events)

    await room.run("withdraw", number=1)
    await erased(room)

    log = str([entry.event for entry in await room.app.debates.entries(debate)])
    assert ("It is 84156, or $84,156." if found_again else "It is […], or $[…].") in log
    assert ("value='84156'" in log) == found_again


async def test_a_burst_of_deletions_costs_one_rewrite(open_room, model):
    room = await open_room(clock=FastClock(0.01))
    await room.seat({"Alice": "analyst"})
    debate = (await room.decide(rounds=0)).id
    for number in range(1, 21):
        await room.app.intake.add(debate, caller().person, marked(number), reopen=False)
        await room.run("withdraw", number=number)
    await erased(room)

    kinds = [type(entry.event) for entry in await room.app.debates.entries(debate)]
    assert kinds.count(ev.WordsErased) == 1
    assert await stored(room) == set()


async def test_forgetting_a_debate_takes_the_quick_answer_that_cites_it(room, model):
    debate = await room.decide(f"Should we ship the kiwis to {SECRET}?", rounds=0)
    model.on("quick").answer(asks="an earlier decision", decision="D1")
    quick = await room.run("quick", question="What did we decide on shipping the kiwis?")
    assert (await room.app.debates.load(quick.debate)).quick_answer.decision

    await room.run("forget", debate=debate.id)

    assert await room.app.threads.summary(quick.debate) is None
    assert await stored(room) == set()


@pytest.mark.parametrize("debated", [False, True])
async def test_a_forgotten_quick_answer_leaves_no_words_in_a_debate_in_its_thread(room, debated):
    quick = await room.run("quick", question=f"Should we ship the kiwis to {SECRET}?")

    async def read():
        return [Posted(quick_answer=quick.debate)]

    in_its_thread = replace(room.context(), summons=Summons(read))
    opened = await COMMANDS["deliberate"].run(in_its_thread, {"question": "Why?", "rounds": 0})
    assert marks_in((await room.ended(opened.debate)).brief) == {SECRET}
    doomed = quick.debate
    if debated:  # Forgetting the debate on it erases it too.
        doomed = (await room.ended((await room.run("debate_this", answer=doomed)).debate)).id

    await room.run("forget", debate=doomed)
    await erased(room)

    assert await stored(room) == set()


@pytest.mark.parametrize("weighed", [False, True])
async def test_an_answer_that_was_under_way_quotes_no_withdrawn_file(room, model, weighed):
    debate, ctx = (await room.decide(rounds=0)).id, room.context()
    upload = Upload.of("keys.txt", f"The password is {SECRET}.".encode())
    await room.app.intake.add(debate, caller().person, "See this.", [upload], reopen=False)
    await room.app.intake.drain()
    if weighed:
        await room.run("reopen")
        await room.ended(debate)
    writing = model.on("reply").hold()
    await ctx.participant.ask_council(
        await ctx.find.summary(debate), "Which password?", request=False, member=None, origin="1"
    )
    await writing.reached()

    await room.run("withdraw", number=1)
    await room.engine.eraser.erase_owed()
    writing.release()
    await room.app.answers.drain()
    await erased(room)

    assert marks_in(writing.calls[0].answer) == {SECRET}
    assert await stored(room) == set()


async def test_a_quote_is_found_though_the_debate_that_passed_it_on_is_forgotten(room):
    await room.run("learn", text=f"We ship on Friday to {SECRET}.")
    middle = await room.decide(rounds=0)
    last = await room.decide("Which colour is best for a bicycle?", rounds=0)
    [note] = await room.context().documents.matching()
    assert marks_in(last.brief)
    assert note.id not in str(last.entries)

    await room.run("forget", debate=middle.id)
    await room.run("forget", document=note.id)

    assert await stored(room) == set()


async def test_a_stream_that_was_open_ends_when_the_channel_turns_private(room):
    debate = await room.decide(rounds=0)

    with refused("DEBATE_NOT_FOUND"):
        async for event in follow(room.app.debates, debate.id, linger=True):
            assert not marks_in(event)
            if event.seq == 1:
                await room.run("evidence", caller(private_to="general"), text=SECRET)


async def test_two_clicks_keep_one_council(room):
    debate = await room.decide(council="auto", rounds=0)

    await asyncio.gather(*(room.run("keep", debate=debate.id) for _ in range(2)))

    assert await room.context().stores.councils.count() == 2


async def test_what_0_1_0_kept_of_a_deleted_reply_is_erased_at_the_upgrade(open_room, tmp_path):
    folder = shutil.copytree(STORED / "0.1.0", tmp_path / "old")
    with closing(sqlite3.connect(file := folder / "council.db")) as old, old:
        # Its evidence is made a secret that a member quoted, and withdrawn as 0.1.0 did it.
        [(added,)] = old.execute("SELECT seq FROM entries WHERE event LIKE '%evidence_added%'")
        for words in ("The load test failed.", "Alice speaks"):
            change = "UPDATE entries SET event = replace(event, ?, ?) WHERE debate = 1 AND seq >= ?"
            old.execute(change, (words, SECRET, added))
        debate, seq = old.execute(
            "UPDATE debates SET seq = seq + 1 WHERE number = 1 RETURNING id, seq"
        ).fetchall()[0]
        withdrawn = json.dumps({"kind": "evidence_withdrawn", "number": 1}, separators=(",", ":"))
        old.execute("INSERT INTO entries VALUES (1, ?, 0, ?)", (seq, withdrawn))
        [(quotes,)] = old.execute("SELECT count(*) FROM entries WHERE instr(event, ?)", (SECRET,))
    assert quotes > 1
    files = len(list((folder / "originals").iterdir()))

    room = await open_room(COUNCIL_DATABASE_URL=f"sqlite:///{file}", COUNCIL_DATA_DIR=folder)

    assert await read_everything(room, caller(), [debate]) == set()
    await erased(room)
    assert await stored(room) == set()
    assert len(list((folder / "originals").iterdir())) == files - 1

"""Questions and requests, during a debate and after its brief."""

import pytest

from tests.scenarios.stage import DISCORD, showing, turns

SAVINGS = """\
| Saving | A month |
|---|---|
| Upgrade Postgres | $1,728 |
| Cheaper disks (estimate) | $1,560 |"""
JOB = "It pays $118k against my $95k, with five office days. They want an answer by Monday."
OFFER = "what the brief was missing"


async def decided(stage, **brief):
    stage.model.on("brief", always=True).answer(**brief)
    await stage.seat()
    thread = await stage.deliberate()
    await stage.brief(thread)
    return thread


def sorted_as(stage, kind):
    stage.model.on("triage", always=True).answer(kind=kind)


async def logged(stage, thread):
    return repr((await stage.debate(thread)).entries)


def reads_the_thread(call):
    return (getattr(call, "name", None) or call.method) in {"get_history", "conversations.replies"}


async def test_a_table_for_finance_is_one_message(stage):
    thread = await decided(stage)
    sorted_as(stage, "request")
    stage.model.on("request").answer(reply=SAVINGS)
    before = len(thread.messages)

    await stage.ann.say(thread, f"{stage.chat.bot_mention} make a savings table for finance")

    table = await stage.sees(thread, "Upgrade Postgres", "$1,728")
    await stage.settled()
    assert table.author == ("Synthesizer" if stage.platform is DISCORD else "council")
    assert "finance" not in table.text
    assert "|" not in table.text
    assert thread.messages[before + 1 :] == [table]
    assert (await stage.debate(thread)).epoch == 0


async def test_a_question_after_the_brief_sees_what_was_said_since(stage):
    thread = await decided(stage)
    sorted_as(stage, "question")
    stage.model.on("reply").answer(reply="Take it: the raise outweighs the commute.")
    calls = len(stage.model.calls)
    for text in (JOB, "// my boss must not know", "thanks!", "well? do I?"):
        await stage.ben.say(thread, text)

    await stage.ben.say(thread, f"{stage.chat.bot_mention} given all that, do I take it?")

    await stage.sees(thread, "the raise outweighs")
    [prompt] = [call.prompt for call in stage.model.calls[calls:] if call.purpose != "triage"]
    assert f'<source by="Ben">\n{JOB}' in prompt
    assert "boss" not in prompt
    assert "thanks!" not in prompt
    assert "$118k" not in await logged(stage, thread)
    assert not showing(thread, OFFER)


async def test_an_answer_goes_on_when_the_thread_cannot_be_read(stage):
    thread = await decided(stage)
    sorted_as(stage, "question")
    stage.model.on("reply").answer(reply="Ship it.")
    stage.chat.faults.server_error(reads_the_thread, times=100, status=403)

    await stage.ben.say(thread, f"{stage.chat.bot_mention} do I ship?")

    await stage.sees(thread, "Ship it.", "The thread could not be read")


async def test_facts_that_the_brief_asked_for_draw_one_offer_to_reopen(stage):
    thread = await decided(stage, missing_facts=["The pay"])
    calls = len(stage.model.calls)
    said = (JOB, "well? do I?", "// 3 kids too", "The commute is 70 minutes.")
    for text in said:
        await stage.ben.say(thread, text)

    offer = await stage.sees(thread, OFFER)
    assert len(stage.model.calls) == calls
    assert "$118k" not in await logged(stage, thread)
    await stage.ann.press(offer, "Reopen with this")

    await stage.brief(thread, 2)
    debate = await stage.debate(thread)
    assert [(e.author.name, e.text) for e in debate.admitted] == [("Ben", JOB), ("Ben", said[-1])]
    assert JOB in stage.model.calls_for("brief")[-1].prompt
    assert (await logged(stage, thread)).count("ReopenOffered") == 1
    assert not showing(thread, OFFER)


@pytest.mark.parametrize("deleted", [False, True], ids=["kept", "deleted meanwhile"])
async def test_a_question_outlives_a_restart_unless_it_is_deleted(stage, deleted):
    thread = await decided(stage)
    sorted_as(stage, "question")
    held = stage.model.on("reply").hold()
    question = await stage.ben.say(thread, f"{stage.chat.bot_mention} Bob, why Friday?")
    await held.reached()
    await stage.room.app.answers.close()
    await stage.stop()
    stage.model.on("reply", always=True).answer(reply="The tests are green.")
    if deleted:
        await stage.ben.delete(question)

    await stage.start()
    await stage.room.until((await stage.debate(thread)).id, lambda now: not now.unanswered)
    await stage.settled()

    assert [each.author for each in showing(thread, "tests are green")] == ["Bob"] * (not deleted)


async def test_deleting_a_question_cancels_its_answer(stage):
    thread, carol = await stage.held_debate()
    sorted_as(stage, "question")
    held = stage.model.on("reply").answer(reply="The tests are green.").hold()
    question = await stage.ben.say(thread, "Bob, why Friday?")
    call = await held.reached()

    await stage.ben.delete(question)

    await call.closed.wait()
    carol.release()
    await stage.brief(thread)
    assert call.cancelled
    assert not showing(thread, "tests are green")
    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]


@pytest.mark.parametrize("stage", ["discord"], indirect=True)
async def test_a_reply_to_a_turn_goes_to_its_member_and_counts_as_a_mention(stage):
    thread = await decided(stage)
    sorted_as(stage, "question")
    stage.model.on("reply").answer(reply="From memory.")
    [turn] = showing(thread, "Bob speaks")

    await stage.ben.say(thread, "where does that come from?", reply_to=turn)
    answer = await stage.sees(thread, "From memory.")
    await stage.ben.say(thread, "It is 12 minutes, not 40.", reply_to=turn)

    assert (answer.author, answer.text) == ("Bob", "From memory.")
    await stage.sees(thread, "E1", "replying to", "Bob")
    await stage.brief(thread, 2)


async def test_too_many_questions_draw_one_notice_and_spare_other_people(stage):
    thread = await decided(stage)
    await stage.stop()
    await stage.start(COUNCIL_RATE_LIMIT=1)
    sorted_as(stage, "question")
    stage.model.on("reply", always=True).answer(reply="The tests are green.")

    for person in (stage.ben, stage.ben, stage.ben, stage.ben, stage.ann):
        await person.say(thread, f"{stage.chat.bot_mention} why Friday?")

    await stage.chat.until(lambda: len(showing(thread, "tests are green")) == 2)
    await stage.settled()
    asked = (await stage.debate(thread)).exchanges.values()
    assert [each.asked.asker.name for each in asked] == ["Ben", "Ann"]
    assert sum("⚠" in str(call) for call in stage.chat.calls) == 1

"""Telling evidence from talk, the same on every platform."""

from tests.scenarios.stage import showing
from tests.scripts import sort_as

BILL = b"service,usd\nExtended support,1728\nStorage,2250\n"
CORRECTION = "correction: we have 14 months of runway, I had the old sheet open"
DOUBT, TABLE = "how sure are you? where is that number from?", "turn this into a table for finance"
JOKE = "the critic must be fun at parties"


async def settled(stage, thread, replies):
    debate = await stage.debate(thread)
    return await stage.room.until(debate.id, lambda now: len(now.replies.sorted) >= replies)


async def test_in_the_database_thread_only_the_bill_and_the_correction_restart_a_round(stage):
    chat, model = stage.chat, stage.model
    sort_as(model, {"look it up": "chatter", DOUBT: "question", TABLE: "request"})
    model.on("reply", always=True).answer(reply="It is from list prices.")
    thread, carol = await stage.held_debate(question="Should we stay on RDS or host it ourselves?")

    await stage.ben.say(thread, "hm, fair point")
    await stage.ann.say(thread, f"<@{stage.ben.id}> could you look it up?")
    await stage.root.say(thread, DOUBT)
    await stage.sees(thread, "It is from list prices.")
    assert not carol.calls[0].cancelled

    again = model.on("turn", member="Carol").hold(before_headers=True)
    await stage.ben.say(thread, "the last bill", files={"bill.csv": BILL})
    await again.reached()
    await stage.ann.say(thread, CORRECTION)
    await stage.brief(thread)
    await stage.ann.say(thread, f"{chat.bot_mention} {TABLE}")
    debate = await settled(stage, thread, 3)
    debate = await stage.room.until(debate.id, lambda now: not now.unanswered)
    await stage.settled()

    assert [piece.text for piece in debate.evidence.values()] == ["the last bill", CORRECTION]
    assert debate.sitting.restarts == {1: 2}
    assert [each.asked.request for each in debate.exchanges.values()] == [False, True]
    assert not showing(thread, "Reopened")
    assert len(model.calls_for("triage")) == 3
    assert [call.purpose for call in model.calls if "look it up" in call.prompt] == ["triage"]
    assert not any("fair point" in call.prompt for call in model.calls)
    assert chat.refusals == []


async def test_stop_pauses_in_the_middle_of_a_round(stage):
    thread, carol = await stage.held_debate()

    await stage.ben.say(thread, "wait!")
    offer = await stage.sees(thread, "Paused")

    assert list(offer.buttons) == ["Continue", "Stop"]
    await stage.model.until(lambda: carol.calls[0].cancelled)
    assert len(stage.model.calls_for("turn")) == 3

    await stage.ben.press(offer, "Continue")
    await stage.brief(thread)

    assert not showing(thread, "Paused")
    assert len(stage.model.calls_for("turn")) == 4
    assert stage.model.calls_for("triage") == []


async def test_use_as_evidence_overrules_the_sorting(stage):
    sort_as(stage.model, {JOKE: "chatter"})
    thread, _ = await stage.held_debate()
    stage.model.on("turn", member="Carol", always=True).hold(before_headers=True)
    reply = await stage.ben.say(thread, JOKE)
    await settled(stage, thread, 1)

    first = await stage.ann.menu(reply, "Use as evidence")
    receipt = await stage.sees(thread, "E1", "Ben", JOKE)
    second = await stage.ann.menu(reply, "Use as evidence")
    ours = await stage.ann.menu(receipt, "Use as evidence")
    elsewhere = await stage.ann.menu(await stage.ben.say(stage.channel, JOKE), "Use as evidence")

    for answer, expected in (
        (first, "Taken as"),
        (second, "already"),
        (ours, "Only a person's message"),
        (elsewhere, "not in a debate's thread"),
    ):
        await stage.chat.until(lambda: expected in answer.text)  # noqa: B023
    assert len((await stage.debate(thread)).evidence) == 1


async def test_use_as_evidence_after_the_brief_reopens_at_the_cost_of_whoever_chose_it(stage):
    await stage.seat()
    thread = await stage.deliberate()
    await stage.brief(thread)
    talk = await stage.ben.say(thread, "Legal never signed off.")

    await stage.ann.menu(talk, "Use as evidence")
    await stage.brief(thread, 2)

    debate = await stage.debate(thread)
    assert (debate.evidence[1].author.name, debate.sitting.payer.name) == ("Ben", "Ann")


async def test_edits_and_deletions_follow_a_reply_that_is_not_evidence(stage):
    sort_as(stage.model, {JOKE: "chatter", DOUBT: "question"})
    answer = stage.model.on("reply").hold(before_headers=True)
    thread, _ = await stage.held_debate()
    stage.model.on("turn", member="Carol", always=True).hold(before_headers=True)

    slow = stage.model.on("triage").hold(before_headers=True)
    unsorted = await stage.ben.say(thread, "Legal has doubts.")
    await slow.reached()
    await stage.ben.delete(unsorted)
    await stage.model.until(lambda: slow.calls[0].cancelled)

    question = await stage.ben.say(thread, DOUBT)
    await answer.reached()
    await stage.ben.edit(question, f"// {DOUBT}")
    await stage.model.until(lambda: answer.calls[0].cancelled)

    chatter = await stage.ben.say(thread, JOKE)
    await settled(stage, thread, 3)
    await stage.ben.edit(chatter, "Legal has said no.")
    await stage.sees(thread, "E1", "Legal has said no.")


async def test_a_thread_that_is_read_back_is_not_sorted_again(stage):
    sort_as(stage.model, {JOKE: "chatter"})
    thread, _ = await stage.held_debate()
    stage.model.on("turn", member="Carol").hold(before_headers=True)
    await stage.ben.say(thread, JOKE)
    await settled(stage, thread, 1)
    await stage.stop()
    await stage.ben.say(thread, CORRECTION)

    await stage.start()
    await stage.sees(thread, "E1", CORRECTION)

    assert len(stage.model.calls_for("triage")) == 1


async def test_over_the_rate_limit_rules_decide_with_one_notice(stage):
    await stage.seat()
    await stage.stop()
    await stage.start(COUNCIL_RATE_LIMIT=1)
    stage.model.on("turn", member="Carol", always=True).hold(before_headers=True)
    sort_as(stage.model, {JOKE: "chatter"})
    thread = await stage.deliberate()

    for text in (JOKE, "Legal has said no.", "why is that?", "The launch is announced."):
        await stage.ben.say(thread, text)
    await stage.sees(thread, "E2", "The launch is announced.")

    def notices():
        return [call for call in stage.chat.calls if "⚠" in str(vars(call))]

    await stage.chat.until(notices)
    assert len(stage.model.calls_for("triage")) == len(notices()) == 1
    assert "plain rules sort" in str(vars(notices()[0]))

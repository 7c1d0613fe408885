"""People's replies, the same on every platform."""

import asyncio

from council_core.conversation.uploads import Upload
from tests.scenarios.slack import SLACK
from tests.scenarios.stage import showing, turns

NEWS = "The load test failed at 2000 users."


async def test_a_reply_withdraws_the_round_and_runs_it_again(stage):
    thread, carol = await stage.held_debate()
    withdrawn = [found for m in showing(thread, " speaks in") for found in m.text.splitlines()[:1]]
    before = len(stage.model.calls)

    await stage.ben.say(thread, NEWS)
    await stage.sees(thread, "E1", "Ben", NEWS)
    await stage.brief(thread)

    assert carol.calls[0].cancelled
    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]
    later = stage.model.calls[before:]
    assert later
    assert all(NEWS in call.prompt for call in later)
    for speech in withdrawn:
        assert speech not in thread.transcript()
        assert not any(speech in call.prompt for call in later)
    assert stage.chat.refusals == []


async def test_talk_previews_and_echoes_restart_nothing(stage):
    thread, carol = await stage.held_debate()
    for text in ("// Is this thing on?", "thanks!", "👍", "lol", "+1"):
        said = await stage.ben.say(thread, text)
    await stage.chat.unfurl(said)
    await stage.chat.unfurl(showing(thread, "Alice speaks")[0])

    await stage.ben.say(thread, "no")
    await stage.brief(thread)

    debate = await stage.debate(thread)
    assert [piece.text for piece in debate.evidence.values()] == ["no"]
    assert carol.calls[0].cancelled


async def test_files_and_forwards_count(stage):
    earlier = await stage.root.say(stage.channel, "Legal has not signed off.")
    thread, _ = await stage.held_debate()
    later = stage.model.on("ballot").hold()

    await stage.ben.say(thread, files={"notes.txt": b"The rollback takes four hours."})
    await stage.ben.forward(earlier, thread)

    prompt = (await later.reached()).prompt
    assert "The rollback takes four hours." in prompt
    assert "Legal has not signed off." in prompt


async def test_an_edit_corrects_and_a_deletion_withdraws(stage):
    thread, _ = await stage.held_debate()
    stage.model.on("turn", member="Carol", always=True).hold(before_headers=True)
    reply = await stage.ben.say(thread, "Churn is 4%.")
    receipt = await stage.sees(thread, "E1", "Churn is 4%.")

    await stage.ben.edit(reply, "Churn is 40%.")
    await stage.chat.until(lambda: "Churn is 40%." in receipt.text)
    await stage.model.until(lambda: "Churn is 40%." in stage.model.calls[-1].prompt)

    await stage.ben.delete(reply)
    await stage.chat.until(lambda: "withdrawn." in receipt.text and not receipt.buttons)
    await stage.model.until(lambda: "Churn" not in stage.model.calls[-1].prompt)


async def test_an_edit_turns_a_reply_into_an_aside_and_back(stage):
    thread, _ = await stage.held_debate()
    stage.model.on("turn", member="Carol", always=True).hold(before_headers=True)
    reply = await stage.ben.say(thread, f"// {NEWS}")

    await stage.ben.edit(reply, NEWS)
    await stage.sees(thread, "E1", NEWS)
    await stage.ben.edit(reply, f"// {NEWS}")
    await stage.sees(thread, "E1", "is withdrawn.")
    await stage.ben.edit(reply, NEWS)
    await stage.sees(thread, "E2", NEWS)

    pieces = (await stage.debate(thread)).evidence.values()
    assert [piece.withdrawn for piece in pieces] == [True, False]


async def test_not_evidence_withdraws_it_for_good(stage):
    thread, _ = await stage.held_debate()
    stage.model.on("turn", member="Carol", always=True).hold(before_headers=True)
    reply = await stage.ben.say(thread, "Who wants lunch?")
    receipt = await stage.sees(thread, "E1", "Who wants lunch?")

    await stage.ben.press(receipt, "Not evidence")
    await stage.chat.until(lambda: "lunch" not in receipt.text)
    await stage.ben.edit(reply, "Who wants dinner?")
    await stage.ben.say(thread, NEWS)

    await stage.sees(thread, "E2", NEWS)


async def test_after_the_brief_only_a_mention_or_the_button_reopens(stage):
    await stage.seat()
    thread = await stage.deliberate()
    await stage.sees(thread, "Recommendation", "Cost")

    talk = await stage.ben.say(thread, "Interesting, I would have waited.")
    await stage.ben.say(thread, f"{stage.chat.bot_mention} {NEWS}")
    await stage.sees(thread, "Reopened by", "Ben")
    await stage.ben.edit(talk, "Interesting, I would have waited too.")
    revised = await stage.brief(thread, 2)

    pressed = await stage.ann.press(revised, "Add evidence")
    await stage.ann.submit(pressed.form, text="It passed on a second run.")
    await stage.brief(thread, 3)

    pieces = (await stage.debate(thread)).evidence.values()
    assert [piece.text for piece in pieces] == [NEWS, "It passed on a second run."]
    assert stage.chat.refusals == []


async def test_a_reply_that_races_the_brief_is_listed_as_not_weighed(stage):
    brief = stage.model.on("brief").hold(before_headers=True)
    await stage.seat()
    thread = await stage.deliberate()
    await brief.reached()
    await stage.sees(stage.channel, "Writing the brief")
    stage.chat.faults.rate_limit(stage.platform.persona_post, retry_after=10)
    brief.release()
    await stage.room.ended((await stage.debate(thread)).id)

    await stage.ben.say(thread, NEWS)

    late = await stage.sees(thread, "Recommendation", "Not weighed", NEWS)
    assert "Reopen" in late.buttons
    assert not (await stage.debate(thread)).running


async def test_a_refusal_is_told_once(stage):
    await stage.root.command(stage.channel, "config", evidence="starter")
    thread, carol = await stage.held_debate()

    def refusals():
        return [call for call in stage.chat.calls if "may add evidence" in str(vars(call))]

    before = len(refusals())
    reply = await stage.ben.say(thread, NEWS)
    await stage.chat.until(lambda: len(refusals()) > before)
    await stage.ben.edit(reply, f"{NEWS} Really.")
    assert not carol.calls[0].cancelled
    await stage.ann.say(thread, "The launch is announced.")
    await stage.brief(thread)

    assert len(refusals()) == before + 1
    assert len((await stage.debate(thread)).evidence) == 1


async def test_a_bare_mention_reopens_but_thanks_does_not(stage):
    await stage.seat()
    thread = await stage.deliberate()
    await stage.brief(thread)

    await stage.ben.say(thread, f"thanks {stage.chat.bot_mention}")
    await stage.ann.say(thread, stage.chat.bot_mention)
    await stage.brief(thread, 2)

    [notice] = showing(thread, "Reopened by")
    assert "Ann" in notice.text
    assert (await stage.debate(thread)).evidence == {}


async def test_a_private_channel_is_named_only_inside_itself(stage):
    secret = stage.space.add_channel("layoffs", private=True)
    both = f"<#{secret.id}> and <#{stage.channel.id}>"
    if stage.platform is SLACK:  # which makes the tokens itself
        both = "#layoffs and #general"
    thread, _ = await stage.held_debate(question=f"Should we merge {both}?")

    await stage.ben.say(thread, f"We have 9 people in {both}.")
    await stage.sees(thread, "E1", "in #private-channel and #general.")
    await stage.brief(thread)
    assert not any("layoffs" in call.prompt for call in stage.model.calls)

    inside = await stage.deliberate(f"Should we merge {both}?", secret)
    assert "#layoffs and #general" in inside.starter.text


async def test_a_receipt_waits_until_its_file_is_stored(stage):
    thread, _ = await stage.held_debate()
    debate, arrived = await stage.debate(thread), asyncio.Event()

    async def download():
        await arrived.wait()
        return b"Tuesdays took $95."

    slow = Upload("till.txt", 18, download)
    await stage.room.app.intake.add(debate.id, debate.opened.starter, NEWS, [slow])
    await stage.sees(thread, "Round 1 again")  # It follows the receipt, when that does not wait.
    assert not showing(thread, "till.txt")

    arrived.set()
    await stage.sees(thread, "E1", "till.txt")

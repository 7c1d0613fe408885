"""Deletions and changes of audience, as each platform tells of them."""

import pytest

from tests.marked import erased, marked, marks_in, parrot, stored
from tests.scenarios.stage import DISCORD, showing

SECRET, OTHER = marked(1), marked(2)


@pytest.fixture(autouse=True)
def _quoting(model):
    model.writer = parrot


def make_private(stage):
    if stage.platform is DISCORD:
        stage.channel.private = True
        stage.channel.announce("UPDATE")
    else:
        stage.channel.kind = "group"


async def test_a_deleted_reply_leaves_the_bots_own_posts(stage):
    thread, _ = await stage.held_debate()
    reply = await stage.ben.say(thread, f"The 2 admin passwords are {SECRET}.")
    await stage.brief(thread)
    assert len(showing(thread, SECRET)) > 2

    await stage.ben.delete(reply)
    await stage.chat.until(lambda: not marks_in(thread.transcript()))

    await erased(stage.room)
    assert await stored(stage.room) == set()


async def test_a_deleted_or_edited_message_leaves_the_answer_that_read_it(stage):
    if stage.platform is DISCORD:
        thread = await stage.ann.start_thread(stage.channel, "Kiwis", "We must choose")
    else:
        thread = (await stage.ann.say(stage.channel, "We must choose")).thread
    said = await stage.ben.say(thread, f"the password is {SECRET}")
    asked = await stage.ann.say(thread, f"{stage.chat.bot_mention} should we sell to {OTHER}?")
    await stage.sees(thread, SECRET, OTHER, "Call ")

    await stage.ben.delete(said)
    await stage.ann.edit(asked, f"{stage.chat.bot_mention} should we sell?")
    await stage.chat.until(lambda: not marks_in(thread.transcript()))

    await erased(stage.room)
    assert await stored(stage.room) == set()


async def test_a_file_that_an_edit_removes_is_erased_and_the_other_stays(stage):
    thread, _ = await stage.held_debate()
    files = {"a.txt": f"Ship to {SECRET}.".encode(), "b.txt": f"Ship to {OTHER}.".encode()}
    reply = await stage.ben.say(thread, "The 2 buyers.", files=files)
    await stage.brief(thread)
    assert marks_in(thread.transcript()) == {SECRET, OTHER}

    await stage.ben.remove_file(reply, 0)
    await stage.chat.until(lambda: marks_in(thread.transcript()) == {OTHER})

    await erased(stage.room)
    assert await stored(stage.room) == {OTHER}


async def test_a_mentions_words_and_files_leave_the_debate_that_went_on_from_it(stage):
    await stage.seat()
    asking = f"{stage.chat.bot_mention} should we sell to {SECRET}?"
    asked = await stage.ann.say(stage.channel, asking, files={"a.txt": OTHER.encode()})
    answer = await stage.sees(stage.channel if stage.platform is DISCORD else asked.thread, "Call ")
    await stage.ben.press(answer, "Debate this")
    card = await stage.sees(stage.channel, "Asked by Ben")
    await stage.brief(await stage.chat.until(lambda: card.thread))

    await stage.ann.remove_file(asked, 0)
    await stage.chat.until(lambda: marks_in(card.thread.transcript(), answer.text) == {SECRET})
    await stage.ann.delete(asked)
    await stage.chat.until(lambda: not marks_in(card.text, *(m.text for m in card.thread.messages)))

    await erased(stage.room)
    assert await stored(stage.room) == set()


async def test_a_deleted_reply_leaves_the_vote_that_quoted_it(stage):
    thread, _ = await stage.held_debate()
    reply = await stage.ben.say(thread, f"The 2 admin passwords are {SECRET}.")
    await stage.brief(thread)
    await stage.ann.command(stage.channel, "vote", proposal="Freeze features")
    vote = await stage.sees(stage.channel, "Freeze features", SECRET)
    await stage.ben.press(vote, "Reject")
    await stage.chat.until(lambda: "counted apart" in vote.text)

    await stage.ben.delete(reply)

    await stage.chat.until(lambda: not marks_in(vote.text))
    assert "counted apart" in vote.text
    assert showing(stage.channel, "Freeze features") == [vote]


async def test_what_was_erased_as_not_evidence_can_be_used_as_evidence_again(stage):
    thread, _ = await stage.held_debate()
    reply = await stage.ben.say(thread, f"The 2 buyers: {SECRET}.", {"a.txt": OTHER.encode()})
    await stage.brief(thread)
    await stage.ben.press(await stage.sees(thread, "E1", "a.txt"), "Not evidence")
    await stage.sees(thread, "E1", "is withdrawn")
    await erased(stage.room)
    assert await stored(stage.room) == set()

    await stage.ann.menu(reply, "Use as evidence")

    assert marks_in((await stage.brief(thread, 2)).text) == {SECRET, OTHER}
    await erased(stage.room)
    assert marks_in((await stage.debate(thread)).brief) == {SECRET, OTHER}


async def test_a_debate_whose_channel_turns_private_is_kept_to_it(stage):
    thread, _ = await stage.held_debate()
    lobby = stage.space.add_channel("lobby")
    make_private(stage)
    await stage.ben.say(thread, f"The 2 buyers are {SECRET}.")
    await stage.brief(thread)
    debate, calls = await stage.debate(thread), len(stage.model.calls)

    refused = await stage.ann.command(lobby, "export", debate=debate.id)
    await stage.brief(await stage.deliberate(channel=lobby, council="Board"))

    assert "no debate" in refused.text.lower()
    assert not marks_in(*(call.prompt for call in stage.model.calls[calls:]))


@pytest.mark.parametrize("stage", ["discord"], indirect=True)
async def test_a_running_debate_is_kept_to_its_channel_once_everyone_loses_sight_of_it(stage):
    thread, _ = await stage.held_debate()
    debate = await stage.debate(thread)
    assert debate.opened.place.is_public

    stage.space.hide_from_everyone()

    await stage.room.until(debate.id, lambda now: now.opened.place.private_to == stage.channel.id)


@pytest.mark.parametrize("stage", ["slack"], indirect=True)
async def test_a_channel_shared_with_another_company_has_only_its_own_memory(stage):
    await stage.seat()
    partners = stage.space.add_channel("partners")
    await stage.ann.command(stage.channel, "learn", text=f"We ship on Friday to {SECRET}.")
    await stage.ann.command(partners, "history")
    partners.shared = True
    await stage.ann.command(partners, "learn", text=f"We ship on Friday to {OTHER}.")

    for channel, known in ((partners, OTHER), (stage.channel, SECRET)):
        calls = len(stage.model.calls)
        await stage.brief(await stage.deliberate(channel=channel, council="Board"))
        assert marks_in(*(call.prompt for call in stage.model.calls[calls:])) == {known}

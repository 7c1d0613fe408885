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

import json

import pytest

from council_adapters.slack.commands import slow_notice
from council_core.commands import COMMANDS
from tests.standins.slack import SlackStandin


async def test_an_answer_is_public_and_an_error_is_private(office):
    created = await office.type("Create “R&D Board” System design voting=weighted")
    mistyped = await office.type("delibrate Ship?")
    unclosed = await office.type('create "Board Design')

    assert not created.ephemeral
    assert "R&D Board" in created.text
    assert "weighted voting" in created.text
    assert created.text.endswith("create by Ann")
    assert mistyped.ephemeral
    assert "Did you mean deliberate?" in mistyped.text
    assert "unclosed quote" in unclosed.text


async def test_a_saved_role_needs_no_quotes_and_an_unknown_one_says_how_it_was_read(office):
    await office.type("create Board Releases")
    await office.type('role "Critic of Costs" Ask what it costs.')

    added = await office.type("add Bob critic of costs our budget")
    unknown = await office.type("add Mary Jane critic risk")

    [council] = await office.room.engine.storage.workspace(
        f"slack:{office.space.id}"
    ).councils.named("Board")
    assert "Critic of Costs" in added.text
    assert [(m.role, m.perspective) for m in council.members] == [("critic_of_costs", "our budget")]
    assert 'read as "Mary" and the role as "Jane". Quote' in unknown.text
    assert "Ask what it costs." in (await office.type("role Critic of Costs")).text


async def test_every_command_alone_gets_an_answer_or_a_form_that_slack_accepts(office):
    for command in (each for each in COMMANDS.values() if each.listed):
        reply = await office.type(command.name)
        if command.lacks({}) or command.name == "learn":
            assert reply.form.fields.keys() == {option.name for option in command.offered}
        else:
            assert reply.messages
    assert office.slack.refusals == []


async def test_a_form_keeps_what_was_typed_and_marks_a_wrong_value(office):
    create = (await office.type("create Board voting=weighted")).form
    assert create.fields["preset"]["element"]["type"] == "static_select"
    assert "weighted voting" in (await office.ann.submit(create, topic="Releases")).text

    add = (await office.type("add Alice analyst")).form
    wrong = await office.ann.submit(add, perspective="data", weight="heavy")
    assert list(wrong.errors) == ["weight"]
    assert "weight 1.5" in (await office.ann.submit(add, perspective="data", weight="1,5")).text


async def test_an_error_after_a_form_has_closed_gives_back_what_was_written(office):
    form = (await office.type("deliberate")).form
    reply = await office.ann.submit(form, question="A *long* question?", council="Nobody")
    assert 'no council "Nobody"' in reply.text
    assert "A *long* question?" in reply.text


async def test_a_form_is_answered_after_its_response_url_has_expired(office):
    form = (await office.type("create Board")).form
    office.slack.advance(31 * 60)
    reply = await office.ann.submit(form, topic="Releases")
    assert "Releases" in reply.text
    assert not reply.ephemeral


async def test_what_a_private_channel_learns_is_found_only_there(office):
    secret = office.space.add_channel("board", private=True)
    learned = await office.ann.command(secret, "learn", file={"plan.txt": b"We sell in May."})
    assert "in this private channel only" in learned.text

    assert "No document" in (await office.type("forget plan.txt")).text
    assert "Erased" in (await office.ann.type(secret, "forget plan.txt")).text


async def test_the_bot_joins_a_public_channel_and_asks_into_a_private_one(office):
    public = office.space.add_channel("random", bot_is_member=False)
    private = office.space.add_channel("board", private=True, bot_is_member=False)

    await office.shows(await office.deliberate(channel=public), "I convened")
    refused = await office.ann.type(private, "deliberate Ship?")

    assert "/invite @council" in refused.text
    assert (await office.ann.type(private, "history")).text.count("Ship?") == 0
    assert private.messages == []


async def test_a_debate_runs_in_a_private_channel_that_has_the_bot(office):
    private = office.space.add_channel("board", private=True)
    assert "sitting" in (await office.ann.type(private, "deliberate rounds=0 Ship?")).text
    assert office.calls("conversations.join") == []


async def test_a_starter_hears_when_the_channel_does_not_let_the_bot_post(office):
    office.channel.restricted = True
    await office.type("deliberate Should we ship on Friday?")

    [told] = await office.slack.until(lambda: office.ann.dm.messages)
    assert "Should we ship on Friday?" in told.text
    assert "posting permissions" in told.text


async def test_only_an_admin_of_this_workspace_is_an_admin(office):
    admin = office.space.add_person("Ada", admin=True)
    guest = office.space.add_person("Gus", admin=True, external=True)
    await office.type("create Board Releases")
    assert "Only admins" in (await office.type("config pace=30")).text
    assert "30 s" in (await admin.type(office.channel, "config pace=30")).text

    card = (await office.deliberate()).starter
    assert "Only a debate's starter" in (await guest.press(card, "Stop")).text
    assert "Stopped" in (await admin.press(card, "Stop")).text


async def test_direct_messages_are_off_until_the_operator_turns_them_on(office):
    assert "COUNCIL_DIRECT_MESSAGES" in (await office.ann.type(office.ann.dm, "list")).text


async def test_a_debate_runs_in_a_direct_message_but_not_between_people(open_office):
    office = await open_office(COUNCIL_DIRECT_MESSAGES=True, COUNCIL_PACE=30)
    theirs = await office.ann.type(office.space.add_dm(office.ann, office.bob), "deliberate Ship?")
    assert "between people" in theirs.text

    thread = await office.deliberate(channel=office.ann.dm)
    await office.ann.say(thread, "The load test failed.")
    await office.shows(thread, "E1 from Ann")


async def test_a_confirmation_gives_way_to_its_result(office):
    await office.type("create Board Releases")
    asked = (await office.type("delete")).message
    await office.ann.press(asked, "Delete")
    assert (asked.text, asked.buttons, asked.ephemeral) == ("Deleted Board.", [], True)


async def test_peoples_votes_stand_beside_the_councils(office):
    await office.type("create Board Releases preset=panel")
    vote = (await office.type("vote Ship on Friday")).message
    councils = vote.text.splitlines()[0]

    await office.ann.press(vote, "Reject")
    await office.bob.press(vote, "Reject")
    await office.ann.press(vote, "Approve")

    assert "counted apart\n1 approve · 1 reject · 0 abstain" in vote.text
    assert vote.text.splitlines()[0] == councils


async def test_a_briefs_buttons_answer_in_its_thread_and_an_export_comes_privately(office):
    thread = await office.deliberate("rounds=0 Should we ship on Friday?")
    brief = await office.ended(thread)

    assert (await office.bob.press(thread.starter, "Details")).message.parent is None
    details = await office.bob.press(brief, "Details")
    assert (details.message.only_for, details.message.thread) == (office.bob, thread)
    await office.bob.submit(
        (await office.bob.press(brief, "Poll the council")).form, proposal="Wait"
    )
    assert await office.shows(thread, "Rejected: Wait")
    ask = (await office.bob.press(brief, "Ask a member")).form
    member = ask.fields["member"]["element"]["options"][0]["text"]["text"]
    await office.bob.submit(ask, member=member, question="Why so?")
    assert (await office.shows(thread, "Bob asks: Why so?")).author == member

    await office.bob.type(office.channel, "export format=json")
    [export] = office.bob.dm.messages[0].files.values()
    assert "Should we ship on Friday?" in json.dumps(json.loads(export))
    assert office.slack.refusals == []


async def test_a_message_and_its_file_can_be_put_to_the_council(office):
    said = await office.bob.say(office.channel, "We should drop IE", {"usage.txt": b"IE is 1%."})
    form = (await office.ann.menu(said, "Ask the council about this")).form
    await office.ann.submit(form, rounds="0")

    [card] = await office.slack.until(lambda: office.channel.messages[1:])
    await office.ended(card.thread)
    assert "We should drop IE" in card.text
    [attached] = (await office.debate(card.thread)).evidence[0].attachments
    assert (attached.name, attached.problem) == ("usage.txt", None)


async def test_a_command_is_acknowledged_and_said_to_be_under_way_while_slack_stalls(
    open_office, monkeypatch
):
    monkeypatch.setattr(slow_notice, "SLOW_SECONDS", 0)
    office = await open_office(SlackStandin("http"))
    office.slack.faults.rate_limit("users.info")

    await office.ann.type(office.channel, "list", wait=False)
    assert not any("No councils" in each.text for each in office.channel.messages)
    await office.slack.until(lambda: office.channel.messages)
    assert "Got it" in office.channel.ephemerals[0].text


@pytest.mark.parametrize("member", [True, False])
async def test_a_slow_vote_leaves_nothing_behind_that_says_to_wait(
    open_office, model, monkeypatch, member
):
    office = await open_office(templates=False)
    channel = office.space.add_channel("random", bot_is_member=member)
    await office.ann.type(channel, "create Board Releases")
    await office.ann.type(channel, "add Alice analyst data")
    channel.ephemerals.clear()  # on a busy machine, those two were slow as well
    before, shown = len(channel.messages), channel.messages if member else channel.ephemerals
    voting = model.on(always=True).hold()
    monkeypatch.setattr(slow_notice, "SLOW_SECONDS", 0)

    await office.ann.type(channel, "vote Ship on Friday", wait=False)
    await office.slack.until(lambda: any(m.text[0] in "⏳📨" for m in shown))
    voting.release()
    await office.slack.until(lambda: any("Approve" in m.buttons for m in channel.messages))

    assert len(channel.messages) == before + 1
    assert [m.text for m in channel.ephemerals] == (
        [] if member else ["📨 Got it. The answer follows."]
    )


async def test_an_answer_outlasts_a_429_and_a_500_and_is_not_doubled_when_lost(office):
    faults = office.slack.faults
    faults.rate_limit("response_url", retry_after=0)
    faults.server_error("response_url")
    await office.type("create First Releases")
    faults.lose_response("response_url")
    await office.type("create Second Releases")
    await office.stop()

    assert [each.text.splitlines()[0] for each in office.channel.messages] == ["First", "Second"]

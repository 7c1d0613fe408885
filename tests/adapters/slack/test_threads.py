import asyncio

import pytest
from sqlalchemy import text

from council_core.domain.debate import events as ev
from council_core.presentation.messages import explain
from council_core.presentation.views.thread import thread as posts_of
from tests.standins.slack import SlackStandin


@pytest.fixture
async def slow(open_office):
    """Its debates last as long as any test."""
    return await open_office(COUNCIL_PACE=60)


def restarts(debate):
    return sum(isinstance(entry.event, ev.RoundWithdrawn) for entry in debate.entries)


def texts(debate):
    return [piece.text for piece in debate.evidence.values() if not piece.withdrawn]


async def test_members_speak_whole_under_their_own_names_and_nobody_is_pinged(open_office, model):
    office = await open_office(COUNCIL_EMOJI_URL="https://pictures.example/{}.png", templates=False)
    model.on("turn", always=True).answer(
        reasoning="<!channel> @here **Look** at [the docs](https://example.com/x)."
    )
    await office.type("create Board Releases")
    await office.type("add Alice analyst data avatar=:owl:")
    await office.type("add Carol critic risk avatar=https://example.com/carol.png")
    thread = await office.deliberate("Tell @channel and @Bob to ship?")
    brief = await office.ended(thread)

    turns = [message for message in thread.messages if "Look at" in message.text]
    assert {(turn.author, turn.face, turn.edits) for turn in turns} == {
        ("Alice", "https://pictures.example/1f989.png", 0),
        ("Carol", "https://example.com/carol.png", 0),
    }
    assert "<!channel> @here Look at the docs (https://example.com/x)." in turns[0].text
    assert "Tell @channel and @Bob to ship?" in thread.starter.text
    assert (brief.author, brief.edits) == ("council", 0)
    assert (
        office.slack.pings == office.slack.refusals == office.calls("conversations.replies") == []
    )


async def test_a_reply_is_committed_before_its_ack_with_no_call_and_only_once(slow):
    thread = await slow.deliberate()
    await slow.shows(thread, "template")
    looked_up = slow.calls("users.info")

    reply = await slow.bob.say(thread, "See example.com, @Ann: R&D failed.")
    await slow.slack.redeliver(reply)
    await slow.slack.unfurl(reply)
    await slow.channel.other_bot_says("Deployed.", thread=thread)
    await slow.bob.say(thread, ":+1::skin-tone-2:")
    await slow.shows(thread, "E1 from Bob")

    debate = await slow.debate(thread)
    assert texts(debate) == ["See example.com, @Ann: R&D failed."]
    assert restarts(debate) == 1
    assert slow.calls("users.info") == looked_up


async def test_broadcasts_forwards_files_edits_and_deletions_all_count(slow):
    thread = await slow.deliberate()
    guest = slow.space.add_person("Gus", external=True)
    memo = await slow.ann.say(slow.channel, "Audit is in May.")

    broadcast = await slow.bob.say(thread, "Latency is 40 ms.", broadcast=True)
    await slow.bob.forward(memo, thread, "Note this")
    await guest.say(thread, files={"page.html": b"<!DOCTYPE html><p>Churn is 3%.</p>"})
    mistake = await slow.bob.say(thread, "Wrong thread.")
    await slow.bob.edit(broadcast, "Latency is 400 ms.")
    await slow.bob.delete(mistake)
    await slow.shows(thread, "E4 from Bob is withdrawn")
    await slow.room.app.intake.drain()

    debate = await slow.debate(thread)
    forwarded = "Note this\n\n↪ Ann: Audit is in May."
    assert texts(debate) == ["Latency is 400 ms.", forwarded, ""]
    [page] = debate.evidence[3].attachments
    assert (page.name, page.problem) == ("page.html", None)


@pytest.mark.parametrize("name", ["notes.txt", "page.html"])
async def test_a_login_page_is_never_read_as_the_file(slow, name):
    slow.slack.downloads_show_login_page = True
    thread = await slow.deliberate()
    await slow.bob.say(thread, files={name: b"Churn is 3%."})

    await slow.shows(thread, "Slack sent a login page")
    assert (await slow.debate(thread)).evidence[1].attachments[0].document is None


async def test_a_reply_that_meets_a_storage_fault_is_left_for_slack_to_send_again(open_office):
    office = await open_office(SlackStandin("http"), COUNCIL_PACE=60)
    thread = await office.deliberate()
    await office.shows(thread, "template")
    async with office.slack.offline():
        reply = await office.bob.say(thread, "The load test failed.")

    async def rename(old, new):
        statement = text(f"ALTER TABLE debates RENAME COLUMN {old} TO {new}")
        await office.room.installation.storage.database.write(lambda link: link.execute(statement))

    await rename("thread", "mislaid")
    status = await office.slack.send_signed(reply.event)
    await rename("mislaid", "thread")

    assert (status, await office.slack.send_signed(reply.event)) == (500, 200)
    assert texts(await office.debate(thread)) == ["The load test failed."]


async def test_names_are_learned_from_every_page(slow):
    slow.slack.page_size = 1
    thread = await slow.deliberate()
    await slow.slack.until(lambda: len(slow.calls("users.list")) == 2)
    await slow.bob.say(thread, "The load test failed.")
    await slow.shows(thread, "E1 from Bob")
    assert slow.slack.refusals == []


async def test_a_passing_refusal_does_not_stop_a_debate(office):
    office.slack.faults.error("team_added_to_org", lambda call: call.params.get("thread_ts"))
    await office.ended(await office.deliberate("rounds=0 Should we ship on Friday?"))
    assert [call.fault for call in office.slack.calls if call.fault] == ["error"]


@pytest.mark.parametrize("error", [None, "compliance_exports_prevent_deletion"])
async def test_a_turn_that_cannot_be_deleted_becomes_a_note(slow, error):
    slow.slack.personas_deletable = False
    if error:
        slow.slack.faults.error(error, "chat.delete")
    thread = await slow.deliberate()
    [turn, *_] = await slow.slack.until(lambda: [m for m in thread.messages if m.persona])
    await slow.bob.say(thread, "The load test failed.")
    await slow.slack.until(lambda: turn.text == "This turn was withdrawn.")


async def test_429s_errors_and_lost_responses_neither_lose_nor_double_a_message(office):
    def post_of(kind):
        return lambda call: kind in str(call.params.get("metadata"))

    faults = office.slack.faults
    faults.lose_response(post_of("card"))
    faults.rate_limit(post_of("turn:"), times=2)
    faults.lose_response(post_of("turn:"))
    faults.server_error(post_of("brief:"))
    thread = await office.deliberate("rounds=1 Should we ship on Friday?")
    await office.ended(thread)

    keys = [message.metadata["event_payload"]["key"] for message in thread.messages]
    assert keys == [post.key for post in posts_of(await office.debate(thread))]
    assert office.channel.messages == [thread.starter]
    assert sum(call.fault is not None for call in office.slack.calls) == 5


async def test_a_reply_to_a_card_whose_answer_was_lost_is_still_heard(slow):
    slow.slack.faults.lose_response("chat.postMessage")
    thread = await slow.deliberate()
    await slow.bob.say(thread, "The load test failed.")
    await slow.shows(thread, "E1 from Bob")


async def test_what_happened_during_downtime_is_read_back_page_by_page(slow):
    slow.slack.page_size = 2
    thread = await slow.deliberate()
    first, second = [await slow.bob.say(thread, said) for said in ("It is 4.", "Wrong.")]
    await slow.shows(thread, "E2 from Bob")

    await slow.stop()
    await slow.bob.edit(first, "It is 5.")
    await slow.bob.delete(second)
    await slow.bob.say(thread, "The load test failed.")
    await slow.start()
    await slow.shows(thread, "E3 from Bob")
    async with slow.slack.offline():
        await slow.ann.say(thread, "And the audit is due.")
    await slow.shows(thread, "E4 from Ann")

    heard = texts(await slow.debate(thread))
    assert heard == ["It is 5.", "The load test failed.", "And the audit is due."]


async def test_a_mention_reopens_an_ended_debate(office):
    thread = await office.deliberate("rounds=0 Should we ship on Friday?")
    await office.ended(thread)
    await office.bob.say(thread, "I am not so sure.")
    await office.bob.say(thread, "@council the load test failed.")

    await office.shows(thread, "Reopened by Bob")
    assert texts(await office.debate(thread)) == ["the load test failed."]


@pytest.mark.parametrize(
    ("mishap", "ending"),
    [("delete", "card was deleted"), ("archive", "was archived"), ("kick", "no longer in")],
)
async def test_a_debate_that_nobody_can_read_stops(open_office, mishap, ending):
    office = await open_office(COUNCIL_PACE=1)
    thread = await office.deliberate()
    await office.shows(thread, "I convened")
    debate = await office.debate(thread)
    if mishap == "delete":
        await office.space.add_person("Ada", admin=True).delete(thread.starter)
    else:
        {"archive": office.channel.archive, "kick": office.channel.remove_bot}[mishap]()

    assert ending in explain((await office.room.ended(debate.id)).ending)


async def test_a_thread_deleted_during_downtime_does_not_spill_into_the_channel(open_office):
    office = await open_office(COUNCIL_PACE=1)
    thread = await office.deliberate()
    await office.shows(thread, "I convened")
    debate, ada = await office.debate(thread), office.space.add_person("Ada", admin=True)

    await office.stop()
    for message in [*thread.messages, thread.starter]:
        await ada.delete(message)
    await office.start()

    assert "thread was deleted" in explain((await office.room.ended(debate.id)).ending)
    assert office.channel.messages == []


async def test_debates_that_share_a_channel_stay_under_slacks_limits(open_office):
    office = await open_office(SlackStandin(rate_limits=True, time_scale=0.1))
    lines = [f"deliberate rounds=0 Should we ship on day {day}?" for day in (1, 2)]
    await asyncio.gather(*map(office.type, lines))
    await office.slack.until(lambda: len(office.channel.messages) == 2)
    for card in office.channel.messages:
        await office.ended(card.thread)
    assert office.slack.refusals == []

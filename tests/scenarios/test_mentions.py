"""Mentioning the bot, and calling it into a discussion that people were already having."""

import pytest

from tests.scenarios.stage import DISCORD, showing
from tests.scripts import SHIP, turns_in

ASK_ABOUT = "Ask the council about this"
ANSWER = "Open late on Thursdays only"
OPENER = "Late opening at the bike shop: we must choose before the spring rota"
TALK = [
    ("ben", "the last six late nights took $340 each"),
    ("ann", "one mechanic for three hours costs $110"),
    ("ben", "// my own bike is still broken"),
    ("root", "Thursdays are best, about $520"),
    ("ann", "so what if we keep only Thursdays?"),
]


@pytest.fixture(autouse=True)
def _answers(model):
    model.on("quick", always=True).answer(headline=ANSWER, why="Only Thursdays clear their cost.")


def on_discord(stage):
    return stage.platform is DISCORD


async def new_thread(stage, text=OPENER, channel=None):
    channel = channel or stage.channel
    if on_discord(stage):
        return await stage.ann.start_thread(channel, "Late opening", text)
    return (await stage.ann.say(channel, text)).thread


async def discussion(stage):
    """Returns a thread with six messages that count, and the last of them."""
    await stage.seat()
    thread = await new_thread(stage)
    await stage.ben.say(thread, "the till export", files={"till.txt": b"Tuesdays took $95."})
    said = [await getattr(stage, who).say(thread, text) for who, text in TALK]
    return thread, said[-1]


async def mention(stage, where, text, by=None):
    return await (by or stage.ann).say(where, f"{stage.chat.bot_mention} {text}")


async def answer_to(stage, asked, *texts):
    """On Slack it is in the mention's thread, and on Discord it is a reply."""
    where = asked.channel if on_discord(stage) else asked.thread
    return await stage.sees(where, *(texts or [ANSWER]))


def told(stage, text):
    """What the bot has said to people alone, or as near to that as the platform allows."""
    said = stage.channel.messages if on_discord(stage) else stage.channel.ephemerals
    return [each for each in said if text in each.text]


def reads(stage):
    if on_discord(stage):
        return [call for call in stage.chat.calls if call.name == "get_history"]
    return [call for call in stage.chat.calls if call.method == "conversations.replies"]


def knows_the_discussion(call):
    said = [
        OPENER,
        "Ben: the last six late nights",
        "Root: Thursdays are best",
        "Tuesdays took $95",
    ]
    return all(each in call.prompt for each in said) and "still broken" not in call.prompt


async def test_a_mention_in_a_discussion_is_answered_from_it(stage):
    thread, _ = await discussion(stage)
    assert (stage.model.calls, reads(stage)) == ([], []), "nobody has called the council yet"

    await mention(stage, thread, "what do you think?")

    answer = await stage.sees(thread, ANSWER, "Read 6 messages, with 1 file.")
    assert answer.text.startswith(ANSWER)
    assert showing(thread, "Quick answer") == [answer]
    assert [knows_the_discussion(call) for call in stage.model.calls] == [True] * 4
    assert 'by="Ben">\nTuesdays took' in stage.model.calls[0].prompt


async def test_the_menu_starts_a_debate_that_has_read_the_discussion(stage):
    thread, last = await discussion(stage)

    await stage.ann.submit((await stage.ann.menu(last, ASK_ABOUT)).form)

    if on_discord(stage):
        held = thread
    else:
        card = await stage.sees(stage.channel, "keep only Thursdays?", "Asked by Ann")
        held = card.thread
        await stage.sees(thread, "The council debated", SHIP, card.id.replace(".", ""))
    await stage.brief(held)
    assert showing(held, "Read 6 messages, with 1 file.")
    assert not showing(held, "Taken as evidence") + showing(held, "Round 1 again")
    assert [knows_the_discussion(call) for call in turns_in(stage.model, 1)] == [True] * 3


async def test_debate_this_goes_on_from_the_answer_once(stage):
    thread, _ = await discussion(stage)
    await mention(stage, thread, "what do you think?")
    answer = await stage.sees(thread, ANSWER)

    await stage.ben.press(answer, "Debate this")
    again = await stage.ann.press(answer, "Debate this")

    assert "has a debate already" in again.text
    held = thread if on_discord(stage) else (await stage.sees(stage.channel, "Asked by")).thread
    await stage.brief(held)
    assert len(turns_in(stage.model, 1)) == 3
    assert showing(held, "Alice speaks in call")
    assert knows_the_discussion(stage.model.calls_for("brief")[0])
    assert on_discord(stage) or showing(thread, "The council debated")


async def test_a_thread_that_cannot_be_read_is_said_to_be_so(stage):
    thread, _ = await discussion(stage)
    if on_discord(stage):
        stage.channel.deny("read_message_history")
    else:
        stage.chat.faults.error("missing_scope", "conversations.replies")

    await mention(stage, thread, "should we open late?")

    await stage.sees(thread, ANSWER, "could not be read")
    assert OPENER not in stage.model.calls[0].prompt


async def test_a_follow_up_knows_the_answer_above_it(stage):
    asked = await mention(stage, stage.channel, "should we open late?")
    answer = await answer_to(stage, asked)
    stage.model.on("quick").answer(headline="Until eight")

    if on_discord(stage):
        again = await stage.ben.say(stage.channel, "until what time?", reply_to=answer)
    else:
        again = await mention(stage, asked.thread, "until what time?", stage.ben)

    await answer_to(stage, again, "Until eight")
    assert f"should we open late? It answered: {ANSWER}" in stage.model.calls[-1].prompt


async def test_the_command_posts_one_message_with_its_question(stage):
    await stage.ann.command(stage.channel, "quick", question="Should we open late?")

    answer = await stage.sees(stage.channel, ANSWER, "Ann asked: Should we open late?")
    assert showing(stage.channel, "Quick answer") == [answer]


async def test_a_greeting_gets_help_and_thanks_and_edits_get_nothing(stage):
    for text in ("", "hello!", "thanks!", "// ask it later?"):
        await mention(stage, stage.channel, text)
    asked = await mention(stage, stage.channel, "should we open late?")
    await answer_to(stage, asked)
    await stage.ann.edit(asked, f"{stage.chat.bot_mention} should we open early?")
    await mention(stage, stage.channel, "hola")

    await stage.chat.until(lambda: len(told(stage, "Mention me with a question")) == 3)
    assert len(stage.model.calls) == 4


async def test_a_mention_that_is_heard_twice_is_answered_once(stage):
    asked = await mention(stage, stage.channel, "should we open late?")
    if on_discord(stage):
        stage.chat.gateway.dispatch_message("MESSAGE_CREATE", asked)
    else:
        await stage.chat.delivery.publish(asked.event)

    await answer_to(stage, asked)
    await stage.settled()
    assert len(stage.model.calls) == 4


async def test_an_answer_outlives_a_lost_response_and_a_restart(stage):
    writer = stage.model.on("quick").hold(before_headers=True)
    stage.chat.faults.lose_response("create_message" if on_discord(stage) else "chat.postMessage")
    asked = await mention(stage, stage.channel, "should we open late?")
    await writer.reached()
    await answer_to(stage, asked, "Asking")

    await stage.stop()
    await stage.start()
    await stage.room.app.debates.start(*await stage.room.engine.storage.log.abandoned(2e9))

    answer = await answer_to(stage, asked)
    assert showing(asked.channel if on_discord(stage) else asked.thread, "Quick answer") == [answer]
    assert len(stage.model.calls_for("turn")) == 3


async def test_someone_who_may_not_start_is_told_once_and_nothing_is_read(stage):
    await stage.root.command(stage.channel, "config", starters="admins")
    thread = await new_thread(stage)
    for _ in range(3):
        await mention(stage, thread, "what do you think?")
    asked = await mention(stage, stage.channel, "should we open late?", stage.root)
    await answer_to(stage, asked)

    notices = showing(thread, "⚠") if on_discord(stage) else told(stage, "⚠")
    assert (len(notices), reads(stage), len(stage.model.calls)) == (1, [], 4)


async def test_mentions_count_against_the_rate_limit(stage):
    await stage.stop()
    await stage.start(COUNCIL_RATE_LIMIT=1)
    first = await mention(stage, stage.channel, "should we open late?")
    await answer_to(stage, first)
    for number in range(3):
        await mention(stage, stage.channel, f"or on day {number}?")
    await mention(stage, stage.channel, "hello", stage.ben)

    await stage.chat.until(lambda: told(stage, "Mention me") and told(stage, "Too many"))
    assert (len(told(stage, "Too many")), len(stage.model.calls)) == (1, 4)


@pytest.mark.parametrize(
    ("debated", "asked"),
    [
        ("Should we renew the lease on Mill Lane?", "what did we decide about the lease?"),
        ("¿Renovamos el alquiler del taller?", "¿qué decidimos sobre el alquiler del taller?"),
    ],
)
async def test_what_was_decided_is_answered_with_a_link(stage, debated, asked):
    await stage.seat()
    thread = await stage.deliberate(debated, stage.space.add_channel("premises"), council="Board")
    await stage.brief(thread)
    stage.model.on("quick").answer(asks="an earlier decision", decision="D1", headline="We renew")

    answer = await answer_to(stage, await mention(stage, stage.channel, asked), "We renew")

    assert debated in answer.text
    assert thread.starter.id.replace(".", "") in answer.text
    assert debated in stage.model.calls_for("turn")[-1].prompt


async def test_a_private_decision_is_not_found_from_elsewhere(stage):
    board = stage.space.add_channel("board", private=True)
    await stage.brief(await stage.deliberate("Should we break the lease on Mill Lane?", board))
    before = len(stage.model.calls)
    stage.model.on("quick").answer(asks="an earlier decision")

    asked = await mention(stage, stage.channel, "what did we decide about the lease?")

    await answer_to(stage, asked, "I found no decision")
    assert not any("Mill Lane" in call.prompt for call in stage.model.calls[before:])


async def test_with_no_model_plain_search_finds_the_decision(stage):
    await stage.stop()
    await stage.start(templates=True)
    await stage.ann.command(stage.channel, "deliberate", question="Renew the lease or move?")
    card = await stage.sees(stage.channel, "Renew the lease or move?", " of ")
    await stage.settled()

    found = await mention(stage, stage.channel, "what did we decide about the lease?")
    answer = await answer_to(stage, found, "by plain search", "Demonstration")
    assert card.id.replace(".", "") in answer.text
    missing = await mention(stage, stage.channel, "what did we decide about the van?")
    await answer_to(stage, missing, "No past decision here matches")


@pytest.mark.parametrize("stage", ["slack"], indirect=True)
async def test_another_organisation_gets_nothing_from_the_workspaces_memory(stage):
    await stage.brief(await stage.deliberate("Should we break the lease on Mill Lane?"))
    shared, before = stage.space.add_channel("landlord"), len(stage.model.calls)
    shared.shared = True
    guest = stage.space.add_person("Gus", external=True)

    await answer_to(stage, await mention(stage, shared, "what about the lease?", guest))

    assert not any("Mill Lane" in call.prompt for call in stage.model.calls[before:])


async def test_an_alert_that_starts_a_thread_is_read(stage):
    if on_discord(stage):
        alert = stage.channel.other_bot_shows("Disk is 97% full", "Host: db-2")
        thread = stage.channel.add_thread("Disk", starter=alert, owner=stage.ben)
    else:
        blocks = [{"type": "section", "text": {"type": "mrkdwn", "text": "Disk is 97% full"}}]
        attached = [{"fallback": "Alert", "fields": [{"title": "Host", "value": "db-2"}]}]
        alert = await stage.channel.other_bot_says("Alert", blocks=blocks, attachments=attached)
        thread = alert.thread

    await answer_to(stage, await mention(stage, thread, "what should we do?"))

    assert "Deploy bot: Disk is 97% full" in stage.model.calls[0].prompt
    assert "Host: db-2" in stage.model.calls[0].prompt


@pytest.mark.parametrize("stage", ["discord"], indirect=True)
@pytest.mark.parametrize("command", ["deliberate", "quick"])
async def test_a_command_in_a_thread_reads_it(stage, command):
    thread, _ = await discussion(stage)

    await stage.ann.command(thread, command, question="Which nights should we keep?")

    await stage.sees(thread, "Read 6 messages")
    assert knows_the_discussion(
        await stage.model.until(lambda: next(iter(stage.model.calls), None))
    )


@pytest.mark.parametrize("stage", ["discord"], indirect=True)
async def test_the_menu_in_a_channel_brings_a_message_and_what_it_replies_to(stage):
    await stage.seat()
    oldest = await stage.root.say(stage.channel, "how are late nights going?")
    first = await stage.ben.say(stage.channel, "late nights take $340", reply_to=oldest)
    await stage.root.say(stage.channel, "who has my pump")
    second = await stage.ann.say(stage.channel, "worth keeping?", reply_to=first)

    await stage.ann.submit((await stage.ann.menu(second, ASK_ABOUT)).form)

    card = await stage.chat.until(
        lambda: next((m for m in stage.channel.messages if m.thread), None)
    )
    await stage.brief(card.thread)
    assert showing(card.thread, "Read 3 messages.")
    assert "Ben: late nights take $340" in stage.model.calls[0].prompt
    assert "pump" not in stage.model.calls[0].prompt


@pytest.mark.parametrize("stage", ["discord"], indirect=True)
async def test_the_menu_on_a_threads_first_message_reads_it_and_links_back(stage):
    thread, _ = await discussion(stage)

    await stage.ann.submit((await stage.ann.menu(thread.starter, ASK_ABOUT)).form)

    card = await stage.sees(stage.channel, "Asked by Ann")
    await stage.sees(thread, "The council debated", card.id, "Read 6 messages")


@pytest.mark.parametrize("stage", ["discord"], indirect=True)
async def test_a_forum_post_is_read_with_its_first_message(stage):
    post = await new_thread(stage, channel=stage.space.add_channel("ideas", kind="forum"))

    await mention(stage, post, "what do you think?")

    await stage.sees(post, ANSWER, "Read 1 message.")
    assert "Ann: Late opening\n  \n  Late opening at the bike shop" in stage.model.calls[0].prompt


@pytest.mark.parametrize("stage", ["discord"], indirect=True)
async def test_a_mention_that_pluralkit_reposts_is_answered_once(stage):
    text = f"{stage.chat.bot_mention} should we open late?"
    await stage.ann.say_through_pluralkit(stage.channel, text, "Annie")

    await stage.sees(stage.channel, ANSWER)
    await stage.settled()
    assert len(stage.model.calls) == 4


@pytest.mark.parametrize("stage", ["discord"], indirect=True)
async def test_a_command_is_acknowledged_before_a_slow_thread_is_read(stage):
    thread, _ = await discussion(stage)
    stage.chat.acknowledge_within = 3
    stage.chat.faults.rate_limit("get_history", retry_after=3.1)

    await stage.ann.command(thread, "quick", question="Which nights should we keep?")

    await stage.sees(thread, ANSWER, "Read 6 messages")


@pytest.mark.parametrize("stage", ["slack"], indirect=True)
async def test_mentions_need_nothing_that_the_first_manifest_lacked(stage):
    stage.space.scopes.discard("app_mentions:read")
    stage.chat.bot_events = {"message.channels", "message.groups"}
    thread = await new_thread(stage, channel=stage.space.add_channel("board", private=True))

    await mention(stage, thread, "what do you think?")

    await stage.sees(thread, ANSWER, "Read 1 message.")

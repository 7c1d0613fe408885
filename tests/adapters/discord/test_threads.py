import pytest

from council_core.domain.debate.summary import Status
from council_core.presentation.messages import explain
from tests.scenarios.stage import QUESTION, showing, turns


@pytest.mark.parametrize("kind", ["text", "forum"])
async def test_in_a_thread_or_forum_post_the_debate_runs_there(stage, kind):
    channel = stage.space.add_channel("ideas", kind=kind)
    thread = await stage.ben.start_thread(channel, "Release day")
    await stage.ben.say(thread, "This was said before anyone asked the council.")
    carol = stage.model.on("turn", member="Carol").hold(before_headers=True)
    await stage.seat(channel=thread)

    await stage.ann.command(thread, "deliberate", question=QUESTION, rounds=0)
    second = await stage.ann.command(thread, "deliberate", question=QUESTION)
    await stage.sees(thread, "Bob speaks")
    await stage.ben.say(thread, f"{stage.ann.mention} ran the load test, and it failed.")
    await stage.sees(thread, "E1", "@Ann ran the load test")
    await stage.brief(thread)

    assert "already holds a running debate" in second.text
    assert carol.calls[0].cancelled
    assert channel.threads == [thread]
    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]
    assert stage.chat.refusals == []


async def test_the_speaker_streams_by_edits(stage):
    speech = "We should ship, because the tests are green and the team is rested. " * 4
    alice = stage.model.on("turn", member="Alice").answer(reasoning=speech).hold()
    await stage.seat({"Alice": "analyst"})
    thread = await stage.deliberate()

    draft = await stage.sees(thread, "We should ship", "▌")
    await stage.sees(stage.channel, "thinking: Alice")
    alice.release()
    await stage.brief(thread)

    assert showing(thread, "We should ship") == [draft]
    assert draft.text.startswith(speech.strip())
    assert "▌" not in thread.transcript()
    assert draft.face.endswith("/26a1.png")


async def test_awkward_names_long_turns_and_long_questions_just_work(stage):
    words = [f"word{n}" for n in range(650)]
    stage.model.on("turn", always=True).answer(reasoning=" ".join(words), answer="Ship on Friday")
    stage.model.on("ballot", always=True).answer(choice="Ship on Friday")
    await stage.seat({"Discord Expert": "analyst", "everyone": "critic"})

    thread = await stage.deliberate("Should we ship " + "very " * 56 + "soon?")
    await stage.brief(thread)

    said = [m for m in thread.messages if m.author.replace("\u200a", "") == "Discord Expert"]
    assert [w for m in said for w in m.text.split() if w.startswith("word")] == words
    assert len(thread.name) <= 100
    assert stage.chat.refusals == []


async def test_a_webhook_deleted_mid_round_is_made_again(stage):
    carol = stage.model.on("turn", member="Carol").answer(reasoning="I have doubts. " * 20).hold()
    await stage.seat()
    thread = await stage.deliberate()
    await stage.sees(thread, "I have doubts.", "▌")

    stage.channel.delete_webhooks()
    carol.release()
    await stage.brief(thread)

    assert len(showing(thread, "I have doubts.", "% sure")) == 1
    assert len(stage.channel.webhooks) == 1
    assert [refusal.code for refusal in stage.chat.refusals] == [10015]


@pytest.mark.parametrize(
    ("theirs", "two_factor", "code"), [(15, False, 30007), (0, True, 60003)], ids=["full", "2fa"]
)
async def test_with_no_webhook_to_be_had_the_bot_speaks_for_members(
    stage, theirs, two_factor, code
):
    stage.space.demands_two_factor = two_factor
    for number in range(theirs):
        stage.channel.add_webhook(f"Theirs {number}")
    await stage.seat()

    thread = await stage.deliberate()
    await stage.brief(thread)

    assert "Council: ⚖️ **Carol**\nCarol speaks" in thread.transcript()
    assert [refusal.code for refusal in stage.chat.refusals].count(code) == 1


async def test_a_webhook_that_was_moved_to_another_channel_is_replaced(stage):
    thread, carol = await stage.held_debate()

    stage.channel.move_webhooks(stage.space.add_channel("random"))
    carol.release()
    await stage.brief(thread)

    assert sorted(turns(thread)) == ["Alice", "Bob", "Carol"]
    assert len(stage.channel.webhooks) == 1


async def test_an_announcement_channel_holds_a_debate_and_each_call_names_its_client(stage):
    news = stage.space.add_channel("news", kind="announcement")
    await stage.seat(channel=news)

    await stage.brief(await stage.deliberate(channel=news))

    agents = {call.user_agent for call in stage.chat.calls if call.group != "interaction"}
    assert {agent.split()[0] for agent in agents} == {"DiscordBot"}
    assert stage.chat.refusals == []


async def test_a_filtered_turn_is_replaced_by_a_note(stage):
    stage.chat.faults.content_filter("Carol speaks")
    await stage.seat()

    thread = await stage.deliberate()
    await stage.brief(thread)

    assert [m.author for m in showing(thread, "could not be posted")] == ["Carol"]


async def test_a_lost_card_or_thread_response_opens_one_of_each(stage):
    await stage.seat()
    for call in ("create_message", "start_thread_from_message", "create_webhook"):
        stage.chat.faults.lose_response(call)
    stage.chat.faults.lose_response("execute_webhook", status=502)

    thread = await stage.deliberate()
    await stage.brief(thread)

    assert showing(stage.channel, QUESTION) == [thread.starter]
    assert len(stage.channel.webhooks) == 1
    assert len({m.text for m in thread.messages}) == len(thread.messages)


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (lambda thread: thread.lock(), "was locked"),
        (lambda thread: thread.parent.deny("view_channel"), "lost a permission"),
        (lambda thread: thread.parent.delete(), "was deleted"),
    ],
)
async def test_losing_the_thread_stops_the_debate_and_says_why(stage, mishap, cause):
    thread, carol = await stage.held_debate()
    stage.model.on("ballot", always=True).hold()
    debate = await stage.debate(thread)

    mishap(thread)
    carol.release()
    await stage.settled()

    ended = await stage.room.ended(debate.id)
    assert ended.status is Status.STOPPED
    assert cause in explain(ended.ending)


async def test_an_archived_thread_is_reopened_from_its_card(stage):
    await stage.seat()
    thread = await stage.deliberate()
    first = await stage.brief(thread)
    thread.archive()

    pressed = await stage.ben.press(thread.starter, "Add evidence")
    await stage.ben.submit(pressed.form, text="See these.", file={"a.txt": b"It is slow."})
    await stage.brief(thread, 2)

    assert first.buttons == []
    assert "It is slow." in stage.model.calls[-1].prompt


async def test_renames_pins_and_bots_are_no_evidence_and_pluralkit_counts_once(stage):
    thread, _ = await stage.held_debate()
    await stage.ben.rename_thread(thread, "The load test failed")
    await stage.ben.pin(thread.messages[0])
    await stage.space.add_person("Deploys", bot=True).say(thread, "Deployed 1.2.")

    await stage.ben.say_through_pluralkit(thread, "Churn is 40%.", "Bee")
    await stage.sees(thread, "E2")
    await stage.brief(thread)

    weighed = (await stage.debate(thread)).admitted
    assert [(piece.author.name, piece.text) for piece in weighed] == [("Bee", "Churn is 40%.")]


async def test_the_card_links_to_the_room(open_stage):
    stage = await (await open_stage()).start(COUNCIL_PUBLIC_URL="https://council.example.com")
    thread, _ = await stage.held_debate()

    [link] = [c["url"] for c in thread.starter.components[0]["components"] if "url" in c]
    assert link.startswith("https://council.example.com/#token=")


async def test_a_link_that_discord_refuses_costs_only_its_button(open_stage):
    stage = await (await open_stage()).start(COUNCIL_PUBLIC_URL="http://council:8080")
    thread, _ = await stage.held_debate()

    assert QUESTION in thread.starter.text
    assert set(thread.starter.buttons) - {"Back an option"} == {"Add evidence", "Stop"}


async def test_a_reply_that_outruns_the_answer_about_its_thread_is_heard(stage):
    stage.chat.faults.lose_response(lambda call: "thread" in call.name)
    stage.model.on("turn").hold(before_headers=True)
    await stage.seat()
    thread = await stage.deliberate()

    await stage.ben.say(thread, "We have 9 bugs.")

    await stage.sees(thread, "E1", "We have 9 bugs.")

"""The real `council serve`, with Discord's rate limits in real time."""

import os

import pytest

from tests.room import TRIO
from tests.scenarios.stage import QUESTION, showing, turns
from tests.scripts import hold_views
from tests.serving import Server
from tests.standins.discord import DiscordStandin

NEWS = "The load test failed at 2000 users."
REAL_MODEL = os.environ.get("COUNCIL_TEST_MODEL_BASE")


async def open_debate(chat, **options):
    space = chat.add_workspace("Acme")
    channel, ann = space.add_channel("general"), space.add_person("Ann")
    await ann.command(channel, "create", name="Board", topic="Releases")
    for name, role in TRIO.items():
        await ann.command(channel, "add", name=name, role=role, perspective="software delivery")
    await ann.command(channel, "deliberate", question=QUESTION, **options)
    [thread] = await chat.until(lambda: channel.threads, 60)
    return ann, thread


async def test_a_debate_with_a_reply_from_create_to_vote(tmp_path, model):
    hold_views(model)
    carol = model.on("turn", member="Carol").hold(before_headers=True)
    async with (
        DiscordStandin(time_scale=1) as chat,
        Server(tmp_path, model.env() | chat.env() | {"COUNCIL_LOG_LEVEL": "debug"}) as server,
    ):
        ann, thread = await open_debate(chat, rounds=0)
        await chat.until(lambda: len(showing(thread, " speaks in", "% sure")) == 2, 90)
        withdrawn = [m.text.splitlines()[0] for m in showing(thread, " speaks in")]
        before = len(model.calls)

        await ann.say(thread, NEWS)
        await chat.until(lambda: showing(thread, "Recommendation"), 60)
        vote = await ann.command(thread.parent, "vote", proposal="Freeze features")

        assert await server.terminate() == 0
    assert chat.refusals == []
    assert carol.calls[0].cancelled
    assert "Recommendation: Ship on Friday" in thread.messages[-1].text
    assert sorted(turns(thread)) == sorted(TRIO)
    assert "approved" in vote.text.lower()
    later = model.calls[before:]
    assert all(NEWS in call.prompt for call in later)
    for speech in withdrawn:
        assert not any(speech in text for text in (thread.transcript(), *(c.prompt for c in later)))
    for private in (chat.token, thread.parent.webhooks[0].token, NEWS, QUESTION):
        assert private not in server.output


@pytest.mark.skipif(not REAL_MODEL, reason="COUNCIL_TEST_MODEL_BASE names no llama.cpp server")
@pytest.mark.timeout(3600)
async def test_a_real_model_reaches_its_brief(tmp_path, capsys):
    settings = {
        "COUNCIL_MODEL": "openai/local",
        "COUNCIL_API_BASE": REAL_MODEL,
        "COUNCIL_API_KEY": "none",
        "COUNCIL_MODEL_TIMEOUT": 900,
    }
    async with DiscordStandin(time_scale=1) as chat, Server(tmp_path, settings | chat.env()):
        ann, thread = await open_debate(chat, rounds=1)
        try:
            first = await chat.until(
                lambda: next((m for m in thread.messages if m.author in TRIO), None), 900
            )
            await ann.say(thread, NEWS)
            await chat.until(lambda: "Stop" not in thread.starter.buttons, 2600)
        finally:
            with capsys.disabled():
                print(f"\n{thread.transcript()}")  # noqa: T201

    assert first.deleted
    assert showing(thread, "E1", NEWS)
    assert showing(thread, "Recommendation", "Cost")
    assert chat.refusals == []

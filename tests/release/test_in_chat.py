"""A chat that 0.1.0 left goes on. Never edit or remake `in_slack/`.

That folder is what 0.1.0's `council serve` left when it was killed in round 2, against the
stand-ins: its database, manifest and API token, and the messages in Slack.
"""

import json
import re
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import jwt
import pytest

from council_bot.secret import installation_secret
from council_bot.services import web
from council_core.domain.debate.summary import Status
from tests.scenarios.slack import SLACK
from tests.scenarios.stage import DISCORD, Stage, turns
from tests.standins.slack.messages import Message

FOLDER = Path(__file__).with_name("in_slack")
LEFT = json.loads((FOLDER / "slack.json").read_text("utf-8"))
[(LINK, DEBATE)] = re.findall(r"#token=([\w.-]+)&debate=(\w+)", json.dumps(LEFT))
SETTINGS = {
    "COUNCIL_PUBLIC_URL": "https://council.example.org",
    "COUNCIL_SECRET": "a secret for this stored installation alone",
}
DISCORD_INVITE = 309774633984


@pytest.fixture
def settings(tmp_path):
    file = shutil.copy(FOLDER / "council.db", tmp_path / "left.db")
    return SETTINGS | {"COUNCIL_DATABASE_URL": f"sqlite:///{file}"}


@asynccontextmanager
async def started(stage, **settings):
    try:
        await stage.start(**settings)
        yield
    finally:
        await stage.stop()


def put_back(stage):
    """Returns the vote's card and the debate's. It is a minute after the kill, on any day."""
    stage.chat.use_manifest(LEFT["manifest"])
    stage._clock.skip(LEFT["killed_at"] + 60 - stage._clock.now())
    stage.chat._last_ts = int(LEFT["killed_at"] * 10**6)
    channel = stage.channel
    for each in LEFT["messages"]:
        message = Message(
            channel,
            person=each["by"] and stage.ben,
            parent=channel.messages[-1] if each["in_thread"] else None,
            **{name: each[name] for name in ("raw_text", "blocks", "persona", "metadata")},
        )
        message.id = each["id"]
        channel.add(message)
    return channel.messages


async def test_a_debate_goes_on_in_its_thread_under_the_old_manifest(open_room, model, settings):
    async with SLACK.standin() as chat:
        stage = Stage(SLACK, chat, open_room, model)
        vote, card = put_back(stage)
        thread, before = card.thread, list(card.thread.messages)
        spoken = [each for each in before if each.persona]
        carol = model.on("turn", member="Carol").hold(before_headers=True)

        async with started(stage, **settings):
            await stage.room.installation.runner.start(DEBATE)
            await carol.reached()
            assert (await stage.ann.press(before[0], "Ask a member")).form
            await stage.ben.press(vote, "Reject")
            await chat.until(lambda: "2 reject" in vote.text)
            carol.release()
            await stage.brief(thread)
            assert len((await stage.debate(thread)).evidence) == 1

    assert stage.channel.messages == [vote, card]
    assert thread.messages[: len(before)] == before
    assert [each.edits for each in spoken] == [0] * 4
    assert turns(thread) == ["Alice", "Bob", "Carol", "Alice", "Carol", "Bob"]
    assert len({each.text for each in thread.messages}) == len(thread.messages)
    assert [call.member for call in model.calls_for("turn")] == ["Carol", "Bob"]
    assert chat.refusals == []


async def test_its_token_and_room_link_are_taken_until_they_expire(open_room, settings):
    installation = (await open_room(**settings)).installation
    secret = installation_secret(installation.settings)

    def renewed(token):
        unexpired = {"verify_exp": False}
        claims = jwt.decode(token, secret, ["HS256"], audience="council", options=unexpired)
        return {"Authorization": f"Bearer {jwt.encode(claims | {'exp': 2**33}, secret)}"}

    transport = httpx.ASGITransport(web.build(installation))
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        answers = [
            (await client.get(path, headers=renewed(token))).status_code
            for token in (LEFT["token"], LINK)
            for path in (f"/api/debates/{DEBATE}", "/api/councils")
        ]
    assert answers == [200, 200, 200, 403]


async def test_discords_old_invite_is_enough_and_an_old_button_works(open_room, model):
    async with DISCORD.standin() as chat:
        stage = Stage(DISCORD, chat, open_room, model)
        stage.space.bot_role.permissions = DISCORD_INVITE
        async with started(stage):
            thread, _ = await stage.held_debate()
            debate = (await stage.debate(thread)).id
            button = {
                "type": 2,
                "style": 4,
                "label": "Stop",
                "custom_id": f"council:stop?debate={debate}",
            }
            row = {"type": 1, "components": [button]}
            await stage.ann.press(thread.post(thread.draft(chat.bot, components=[row])), "Stop")
            assert (await stage.room.ended(debate)).status is Status.STOPPED
    assert chat.refusals == []

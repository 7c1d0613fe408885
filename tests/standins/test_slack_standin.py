"""The Slack stand-in, driven through the real slack-bolt."""

import asyncio
from types import SimpleNamespace

import aiohttp
import pytest
from aiohttp.test_utils import TestServer
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings
from slack_sdk.errors import SlackApiError
from slack_sdk.oauth.installation_store import FileInstallationStore
from slack_sdk.oauth.state_store import FileOAuthStateStore
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from tests.standins.slack import SlackStandin
from tests.standins.slack.blocks import Invalid


def plain(text):
    return {"type": "plain_text", "text": text}


def section(text, **extra):
    return {"type": "section", "text": {"type": "mrkdwn", "text": text, **extra}}


def field(name, **element):
    return {"type": "input", "block_id": name, "label": plain(name), "element": element}


STOP = {"type": "button", "text": plain("Stop"), "action_id": "stop"}
CARD = [section("Ship &amp; see?"), {"type": "actions", "elements": [STOP]}]
FORM = {
    "type": "modal",
    "callback_id": "form",
    "title": plain("Learn"),
    "submit": plain("Save"),
    "blocks": [
        field("text", type="plain_text_input", action_id="v"),
        field("kind", type="static_select", options=[{"text": plain("Fact"), "value": "f"}]),
        field("file", type="file_input", action_id="v") | {"optional": True},
    ],
}


def listen(app, heard):
    @app.command("/council")
    async def command(ack, body, respond, client):
        heard.commands.append(body)
        word, channel = body["text"].split()[0], body["channel_id"]
        if word == "slow":
            return
        await ack(body["text"] if word == "help" else "")
        if word == "learn":
            view = FORM | {"private_metadata": body["response_url"]}
            await client.views_open(trigger_id=body["trigger_id"], view=view)
        elif word == "deliberate":
            await client.chat_postMessage(channel=channel, text="card", blocks=CARD)
        elif word == "export":
            await client.files_upload_v2(channel=channel, filename="a.md", content="# Brief")
        elif word != "help":
            await respond(body["text"])

    @app.view("form")
    async def submitted(ack, view):
        values = view["state"]["values"]
        if values["text"]["v"]["value"] == "bad":
            await ack(response_action="errors", errors={"text": "Say more."})
            return
        await ack()
        names = [file["name"] for file in values["file"]["v"]["files"]]
        await AsyncWebhookClient(view["private_metadata"]).send(text=f"Learned {names}")

    @app.action("stop")
    async def stop(ack, respond):
        await ack()
        await respond("Stopped", replace_original=True)

    @app.shortcut("ask_council")
    async def ask(ack, body, client):
        await ack()
        where = {"channel": body["channel"]["id"], "user": body["user"]["id"]}
        await client.chat_postEphemeral(text=body["message"]["text"], **where)

    @app.event("message")
    async def message(body):
        heard.events.append(body)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
async def chat():
    async with SlackStandin() as chat:
        yield chat


@pytest.fixture
def space(chat):
    return chat.add_workspace("Acme")


@pytest.fixture
def channel(space):
    return space.add_channel("general")


@pytest.fixture
def ann(space):
    return space.add_person("Ann", admin=True)


@pytest.fixture
def client(chat):
    env = chat.env()
    return AsyncWebClient(env["SLACK_BOT_TOKEN"], env["SLACK_API_BASE"], retry_handlers=[])


@pytest.fixture
async def bot(request, chat, client):
    heard = SimpleNamespace(commands=[], events=[])
    app = AsyncApp(client=client, signing_secret=chat.signing_secret)
    listen(app, heard)
    if getattr(request, "param", "socket") == "http":
        async with TestServer(app.web_app()) as server:
            chat.deliver_to(str(server.make_url("/slack/events")))
            yield heard
        return
    handler = AsyncSocketModeHandler(app, chat.env()["SLACK_APP_TOKEN"], ping_interval=0.1)
    await handler.connect_async()
    await chat.connected()
    yield heard
    await handler.close_async()


both_transports = pytest.mark.parametrize("bot", ["socket", "http"], indirect=True)


async def error_of(call):
    with pytest.raises(SlackApiError) as caught:
        await call
    return caught.value.response["error"]


@both_transports
async def test_every_way_of_answering_becomes_a_reply(chat, bot, channel, ann):
    assert (await ann.type(channel, "/council help R&D")).text == "help R&D"
    reply = await ann.command(channel, "create", name="A B", topic="it's up", voting="weighted")
    assert (reply.text, reply.ephemeral) == ('create "A B" it\'s up voting=weighted', True)
    card = await ann.command(channel, "deliberate", question="Ship?")
    assert (card.text, card.buttons, card.ephemeral) == ("Ship & see?", ["Stop"], False)
    assert (await ann.press(card, "Stop")).text == "Stopped"
    assert [(message.buttons, message.edits) for message in channel.messages] == [([], 1)]
    assert (await ann.command(channel, "export")).files == {"a.md": b"# Brief"}
    said = await ann.say(channel, "1 < 2")
    assert (await ann.menu(said, "Ask the council about this")).text == "1 < 2"
    assert chat.refusals == []


@both_transports
async def test_a_form_shows_errors_then_takes_files(chat, bot, channel, ann):
    form = (await ann.command(channel, "learn")).form
    assert (await ann.submit(form, text="bad", kind="Fact")).errors == {"text": "Say more."}
    reply = await ann.submit(form, text="good", kind="f", file={"a.txt": b"a"})
    assert (reply.text, reply.form, chat.refusals) == ("Learned ['a.txt']", None, [])


@both_transports
async def test_message_events_come_in_every_subtype(chat, bot, space, channel, ann):
    thread = (first := await ann.say(channel, "Ship?")).thread
    chat.parents_change_on_reply = False
    said = await ann.say(thread, f"{chat.bot_mention} <!here> a&b example.com")
    await chat.redeliver(said)
    await ann.say(thread, files={"a.txt": b"a"})
    await ann.say(thread, "all", broadcast=True)
    await ann.forward(first, thread)
    await channel.other_bot_says("deployed", thread=thread)
    await chat.unfurl(said)
    await ann.edit(said, "fixed")
    await ann.delete(said)
    await chat.until(lambda: len(bot.events) == 10)
    assert [body["event"].get("subtype") for body in bot.events] == [
        *(None, None, None, "file_share", "thread_broadcast", None, "bot_message"),
        *("message_changed", "message_changed", "message_deleted"),
    ]
    assert bot.events[1] == bot.events[2]
    assert bot.events[1]["event"]["text"] == (
        f"<@{space.bot_user_id}> &lt;!here&gt; a&amp;b <http://example.com|example.com>"
    )
    assert (said.edits, len(thread.messages), channel.threads) == (1, 4, [thread])


@pytest.mark.parametrize("bot", ["http"], indirect=True)
async def test_only_a_fresh_true_signature_passes(chat, bot):
    assert await chat.send_signed() == 200
    assert await chat.send_signed(forged=True) == 401
    assert await chat.send_signed(stale=True) == 401


async def test_a_missing_ack_is_a_refusal(chat, bot, channel, ann):
    chat.ack_seconds = 0.1
    with pytest.raises(AssertionError, match="did not acknowledge"):
        await ann.type(channel, "slow")
    assert [refusal.error for refusal in chat.refusals] == ["not_acknowledged"]


async def test_an_unacknowledged_event_is_retried_three_times(chat, client, channel, ann):
    chat.ack_seconds, chat.time_scale = 0.05, 0.0001
    url = (await client.apps_connections_open(app_token=chat.app_token))["url"]
    async with aiohttp.ClientSession() as http, http.ws_connect(url) as socket:
        assert (await socket.receive_json())["type"] == "hello"
        await ann.say(channel, "hello?")
        assert [(await socket.receive_json())["retry_attempt"] for _ in range(4)] == [0, 1, 2, 3]


async def test_what_is_said_in_an_outage_is_only_in_history(chat, bot, client, channel, ann):
    async with chat.offline():
        missed = await ann.say(channel, "missed")
    await chat.connected()
    await chat.disconnect(resumable=True)
    await chat.disconnect(resumable=False)
    await chat.connected()
    await ann.say(channel, "heard")
    await chat.until(lambda: bot.events)
    assert [body["event"]["text"] for body in bot.events] == ["heard"]
    history = await client.conversations_replies(channel=channel.id, ts=missed.id)
    assert history["messages"][0]["text"] == "missed"


async def test_triggers_and_response_urls_run_out(chat, bot, client, channel, ann):
    for line in ("learn", "help"):
        await ann.type(channel, line)
    used, fresh = bot.commands
    opening = client.views_open(trigger_id=used["trigger_id"], view=FORM)
    assert await error_of(opening) == "exchanged_trigger_id"
    hook = AsyncWebhookClient(used["response_url"])
    assert [(await hook.send(text="x")).status_code for _ in range(6)] == [200] * 5 + [404]
    chat.advance(31 * 60)
    opening = client.views_open(trigger_id=fresh["trigger_id"], view=FORM)
    assert await error_of(opening) == "expired_trigger_id"
    assert (await AsyncWebhookClient(fresh["response_url"]).send(text="x")).status_code == 404


async def test_a_command_cannot_take_back_its_answer(bot, channel, ann):
    await ann.type(channel, "first")
    hook = AsyncWebhookClient(bot.commands[0]["response_url"])
    await hook.send(text="second", replace_original=True)
    await hook.send(delete_original=True)
    assert [message.text for message in channel.ephemerals] == ["first", "second"]


async def test_rich_text_has_limits_of_its_own(client, channel):
    def rich(spans):
        paragraph = {
            "type": "rich_text_section",
            "elements": [{"type": "text", "text": "x"}] * spans,
        }
        return {"text": "x", "blocks": [{"type": "rich_text", "elements": [paragraph]}]}

    where = {"channel": channel.id}
    assert await error_of(client.chat_postMessage(**where, **rich(600))) == "msg_blocks_too_long"
    where["ts"] = (await client.chat_postMessage(**where, **rich(1)))["ts"]
    assert await error_of(client.chat_update(**where, text="x", blocks=CARD)) == "block_mismatch"
    channel.archive()
    assert await error_of(client.chat_update(**where, **rich(2))) == "is_inactive"


@pytest.mark.parametrize(
    ("name", "events", "says"),
    [("x" * 36, "app_uninstalled", "36 characters"), ("x", "message.im", "needs im:history")],
)
def test_a_manifest_that_breaks_a_rule_is_refused(name, events, says):
    manifest = {
        "display_information": {"name": name},
        "features": {"bot_user": {"display_name": "x"}},
        "oauth_config": {"scopes": {"bot": ["commands"]}},
        "settings": {
            "event_subscriptions": {"bot_events": [events]},
            "interactivity": {"is_enabled": True},
        },
    }
    with pytest.raises(Invalid, match=says):
        SlackStandin().use_manifest(manifest)


async def test_an_update_resets_the_persona(chat, client, channel):
    await client.chat_postMessage(channel=channel.id, text="a", username="Bo", icon_emoji=":zap:")
    [message] = channel.messages
    where = {"channel": channel.id, "ts": message.id}
    assert (message.author, message.face) == ("Bo", ":zap:")
    chat.personas_deletable = False
    assert await error_of(client.chat_delete(**where)) == "cant_delete_message"
    assert await error_of(client.chat_update(text="x" * 4001, **where)) == "msg_too_long"
    await client.chat_update(text="b", **where)
    await client.reactions_add(channel=channel.id, timestamp=message.id, name="eyes")
    assert (message.author, message.face, message.reactions) == ("council", None, ["eyes"])


@pytest.mark.parametrize(
    "blocks",
    [
        [section("x" * 3001)],
        [section("")],
        [section("x", emoji=True)],
        [{"type": "divider"}] * 51,
        [{"type": "header", "text": plain("x" * 151)}],
        [{"type": "context", "elements": [plain("x")] * 11}],
        [{"type": "actions", "elements": [STOP, STOP]}],
        [{"type": "actions", "elements": [STOP | {"value": "x" * 2001}]}],
        [{"type": "markdown", "text": "x" * 6001}] * 2,
        [{"type": "rich_text", "elements": [{"type": "text", "text": "x"}]}],
    ],
)
async def test_blocks_that_break_a_rule_are_refused(chat, client, channel, blocks):
    posting = client.chat_postMessage(channel=channel.id, text="x", blocks=blocks)
    assert await error_of(posting) == "invalid_blocks"
    assert (len(chat.refusals), channel.messages) == (1, [])


@pytest.mark.parametrize(
    ("block", "pings"),
    [
        (section("<!channel>"), ["@channel"]),
        (section("@here"), ["@here"]),
        (section("@here &lt;!channel&gt;", verbatim=True), []),
        ({"type": "markdown", "text": "<!everyone>"}, ["@everyone"]),
    ],
)
async def test_pings_are_recorded(chat, client, channel, block, pings):
    await client.chat_postMessage(channel=channel.id, text="x", blocks=[block])
    assert [ping.who for ping in chat.pings] == pings


async def test_membership_and_workspaces_bound_the_bot(chat, client, space, channel):
    def post(where):
        return client.chat_postMessage(channel=where.id, text="x")

    private = space.add_channel("secret", private=True, bot_is_member=False)
    assert await error_of(post(private)) == "channel_not_found"
    assert await error_of(post(chat.add_workspace("B").add_channel("b"))) == "channel_not_found"
    channel.remove_bot()
    assert await error_of(post(channel)) == "not_in_channel"
    await client.conversations_join(channel=channel.id)
    await post(channel)
    channel.archive()
    assert await error_of(post(channel)) == "is_archived"


async def test_scopes_are_enforced_and_their_use_recorded(chat, client, space, channel, ann):
    space.scopes = {"users:read", "files:read"}
    answer = await client.users_info(user=ann.id)
    assert answer["user"]["is_admin"]
    assert answer.headers["x-oauth-scopes"] == "files:read,users:read"
    assert await error_of(client.conversations_info(channel=channel.id)) == "missing_scope"
    assert chat.scopes_used == {"users:read"}


async def test_replies_page_and_outlive_their_parent(client, channel, ann):
    parent = await ann.say(channel, "Ship?")
    for n in range(4):
        tag = {"event_type": "turn", "event_payload": {"n": n}}
        await client.chat_postMessage(
            channel=channel.id, thread_ts=parent.id, text="x", metadata=tag
        )
    await ann.delete(parent)
    pages = await client.conversations_replies(
        channel=channel.id,
        ts=parent.id,
        oldest=parent.thread.messages[0].id,
        limit=2,
        include_all_metadata=True,
    )
    seen = [
        [each.get("subtype") or each["metadata"]["event_payload"]["n"] for each in page["messages"]]
        async for page in pages
    ]
    assert seen == [["tombstone", 1, 2], ["tombstone", 3]]


async def test_a_download_without_the_token_is_a_login_page(client, space, channel, ann):
    message = await ann.say(channel, files={"a.txt": b"figures"})
    url = (await client.files_info(file=message.uploads[0].id))["file"]["url_private"]
    async with aiohttp.ClientSession() as http:
        async with http.get(url, headers={"Authorization": f"Bearer {space.token}"}) as response:
            assert await response.read() == b"figures"
        async with http.get(url) as response:
            assert (response.status, response.content_type) == (200, "text/html")


async def test_a_burst_of_posts_meets_the_rate_limit(chat, client, channel):
    chat.rate_limits = True
    posts = [client.chat_postMessage(channel=channel.id, text="x") for _ in range(4)]
    results = await asyncio.gather(*posts, return_exceptions=True)
    [limited] = [each.response for each in results if isinstance(each, SlackApiError)]
    chat.advance(int(limited.headers["Retry-After"]))
    await client.chat_postMessage(channel=channel.id, text="x")
    assert (limited.status_code, len(channel.messages)) == (429, 4)


async def test_of_the_faults_only_a_lost_response_takes_effect(chat, client, channel):
    chat.faults.rate_limit("chat.postMessage")
    chat.faults.server_error()
    chat.faults.lose_response()
    for error in (SlackApiError, SlackApiError, aiohttp.ClientError):
        with pytest.raises(error):
            await client.chat_postMessage(channel=channel.id, text="x")
    assert (len(channel.messages), chat.refusals) == (1, [])


async def test_random_faults_follow_their_seed(chat, client, ann):
    for _ in range(2):
        chat.faults.at_random(7, 0.5)
        for _ in range(50):
            await asyncio.gather(
                client.chat_postMessage(channel=ann.id, text="x"), return_exceptions=True
            )
    faults = [call.fault for call in chat.calls]
    assert faults[:50] == faults[50:]
    assert set(faults) == {None, "rate_limit", "server_error", "lose_response"}


async def test_a_workspace_installs_and_uninstalls(chat, tmp_path):
    space = chat.add_workspace("New", installed=False)
    ann, store = space.add_person("Ann"), FileInstallationStore(base_dir=str(tmp_path))
    settings = AsyncOAuthSettings(
        client_id=chat.client_id,
        client_secret=chat.client_secret,
        scopes=["commands", "chat:write"],
        installation_store=store,
        state_store=FileOAuthStateStore(expiration_seconds=60, base_dir=str(tmp_path)),
    )
    client = AsyncWebClient(base_url=chat.env(oauth=True)["SLACK_API_BASE"])
    app = AsyncApp(client=client, signing_secret=chat.signing_secret, oauth_settings=settings)
    app.enable_token_revocation_listeners()
    listen(app, SimpleNamespace(commands=[], events=[]))
    async with TestServer(app.web_app()) as server:
        chat.deliver_to(str(server.make_url("/slack/events")))
        assert await chat.install(ann, str(server.make_url("/slack/install"))) == 200
        assert (await ann.command(space.add_channel("a"), "deliberate", question="?")).buttons
        await space.uninstall()
        await chat.until(lambda: not store.find_bot(enterprise_id=None, team_id=space.id))
    assert await error_of(client.auth_test(token=space.token)) == "account_inactive"


async def test_a_malformed_argument_is_a_refusal(chat, client, channel):
    reading = client.conversations_history(channel=channel.id, oldest="yesterday")
    assert await error_of(reading) == "invalid_arguments"
    assert len(chat.refusals) == 1


async def test_a_timeout_shows_the_transcript(chat, channel, ann):
    await ann.say(channel, "Anyone there?")
    with pytest.raises(AssertionError, match="Ann: Anyone there"):
        await chat.until(lambda: False, timeout=0)

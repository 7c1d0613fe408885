"""The Discord stand-in, held to its promises through real discord.py."""

import asyncio
import io
import sys
from contextlib import asynccontextmanager, contextmanager, suppress
from typing import Literal

import aiohttp
import discord
import pytest
import yarl
from discord import app_commands, ui

from tests.standins.discord import DiscordStandin, NotPossible


class Controls(ui.View):
    @ui.button(label="Stop")
    async def halt(self, interaction, _):
        await interaction.response.edit_message(content="Stopped", view=None)

    @ui.button(label="Add evidence")
    async def add(self, interaction, _):
        await interaction.response.send_modal(EvidenceForm())

    @ui.button(label="Continue")
    async def go_on(self, interaction, _):
        await interaction.response.defer()


class EvidenceForm(ui.Modal, title="Evidence"):
    text = ui.Label(text="What you know", component=ui.TextInput(custom_id="text"))
    kind = ui.Label(text="Kind", component=ui.Select(options=[discord.SelectOption(label="fact")]))
    file = ui.Label(text="A file", component=ui.FileUpload(required=False))

    async def on_submit(self, interaction):
        data = await self.file.component.values[0].read()
        seen = f"{self.text.component.value} {self.kind.component.values} {data}"
        await interaction.response.send_message(seen, ephemeral=True)


class Recorder:
    """A small bot that keeps what it hears. `/council run` does whatever `script` says."""

    def __init__(self, chat, content=True):
        intents = discord.Intents(guilds=True, messages=True, message_content=content)
        super().__init__(intents=intents, guild_ready_timeout=0.01)
        self.chat, self.heard, self.script = chat, asyncio.Queue(), None
        self.tree = app_commands.CommandTree(self)
        council = app_commands.Group(name="council", description="A council", guild_only=True)

        @council.command()
        async def create(
            interaction,
            name: str,
            voting: Literal["majority", "weighted"] = "majority",
            weight: float = 1.0,
            file: discord.Attachment | None = None,
        ):
            await interaction.response.defer(ephemeral=True)
            files = [await file.to_file()] if file else []
            await interaction.followup.send(f"{name} {voting} {weight}", files=files)

        @create.autocomplete("name")
        async def suggest(interaction, typed: str):
            return [app_commands.Choice(name=typed.upper(), value=typed)]

        @council.command()
        async def run(interaction):
            await self.script(interaction)

        @self.tree.context_menu(name="Ask the council about this")
        async def ask(interaction, message: discord.Message):
            await interaction.response.send_message(embed=discord.Embed(title=message.content))

        self.tree.add_command(council)

    async def setup_hook(self):
        await self.tree.sync()

    async def before_identify_hook(self, shard_id, *, initial=False):
        """Skip discord.py's five seconds between identifies."""

    async def on_message(self, message):
        self.heard.put_nowait(message)

    async def on_raw_message_edit(self, event):
        self.heard.put_nowait(event)

    async def on_raw_message_delete(self, event):
        self.heard.put_nowait(event)

    async def hears(self):
        return await asyncio.wait_for(self.heard.get(), 5)

    def view_of(self, channel):
        return self.get_channel(int(channel.id))


class Bot(Recorder, discord.Client):
    pass


class ShardedBot(Recorder, discord.AutoShardedClient):
    pass


@asynccontextmanager
async def running(bot):
    async with bot:
        task = asyncio.create_task(bot.start(bot.chat.token))
        await bot.chat.connected(5)
        await bot.wait_until_ready()
        yield bot
    await task


@contextmanager
def refused(chat, code):
    with pytest.raises(discord.HTTPException) as caught:
        yield
    assert caught.value.code == code
    assert chat.refusals.pop().code == code


@pytest.fixture
async def chat(monkeypatch):
    async with DiscordStandin() as chat:
        env = chat.env()
        monkeypatch.setattr(discord.http.Route, "BASE", env["DISCORD_API_BASE"])
        gateway = yarl.URL(env["DISCORD_GATEWAY_URL"])
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        yield chat
        assert chat.refusals == []


@pytest.fixture
def space(chat):
    return chat.add_workspace("Acme")


@pytest.fixture
def channel(space):
    return space.add_channel("general")


@pytest.fixture
def ann(space):
    return space.add_person("Ann")


@pytest.fixture
async def bot(chat, channel, ann):
    async with running(Bot(chat)) as bot:
        yield bot


@pytest.fixture
def general(bot, channel):
    return bot.view_of(channel)


@pytest.fixture
async def hook(general):
    return await general.create_webhook(name="Council")


async def test_a_command_waits_past_the_defer_for_typed_options_and_files(bot, channel, ann):
    file = {"plan.txt": b"ship"}
    reply = await ann.command(channel, "create", name="B", voting="weighted", weight=2, file=file)
    assert (reply.text, reply.ephemeral, reply.files) == ("B weighted 2.0", True, file)
    assert channel.messages == []
    assert await ann.autocomplete(channel, "create", "name", "bo") == {"BO": "bo"}


async def test_a_person_cannot_do_what_the_client_forbids(bot, space, channel, ann):
    secret = space.add_channel("secret", private=True, members=[])
    for place, options, why in [
        (channel, {}, "needs"),
        (channel, {"name": "B", "voting": "dice"}, "not among"),
        (ann.dm, {"name": "B"}, "only offered"),
        (secret, {"name": "B"}, "cannot see"),
    ]:
        with pytest.raises(NotPossible, match=why):
            await ann.command(place, "create", **options)
    assert (await space.add_person("Root", admin=True).command(secret, "create", name="B")).text


async def test_buttons_forms_and_menus_reach_the_bot(chat, hook, channel, ann):
    await hook.send("Card", view=Controls(), wait=True)
    [card] = channel.messages
    form = (await ann.press(card, "Add evidence")).form
    reply = await ann.submit(form, text="It failed", kind="fact", a_file={"log.txt": b"500"})
    assert reply.text == "It failed ['fact'] b'500'"
    chat.silence_wait = 0.01
    assert (await ann.press(card, "Continue")).text == ""
    assert (await ann.press(card, "Stop")).text == "Stopped"
    assert (card.buttons, card.edits) == ([], 1)
    asked = await ann.menu(await ann.say(channel, "Ship?"), "Ask the council about this")
    assert (asked.text, asked.ephemeral) == ("Ship?", False)


async def test_deferring_fixes_who_sees_the_first_followup(bot, channel, ann):
    async def leak(interaction):
        await interaction.response.defer()
        await interaction.followup.send("Oops", ephemeral=True)

    async def replace(interaction):
        await interaction.response.defer()
        await interaction.delete_original_response()
        await interaction.followup.send("Private", ephemeral=True)

    bot.script = leak
    assert not (await ann.command(channel, "run")).ephemeral
    bot.script = replace
    reply = await ann.command(channel, "run")
    assert (reply.text, reply.ephemeral) == ("Private", True)
    assert [message.text for message in channel.messages] == ["Oops"]


async def test_an_interaction_is_answered_once_and_in_time(chat, bot, channel, ann):
    waiting = asyncio.Queue()
    bot.script = waiting.put
    command = asyncio.create_task(ann.command(channel, "run"))
    interaction = await waiting.get()
    with refused(chat, 10015):
        await interaction.followup.send("Too early")
    await interaction.response.send_message("Once", view=Controls(), ephemeral=True)
    with refused(chat, 40060):
        await discord.InteractionResponse(interaction).send_message("Twice")
    assert (await ann.press(await command, "Stop")).text == "Stopped"
    chat.token_lifetime = 0
    with refused(chat, 50027):
        await interaction.edit_original_response(content="Expired")

    chat.acknowledge_within = 0.02
    with pytest.raises(AssertionError, match="did not respond"):
        await ann.command(channel, "run")
    with refused(chat, 10062):
        await (await waiting.get()).response.send_message("Late")


@pytest.mark.parametrize(
    "change",
    [
        {"name": "Two Words"},
        {"description": "x" * 101},
        {"options": [{"type": 1, "name": f"n{n}", "description": "d"} for n in range(26)]},
        {"options": [{"type": 3, "name": "n", "description": "d", "max_length": 6001}]},
        {"options": [{"type": 3, "name": "n", "description": "d", "max_length": 0}]},
        {"options": [{"type": 5, "name": "n", "description": "d", "autocomplete": True}]},
        {"options": [{"type": 4, "name": "n", "description": "d", "max_value": 2**53}]},
        {"integration_types": [2]},
    ],
)
async def test_sync_refuses_a_bad_command(chat, bot, change):
    with refused(chat, 50035):
        command = {"name": "council", "description": "d"} | change
        await bot.http.bulk_upsert_global_commands(bot.application_id, [command])


async def test_personas_speak_in_a_thread_and_echo(chat, bot, general, hook, channel, ann):
    card = await general.send("Ship?")
    made = await card.create_thread(name="Ship?")
    face = "https://example.com/critic.png"
    turn = await hook.send("No", username="Critic", avatar_url=face, thread=made, wait=True)
    with refused(chat, 10008):
        await hook.edit_message(turn.id, content="Without thread_id")
    await turn.edit(content="Not yet")
    [thread] = channel.threads
    said = await ann.say(thread, "Why?")
    await made.get_partial_message(int(said.id)).add_reaction("✅")

    assert thread.transcript() == "# Ship?\n\nCouncil: Ship?\n\nCritic: Not yet\n\nAnn: Why?\n✅"
    first = thread.messages[0]
    assert (first.face, first.from_bot, first.edits, said.from_bot) == (face, True, 1, False)
    while (echo := await bot.hears()).__class__ is not discord.Message or not echo.webhook_id:
        pass
    assert (echo.author.name, echo.application_id) == ("Critic", bot.application_id)
    await turn.delete()
    assert thread.messages == [said]
    with refused(chat, 160004):
        await card.create_thread(name="Again")


async def test_archived_locked_and_deleted_threads(chat, general, channel):
    made = await (await general.send("Card")).create_thread(name="T")
    [thread], note = channel.threads, await made.send("Note")
    thread.archive()
    with refused(chat, 50083):
        await note.edit(content="Edited")
    await made.send("Sending unarchives")
    await note.edit(content="Edited")
    thread.lock()
    with refused(chat, 160005):
        await made.send("Locked")
    with refused(chat, 160005):
        await note.edit(content="Locked")
    thread.delete()
    with refused(chat, 10003):
        await made.send("Gone")


async def test_forums_voice_and_direct_messages(chat, bot, space, ann):
    forum, voice = space.add_channel("ideas", kind="forum"), space.add_channel("v", kind="voice")
    post = await ann.start_thread(forum, "Idea", "First")
    assert (await bot.hears()).channel.parent.type is discord.ChannelType.forum
    hook = await bot.view_of(forum).create_webhook(name="Council")
    with refused(chat, 220001):
        await hook.send("Where?")
    await hook.send("Here", thread=bot.view_of(post))
    assert [message.text for message in post.messages] == ["First", "Here"]
    await bot.hears()
    with refused(chat, 50024):
        await (await bot.view_of(voice).send("Card")).create_thread(name="T")
    await bot.hears()
    await ann.say(ann.dm, "Psst")
    await (await bot.hears()).channel.send("Hello")
    assert ann.dm.messages[-1].text == "Hello"


@pytest.mark.parametrize(
    ("message", "code"),
    [
        ({"content": "x" * 2001}, 50035),
        ({"content": " "}, 50006),
        ({"embed": discord.Embed(title="x" * 257)}, 50035),
        ({"embeds": [discord.Embed(description="x" * 3001)] * 2}, 50035),
        ({"content": "Hi", "username": "The DISCORD fan"}, 50035),
        ({"content": "Hi", "username": "x" * 81}, 50035),
        ({"content": "Hi", "avatar_url": "⚡"}, 50035),
    ],
)
async def test_a_message_over_a_limit_is_refused(chat, hook, channel, message, code):
    with refused(chat, code):
        await hook.send(**message)
    await hook.send("🙂" * 2000)
    assert len(channel.messages) == 1


async def test_components_and_uploads_have_limits(chat, general, channel):
    with refused(chat, 50035):
        await general.send(view=ui.View().add_item(ui.Button(label="x" * 81)))
    with refused(chat, 40005):
        await general.send(file=discord.File(io.BytesIO(bytes(10 * 2**20 + 1)), "big.bin"))
    await general.send(view=ui.LayoutView().add_item(ui.Container(ui.TextDisplay("Layout"))))
    assert [message.text for message in channel.messages] == ["Layout"]


async def test_webhooks_are_capped_and_can_vanish(chat, general, hook, channel):
    for _ in range(14):
        channel.add_webhook("Another app's", "42")
    assert [found.id for found in await general.webhooks() if found.token] == [hook.id]
    with refused(chat, 30007):
        await general.create_webhook(name="One more")
    channel.delete_webhooks()
    with refused(chat, 10015):
        await hook.send("Hi")


async def test_permissions_bind_the_bot(chat, bot, general, channel, ann):
    channel.deny("manage_webhooks", "read_message_history")
    await ann.say(channel, "Hi")
    await bot.hears()
    assert not general.permissions_for(general.guild.me).manage_webhooks
    assert [message async for message in general.history()] == []
    with refused(chat, 50013):
        await general.webhooks()
    channel.deny("view_channel")
    with refused(chat, 50001):
        await bot.fetch_channel(general.id)


async def test_a_channel_that_the_bot_cannot_view_is_obfuscated(bot, general, channel):
    channel.deny("view_channel")

    await bot.wait_for("guild_channel_update", timeout=5)

    assert general.name == "___hidden___"
    assert not general.permissions_for(general.guild.default_role).view_channel


async def test_a_form_has_no_disabled_or_emptiable_required_menu(chat, bot, channel, ann):
    async def script(interaction):
        for fault in ({"disabled": True}, {"min_values": 0}):
            menu = ui.Select(options=[discord.SelectOption(label="fact")], **fault)
            form = ui.Modal(title="Evidence").add_item(ui.Label(text="Kind", component=menu))
            with refused(chat, 50035):
                await interaction.response.send_modal(form)
        await interaction.response.send_message("Both were refused")

    bot.script = script
    assert (await ann.command(channel, "run")).text == "Both were refused"


async def test_pings_follow_allowed_mentions(chat, general, hook, ann):
    text = f"@everyone {ann.mention}"
    quiet = await general.send(text, allowed_mentions=discord.AllowedMentions.none())
    assert chat.pings == []
    await hook.send(text)
    await quiet.edit(content=text)
    assert [ping.who for ping in chat.pings] == ["Ann", "@everyone", "Ann"]


async def test_history_pages_in_both_directions(general, channel, ann):
    said = [await ann.say(channel, str(n)) for n in range(230)]
    await ann.delete(said.pop(50))
    texts = [message.text for message in said]
    assert [m.content async for m in general.history(limit=None)] == texts[::-1]
    after = discord.Object(said[9].id)
    assert [m.content async for m in general.history(limit=None, after=after)] == texts[10:]


async def test_what_people_do_arrives_as_on_discord(chat, bot, channel, ann):
    said = await ann.say(channel, "See this", files={"a.txt": b"data"})
    heard = await bot.hears()
    assert (heard.author.display_name, await heard.attachments[0].read()) == ("Ann", b"data")
    await chat.unfurl(said)
    assert (await bot.hears()).message.edited_at is None
    await ann.edit(said, "See that")
    assert (await bot.hears()).message.edited_at is not None
    await ann.forward(said, channel)
    forward = await bot.hears()
    assert (forward.content, forward.message_snapshots[0].content) == ("", "See that")
    await ann.pin(said)
    assert (await bot.hears()).message.pinned
    assert (await bot.hears()).type is discord.MessageType.pins_add
    await ann.say_through_pluralkit(channel, "Hi", "Alter")
    original, repost, deletion = [await bot.hears() for _ in range(3)]
    assert (repost.application_id, deletion.message_id) == (466378653216014359, original.id)


async def test_an_expired_attachment_needs_its_message_fetched_again(chat, bot, channel, ann):
    chat.attachment_lifetime = -1
    await ann.say(channel, files={"a.txt": b"data"})
    heard = await bot.hears()
    with pytest.raises(discord.NotFound):
        await heard.attachments[0].read()
    assert chat.refusals.pop().code == 404
    chat.attachment_lifetime = 60
    assert await (await heard.fetch()).attachments[0].read() == b"data"


async def test_content_needs_its_intent(chat, channel, ann):
    chat.message_content = False
    async with Bot(chat) as bot:
        with pytest.raises(discord.PrivilegedIntentsRequired):
            await bot.start(chat.token)
    assert chat.refusals.pop().code == 4014
    async with running(Bot(chat, content=False)) as bot:
        assert not bot.application.flags.gateway_message_content_limited
        await ann.say(channel, "Hidden", files={"a.txt": b"data"})
        await ann.say(channel, f"{chat.bot_mention} shown")
        hidden, shown = await bot.hears(), await bot.hears()
        assert (hidden.content, hidden.attachments) == ("", [])
        assert (await hidden.fetch()).content == ""
        assert shown.content.endswith("shown")


async def test_each_guild_is_served_by_its_own_shard(chat):
    chat.shards = 2
    spaces = [chat.add_workspace(str(n)) for n in range(6)]
    async with running(ShardedBot(chat)) as bot:
        for space in spaces:
            await space.add_person("Ann").say(space.add_channel("general"), space.name)
            assert (await bot.hears()).guild.name == space.name
        await chat.disconnect()
        await chat.connected()
    assert {guild.shard_id for guild in bot.guilds} == {0, 1}
    assert (bot.heard.empty(), chat.gateway.resumes) == (True, 2)


@pytest.mark.parametrize(("resumable", "first_heard"), [(True, "Missed"), (False, "Live")])
async def test_only_a_resume_replays_missed_events(chat, bot, channel, ann, resumable, first_heard):
    async with chat.offline(resumable):
        await ann.say(channel, "Missed")
    await chat.connected()
    await ann.say(channel, "Live")
    assert (await bot.hears()).content == first_heard
    assert [m.content async for m in bot.view_of(channel).history()] == ["Live", "Missed"]


async def test_rate_limit_headers_keep_discord_py_under_the_webhook_limit(chat, hook):
    chat.limits.time_scale = 0.1
    for n in range(6):
        await hook.send(str(n))
    posts = [call for call in chat.calls if call.name == "execute_webhook"]
    assert [call.status for call in posts] == [204] * 6
    assert posts[5].at - posts[0].at >= 0.2


@pytest.mark.parametrize(
    ("method", "webhooks", "allowed", "scope"),
    [("POST", 1, 5, "user"), ("POST", 15, 30, "shared"), ("GET", 15, 50, "global")],
)
async def test_a_client_that_ignores_limits_gets_429(
    chat, channel, method, webhooks, allowed, scope
):
    chat.limits.time_scale = 100
    base = chat.env()["DISCORD_API_BASE"]
    hooks = [channel.add_webhook("Hook") for _ in range(webhooks)]
    async with aiohttp.ClientSession() as session:
        for n in range(allowed + 1):
            url = f"{base}/webhooks/{hooks[n % webhooks].id}/{hooks[n % webhooks].token}"
            async with session.request(method, url, json={"content": "Hi"}) as response:
                assert response.ok == (n < allowed)
    assert response.headers["X-RateLimit-Scope"] == scope
    assert chat.refusals.pop().code == 429


async def test_a_lost_response_duplicates_a_webhook_post_but_not_a_nonce(
    chat, general, hook, channel
):
    chat.faults.lose_response("create_message", status=502)
    chat.faults.lose_response("execute_webhook", status=502)
    await asyncio.gather(general.send("Bot"), hook.send("Persona"))
    assert sorted(message.text for message in channel.messages) == ["Bot", "Persona", "Persona"]


async def test_injected_faults_are_not_refusals(chat, general, hook, channel):
    chat.faults.rate_limit(times=2, retry_after=0.01)
    await hook.send("Retried")
    assert [call.status for call in chat.calls[-3:]] == [429, 429, 204]
    chat.faults.server_error("POST /channels", status=503)
    with pytest.raises(discord.DiscordServerError):
        await general.send("Never posted")
    chat.faults.lose_response()
    with pytest.raises(aiohttp.ClientConnectionError):
        await hook.send("Posted anyway")
    chat.faults.content_filter("darn")
    with pytest.raises(discord.HTTPException, match="200000"):
        await hook.send("Darn it")
    assert [message.text for message in channel.messages] == ["Retried", "Posted anyway"]


async def test_random_faults_repeat_with_their_seed(chat, channel):
    hook = channel.add_webhook("Hook")
    url = f"{chat.env()['DISCORD_API_BASE']}/webhooks/{hook.id}/{hook.token}"
    async with aiohttp.ClientSession() as session:
        for _ in range(2):
            chat.faults.clear()
            chat.faults.at_random(seed=7, rate=0.5)
            for _ in range(30):
                with suppress(aiohttp.ClientConnectionError):
                    (await session.post(url, json={"content": "Hi"})).release()
    faults = [call.fault for call in chat.calls]
    assert faults[:30] == faults[30:]
    assert set(faults) == {None, "rate_limit", "server_error", "lose_response"}


async def test_a_timeout_shows_the_transcripts_and_refusals(chat, general, channel, ann):
    await ann.say(channel, "Anyone?")
    with refused(chat, 50006):
        try:
            await general.send(" ")
        finally:
            with pytest.raises(AssertionError, match=r"(?s)Ann: Anyone\?.*50006"):
                await chat.until(lambda: channel.threads, timeout=0.01)


SEPARATE_BOT = """
import os, discord, yarl
discord.http.Route.BASE = os.environ["DISCORD_API_BASE"]
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(os.environ["DISCORD_GATEWAY_URL"])
client = discord.AutoShardedClient(intents=discord.Intents.default())
tree = discord.app_commands.CommandTree(client)
client.setup_hook = tree.sync

@tree.command()
async def where(interaction):
    await interaction.response.send_message(interaction.guild.name)

client.run(os.environ["DISCORD_TOKEN"])
"""


async def test_a_bot_in_another_process_needs_only_the_environment(chat, channel, ann):
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-c", SEPARATE_BOT, env=chat.env()
    )
    try:
        await chat.connected()
        assert (await ann.command(channel, "where")).text == "Acme"
    finally:
        process.kill()
        await process.wait()
    await chat.until(lambda: not chat.gateway.up)

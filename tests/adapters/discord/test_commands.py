import pytest

from council_adapters.discord.commands import responses
from council_core.commands import COMMANDS
from council_core.domain.people import Surface
from tests.scenarios.stage import QUESTION
from tests.standins.discord import NotPossible
from tests.standins.models import Failure


async def test_every_command_is_offered_with_its_options_and_suggestions(stage):
    [slash, _, _] = stage.chat.commands[None]
    offered = {sub["name"]: [o["name"] for o in sub["options"]] for sub in slash["options"]}
    assert offered.keys() == {
        name for name, each in COMMANDS.items() if each.is_typed_on(Surface.DISCORD)
    }
    assert offered["add"] == ["name", "role", "perspective", "weight", "model", "avatar", "council"]

    await stage.seat()
    ann, channel = stage.ann, stage.channel
    assert await ann.autocomplete(channel, "remove", "name", "car") == {"Carol": "Carol"}
    assert "devil_advocate" in (await ann.autocomplete(channel, "add", "role", "devil")).values()
    assert len(await ann.autocomplete(channel, "add", "role")) == 25
    for name in ("help", "usage", "list", "history", "show"):
        reply = await ann.command(channel, name)
        assert reply.text
        assert "⚠" not in reply.text
    assert stage.chat.refusals == []


async def test_deleting_asks_first_and_only_the_creator_may(stage):
    await stage.seat()
    asked = await stage.ann.command(stage.channel, "delete")

    refused = await stage.ben.command(stage.channel, "delete")
    done = await stage.ann.press(asked, "Delete")

    assert refused.ephemeral
    assert "Only the creator" in refused.text
    assert done.message is asked.message
    assert (done.text, done.buttons) == ("Deleted **Board**.", [])


async def test_manage_server_makes_an_admin(stage):
    managers = stage.space.add_role("Managers", permissions=1 << 5)
    manager = stage.space.add_person("Meg", roles=[managers])

    assert "Only admins" in (await stage.ben.command(stage.channel, "config")).text
    assert "Only admins" not in (await manager.command(stage.channel, "config")).text


async def test_a_slow_answer_is_public_and_a_slow_error_is_not(stage, monkeypatch):
    monkeypatch.setattr(responses, "GRACE", 0)
    await stage.seat()
    held = await stage.ann.command(stage.channel, "vote", proposal="Freeze features")
    stage.model.on("vote", always=True).fail(Failure.BAD_KEY)

    failed = await stage.ann.command(stage.channel, "vote", proposal="Thaw features")

    assert not held.ephemeral
    assert "Freeze features" in held.text
    assert failed.ephemeral
    assert "key" in failed.text
    assert stage.channel.messages[-1] is held.message
    assert stage.chat.refusals == []


@pytest.mark.parametrize("grace", [0, 2])
async def test_an_export_is_a_private_file(stage, monkeypatch, grace):
    await stage.seat()
    await stage.deliberate()
    monkeypatch.setattr(responses, "GRACE", grace)

    reply = await stage.ann.command(stage.channel, "export")

    [content] = reply.files.values()
    assert reply.ephemeral
    assert QUESTION in content.decode()


async def test_learning_shows_its_progress(open_stage, monkeypatch):
    monkeypatch.setattr(responses, "GRACE", 0)
    stage = await (await open_stage()).start(COUNCIL_EMBEDDING_MODEL="openai/embedder")
    await stage.room.installation.embedder.embed(["Loading litellm takes seconds."])
    book = "\n\n".join(f"Rule {n} is about shipping. " * 40 for n in range(80))

    reply = await stage.ann.command(stage.channel, "learn", file={"rules.txt": book.encode()})

    await stage.chat.until(lambda: "Learned **rules.txt**" in reply.text)
    assert any("Learning: " in str(call.body) for call in stage.chat.calls)


async def test_a_missing_permission_is_named_before_anything_is_spent(stage):
    stage.channel.deny("manage_webhooks", "create_public_threads")
    voice = stage.space.add_channel("lounge", kind="voice")

    lacking = await stage.ann.command(stage.channel, "deliberate", question=QUESTION)
    threadless = await stage.ann.command(voice, "deliberate", question=QUESTION)

    assert lacking.ephemeral
    assert "needs Create Public Threads and Manage Webhooks" in lacking.text
    assert "text channel, a thread or a forum post" in threadless.text
    assert stage.model.calls == []
    assert "No debates yet" in (await stage.ann.command(stage.channel, "history")).text


async def test_the_menu_takes_the_messages_file_along(stage):
    await stage.seat()
    files = {"plan.txt": b"The rollback takes four hours."}
    message = await stage.ben.say(stage.channel, f"Is this safe, {stage.ann.mention}?", files)

    opened = await stage.ann.menu(message, "Ask the council about this")
    await stage.ann.submit(opened.form)

    [call, *_] = await stage.model.until(lambda: stage.model.calls_for("turn"))
    assert "Is this safe, @Ann?" in call.prompt
    assert "The rollback takes four hours." in call.prompt


async def test_direct_messages_are_off_unless_turned_on(open_stage):
    stage = await (await open_stage()).start()
    dm = stage.ann.dm
    with pytest.raises(NotPossible):
        await stage.ann.command(dm, "help")
    await stage.stop()

    await stage.start(COUNCIL_DIRECT_MESSAGES=True)
    carol = stage.model.on("turn", member="Carol").hold(before_headers=True)
    await stage.seat(channel=dm)
    await stage.ann.command(dm, "deliberate", question=QUESTION, rounds=0)
    await carol.reached()
    await stage.ann.say(dm, "The load test failed.")
    await stage.brief(dm)

    assert "⚖️ **Carol**\nCarol speaks" in dm.transcript()
    assert "**E1** from **Ann**" in dm.transcript()
    assert stage.chat.refusals == []


async def test_an_answer_that_a_filter_blocks_is_explained(stage):
    stage.chat.faults.content_filter("Releases")

    reply = await stage.ann.command(stage.channel, "create", name="Board", topic="Releases")

    assert reply.ephemeral
    assert "filter blocked the answer" in reply.text


async def test_a_private_thread_must_let_the_bot_in_first(stage):
    await stage.seat()
    thread = stage.channel.add_thread("Leads", owner=stage.ann, kind="private_thread")

    refused = await stage.ann.command(thread, "deliberate", question=QUESTION)
    assert "Mention it here" in refused.text
    assert stage.model.calls == []

    await stage.ann.say(thread, stage.chat.bot.mention)
    await stage.ann.command(thread, "deliberate", question=QUESTION, rounds=0)
    await stage.brief(thread)
    assert stage.chat.refusals == []


async def test_commands_are_for_servers_that_have_the_bot(stage):
    assert [each["integration_types"] for each in stage.chat.commands[None]] == [[0], [0], [0]]
    stage.chat.gateway.dispatch("GUILD_DELETE", {"id": stage.space.id}, stage.space)

    refused = await stage.ann.command(stage.channel, "deliberate", question=QUESTION)

    assert "invite link" in refused.text
    assert stage.model.calls == []


async def test_the_menus_form_holds_the_message_that_it_was_opened_on(stage):
    await stage.seat()
    first = await stage.ben.say(stage.channel, "Should we hire?")
    second = await stage.ben.say(stage.channel, QUESTION)
    await stage.ann.menu(first, "Ask the council about this")

    opened = await stage.ann.menu(second, "Ask the council about this")
    await stage.ann.submit(opened.form)

    [thread] = await stage.chat.until(lambda: stage.channel.threads)
    assert thread.name == QUESTION


async def test_a_suggestion_that_arrives_as_its_label_is_understood(stage):
    ann, channel = stage.ann, stage.channel

    async def label(command, option, typed=""):
        return list(await ann.autocomplete(channel, command, option, typed))[-1]

    await stage.seat()
    await stage.brief(await stage.deliberate())
    board, role = await label("add", "council"), await label("add", "role", "devil")
    added = await ann.command(channel, "add", name="Di", role=role, perspective="x", council=board)
    exported = await ann.command(channel, "export", debate=await label("export", "debate"))

    assert "Di" in added.text
    assert "⚠" not in added.text
    assert len(exported.files) == 1


async def test_a_file_keeps_the_name_that_discord_cuts_down(stage):
    for name in ("План работ.txt", "v1.2 notes.txt", "plain.txt"):
        reply = await stage.ann.command(stage.channel, "learn", file={name: name.encode() * 9})

        assert f"Learned **{name}**" in reply.text


@pytest.mark.parametrize("grace", [0, 2])
async def test_a_file_that_discord_refuses_is_explained(stage, monkeypatch, grace):
    await stage.seat()
    await stage.deliberate()
    stage.space.uploads_limited = True
    monkeypatch.setattr(responses, "GRACE", grace)

    reply = await stage.ann.command(stage.channel, "export")

    assert reply.ephemeral
    assert "would not take the file" in reply.text


async def test_a_channel_that_is_hidden_from_the_bot_names_the_permission(stage):
    stage.channel.deny("view_channel")

    refused = await stage.ann.command(stage.channel, "deliberate", question=QUESTION)

    assert "needs View Channel" in refused.text

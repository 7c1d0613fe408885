import pytest
from discord import Client
from fastapi import FastAPI

from council_adapters.diagnosis import Health
from council_bot.services import discord
from tests.refusals import refused
from tests.standins.discord.model import INVITE_PERMISSIONS, Permission


@pytest.fixture(autouse=True)
def identify_at_once(monkeypatch):
    async def no_wait(*_, **__):
        """Discord wants five seconds between sessions, and the stand-in does not."""

    monkeypatch.setattr("discord.Client.before_identify_hook", no_wait)


async def test_a_bad_token_or_a_missing_intent_stops_the_start_and_names_the_fix(open_stage):
    with refused(match="Reset the token"):
        await (await open_stage()).start(DISCORD_TOKEN="wrong")
    with refused(match="Message Content Intent"):
        await (await open_stage(message_content=False)).start()


@pytest.mark.parametrize(
    ("setting", "fix"),
    [
        ({"interactions_endpoint_url": "https://old.example.com"}, "Interactions Endpoint URL"),
        ({"integration_types_config": {"1": {}}}, "Guild Install"),
    ],
)
async def test_a_portal_setting_that_disables_commands_is_named(
    open_stage, open_room, setting, fix
):
    stage = await open_stage()
    stage.chat.portal |= setting
    room = await open_room(templates=True, **stage.chat.env())

    [fault] = [c for c in await discord.checks(room.installation) if c.health is Health.BAD]

    assert fix in fault.text
    with refused(match=fix):
        await stage.start()


async def test_commands_that_discord_refuses_stop_the_start_with_its_reason(open_stage):
    stage = await open_stage()
    stage.chat.commands_created[None] = 200

    with refused(match=r"refused Council's commands.*daily"):
        await stage.start()


async def test_an_outage_at_the_start_is_retried(open_stage):
    stage = await open_stage()
    stage.chat.faults.server_error("get_self", status=503)

    await stage.start()

    assert "No debates yet" in (await stage.ann.command(stage.channel, "history")).text


@pytest.mark.parametrize("resumable", [True, False])
async def test_a_reply_during_a_gateway_drop_is_taken_once(stage, resumable):
    thread, _ = await stage.held_debate()

    async with stage.chat.offline(resumable):
        await stage.ben.say(thread, "The load test failed.")
    await stage.brief(thread)

    assert stage.chat.gateway.resumes == int(resumable)
    assert len((await stage.debate(thread)).evidence) == 1


async def test_a_thread_is_read_back_only_once_its_servers_roles_have_come(stage, monkeypatch):
    await stage.root.command(stage.channel, "config", evidence="admins")
    thread, _ = await stage.held_debate()
    wait_for = Client.wait_for

    def arrive_when_awaited(*arguments, **options):
        stage.space.arrive()
        return wait_for(*arguments, **options)

    monkeypatch.setattr(Client, "wait_for", arrive_when_awaited)
    async with stage.chat.offline(resumable=False):
        stage.space.available = False
        await stage.root.say(thread, "The load test failed.")

    await stage.sees(thread, "E1", "The load test failed.")


async def test_the_gateway_setting_wins_over_the_address_that_discord_gives(open_stage):
    stage = await open_stage()
    real = stage.chat.gateway_url
    stage.chat.gateway_url = real.replace("/gateway", "/around-the-proxy")
    await stage.start(DISCORD_GATEWAY_URL=real)

    await stage.chat.disconnect()

    await stage.chat.until(lambda: stage.chat.gateway.resumes)
    assert stage.chat.refusals == []


async def test_it_runs_as_many_shards_as_discord_asks_for(open_stage):
    stage = await open_stage(shards=2)
    other = stage.chat.add_workspace("Globex")
    lobby, zed = other.add_channel("lobby"), other.add_person("Zed")
    await stage.start()

    assert stage.chat.gateway.identifies == 2
    assert "No debates yet" in (await zed.command(lobby, "history")).text


async def test_doctor_names_what_is_missing_and_gives_the_invite_link(open_stage, open_room):
    chat = (await open_stage(message_content=False)).chat
    chat.add_workspace("Globex", bot_permissions=INVITE_PERMISSIONS ^ Permission.manage_webhooks)

    async def examine(**settings):
        room = await open_room(templates=True, **settings)
        return await discord.checks(room.installation)

    found = await examine(**chat.env())
    [intent, permission] = [check.text for check in found if check.health is Health.BAD]
    assert "Message Content Intent" in intent
    assert "In Globex, the bot lacks Manage Webhooks" in permission
    assert f"permissions={INVITE_PERMISSIONS}" in found[-1].to_copy
    assert chat.gateway.identifies == 0

    [refused] = await examine(**chat.env() | {"DISCORD_TOKEN": "wrong"})
    [off] = await examine()
    assert (refused.health, off.health) == (Health.BAD, Health.NOTE)


async def test_doctor_sees_every_server_and_an_invite_link_that_cannot_work(open_stage, open_room):
    chat = (await open_stage()).chat
    chat.portal["bot_require_code_grant"] = True
    for _ in range(200):
        chat.add_workspace("Acme")
    room = await open_room(templates=True, **chat.env())

    found = await discord.checks(room.installation)

    [fault] = [check.text for check in found if check.health is Health.BAD]
    assert "Requires OAuth2 Code Grant" in fault
    assert "201 servers" in found[-1].text


async def test_an_address_without_a_scheme_is_named(open_room):
    room = await open_room(templates=True, DISCORD_TOKEN="t", DISCORD_API_BASE="proxy:8080")

    with refused(match="DISCORD_API_BASE must be a whole address"):
        discord.running(room.installation, FastAPI())

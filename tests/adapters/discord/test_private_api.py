"""What we take from discord.py without its promise. One of these failing means that it changed."""

import re
from pathlib import Path

import discord
import pytest
from discord.http import Route

import council_adapters.discord
from council_adapters.discord import private_api
from council_adapters.discord.config import Client, Config
from council_adapters.discord.doctor import signed_in
from tests.standins.discord import DiscordStandin
from tests.standins.discord.gateway import IDENTIFIES_A_DAY
from tests.standins.discord.model import INVITE_PERMISSIONS


@pytest.fixture
async def chat():
    async with DiscordStandin(shards=2) as chat:
        yield chat


@pytest.fixture
async def client(chat):
    async with signed_in(Config(chat.token, "", chat.env()["DISCORD_API_BASE"])) as client:
        yield client


def test_no_other_file_uses_a_private_name():
    private = re.compile(r"\.http\b|\._state\b|\.warn_")
    files = Path(council_adapters.discord.__file__).parent.rglob("*.py")
    assert [each.name for each in files if private.search(each.read_text())] == ["private_api.py"]


@pytest.mark.parametrize(
    ("base", "expected"),
    [
        ("http://127.0.0.1:1/", "http://127.0.0.1:1/api/v10/gateway"),
        ("http://127.0.0.1:1/v10/", "http://127.0.0.1:1/v10/gateway"),
        (None, "https://discord.com/api/v10/gateway"),
    ],
)
def test_calls_are_addressed_to_the_api_base(base, expected):
    private_api.use_api(base)
    assert Route("GET", "/gateway").url == expected


async def test_sockets_open_at_the_gateway_that_was_set(chat, client):
    private_api.use_gateway(client, chat.gateway_url)
    async with await client.http.ws_connect(f"{chat.url}/nowhere?v=10&encoding=json") as socket:
        assert (await socket.receive_json())["op"] == 10  # hello


async def test_a_new_client_does_not_warn_about_voice(caplog, monkeypatch):
    for name in ("warn_nacl", "warn_dave"):
        monkeypatch.setattr(discord.VoiceClient, name, True)
    Client(Config("token", ""))
    assert caplog.records == []


async def test_commands_are_registered_from_their_json(chat, client):
    await private_api.replace_commands(client, [{"name": "ping", "description": "Ping"}])
    assert [each["name"] for each in chat.commands[None]] == ["ping"]


async def test_the_gateways_allowance_includes_its_shards(client):
    assert await private_api.gateway_allowance(client) == (2, IDENTIFIES_A_DAY, 86_400)


async def test_servers_come_with_their_permissions_from_every_page(chat, client, monkeypatch):
    monkeypatch.setattr(private_api, "SERVERS_A_PAGE", 2)
    for name in "ABC":
        chat.add_workspace(name)

    servers = dict(await private_api.server_permissions(client))

    assert list(servers) == ["A", "B", "C"]
    assert servers["C"] >= discord.Permissions(INVITE_PERMISSIONS)


async def test_a_message_inside_an_interaction_is_parsed(stage):
    message = await stage.ben.say(stage.channel, f"Is this safe, {stage.ann.mention}?")
    opened = await stage.ann.menu(message, "Ask the council about this")
    assert "Is this safe, @Ann?" in str(vars(opened.form))


async def test_a_file_inside_an_interaction_can_be_downloaded(stage):
    reply = await stage.ann.command(stage.channel, "learn", file={"rules.txt": b"Never on Friday."})
    await stage.chat.until(lambda: "Learned **rules.txt**" in reply.text)

"""Every use of a name that discord.py does not document, each for want of a public way.

tests/adapters/discord/test_private_api.py has a test of each, to run at an upgrade.
"""

from typing import Any, cast

import discord
from aiohttp import ClientWebSocketResponse
from discord.http import Route
from yarl import URL

SERVERS_A_PAGE = 200
_DISCORD_API = Route.BASE


def use_api(base: str | None) -> None:
    """Sends the process's API calls to `base`. With no path, it stands for Discord's host alone."""
    base = (base or _DISCORD_API).rstrip("/")
    Route.BASE = base + URL(_DISCORD_API).path if URL(base).path == "/" else base


def use_gateway(client: discord.Client, gateway: str) -> None:
    """Opens every socket at `gateway`, whatever address Discord names to connect or resume at."""
    connect = client.http.ws_connect

    async def redirected(url: str, **options: Any) -> ClientWebSocketResponse:
        return await connect(str(URL(gateway).update_query(URL(url).query)), **options)

    client.http.ws_connect = redirected  # type: ignore[method-assign]


def silence_voice_warnings() -> None:
    """Stops a new client from warning that the libraries for voice are not installed."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


async def replace_commands(client: discord.Client, commands: list[Any]) -> None:
    """Registers commands from their JSON. `CommandTree` makes them only from Python signatures."""
    assert client.application_id, "not logged in"
    await client.http.bulk_upsert_global_commands(client.application_id, commands)


async def gateway_allowance(client: discord.Client) -> tuple[int, int, float]:
    """Returns the shards to run, the session starts left, and the seconds until those reset.

    `fetch_session_start_limits` leaves out the shards.
    """
    shards, _, starts = await client.http.get_bot_gateway()
    return shards, starts["remaining"], starts["reset_after"] / 1000


async def server_permissions(client: discord.Client) -> list[tuple[str, discord.Permissions]]:
    """Returns each server's name and the bot's permissions there, which `fetch_guilds` drops."""
    found = page = await client.http.get_guilds(SERVERS_A_PAGE)
    while len(page) == SERVERS_A_PAGE:
        page = await client.http.get_guilds(SERVERS_A_PAGE, after=page[-1]["id"])
        found = found + page
    return [(each["name"], discord.Permissions(int(each.get("permissions", 0)))) for each in found]


def resolved_message(interaction: discord.Interaction, data: Any) -> discord.Message:
    """Returns a message that came inside an interaction. Only `CommandTree` parses those."""
    channel = cast(Any, interaction.channel)
    return discord.Message(state=interaction._state, channel=channel, data=data)


def resolved_attachment(interaction: discord.Interaction, data: Any) -> discord.Attachment:
    """Returns a file that came inside an interaction. Only `CommandTree` parses those."""
    return discord.Attachment(state=interaction._state, data=data)

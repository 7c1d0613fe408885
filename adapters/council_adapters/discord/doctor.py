"""What `council doctor` says about Discord. It opens no gateway session, and changes nothing."""

import asyncio

import aiohttp
import discord

from council_adapters.checks import Check, Health
from council_adapters.discord import portal
from council_adapters.discord.config import BAD_TOKEN, NO_INTENT, PORTAL, Client, Config
from council_adapters.discord.places import INVITE, missing
from council_core.text import counted, listed

PATIENCE = 15
PAGE = 200
CODE_GRANT = (
    "The invite link cannot work. Turn off Requires OAuth2 Code Grant, on the Bot page of your "
    f"application at {PORTAL}."
)

OFF = Check(
    "Discord",
    Health.NOTE,
    f"Off. To turn it on, make an application at {PORTAL}. On its Bot page, turn on Message "
    "Content Intent and reset the token, and set DISCORD_TOKEN to that.",
)


async def examine(config: Config) -> list[Check]:
    try:
        async with Client(config) as client, asyncio.timeout(PATIENCE):
            await client.login(config.token)
            return _findings(client, await _servers(client))
    except discord.LoginFailure:
        return [Check("Discord", Health.BAD, BAD_TOKEN)]
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError) as error:
        where = "DISCORD_API_BASE" if config.api_base else "this machine's network"
        text = f"It could not be reached ({type(error).__name__}). Check {where}."
        return [Check("Discord", Health.BAD, text)]


async def _servers(client: Client) -> list[tuple[str, int]]:
    """Each one's name, and the bot's permissions there."""
    found = page = await client.http.get_guilds(PAGE)
    while len(page) == PAGE:
        page = await client.http.get_guilds(PAGE, after=page[-1]["id"])
        found = found + page
    return [(each["name"], int(each.get("permissions", 0))) for each in found]


def _findings(client: Client, servers: list[tuple[str, int]]) -> list[Check]:
    assert client.application
    flags = client.application.flags
    checks = [Check("Discord", Health.GOOD, f"Signed in as {client.user and client.user.name}.")]
    if flags.gateway_message_content or flags.gateway_message_content_limited:
        checks.append(Check("Discord intent", Health.GOOD, "Message Content Intent is on."))
    else:
        checks.append(Check("Discord intent", Health.BAD, NO_INTENT))
    faults = portal.faults(client.application)
    if client.application.bot_require_code_grant:
        faults.append(CODE_GRANT)
    checks += [Check("Discord application", Health.BAD, text) for text in faults]
    for name, bits in servers:
        held = discord.Permissions(bits)
        if not held.administrator and (lacking := missing(held)):
            text = (
                f"In {name}, the bot lacks {listed(lacking)}. Invite it again, by the link below."
            )
            checks.append(Check("Discord permissions", Health.BAD, text))
    link = discord.utils.oauth_url(client.application.id, permissions=INVITE)
    text = f"The bot is in {counted(len(servers), 'server')}. This link adds it to one:"
    return [*checks, Check("Discord invite", Health.GOOD if servers else Health.NOTE, text, link)]

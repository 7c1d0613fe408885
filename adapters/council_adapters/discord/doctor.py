"""What `council doctor` says about Discord."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp
import discord

from council_adapters.diagnosis import Check, Health
from council_adapters.discord import portal, private_api
from council_adapters.discord.config import Client, Config
from council_adapters.discord.places import INVITE, missing_permissions
from council_core.errors import CouncilError
from council_core.language import listed
from council_core.presentation.messages import explain, message
from council_core.reasons import Reason

PATIENCE = 15
PORTAL = "https://discord.com/developers/applications"
OFF = Check(
    "Discord",
    Health.NOTE,
    f"Off. To turn it on, make an application at {PORTAL}. On its Bot page, turn on Message "
    "Content Intent and reset the token, and set DISCORD_TOKEN to that.",
)


async def examine(config: Config) -> list[Check]:
    """Returns the findings on the token, the application and its servers. It changes nothing."""
    try:
        async with signed_in(config) as client, asyncio.timeout(PATIENCE):
            return _findings(client, await private_api.server_permissions(client))
    except CouncilError as error:
        return [Check("Discord", Health.BAD, explain(error))]


@asynccontextmanager
async def signed_in(config: Config) -> AsyncIterator[Client]:
    """Gives a client with no gateway session. A bad token or an outage raises CouncilError."""
    try:
        async with Client(config) as client:
            await asyncio.wait_for(client.login(config.token), PATIENCE)
            yield client
    except discord.LoginFailure:
        raise CouncilError("BAD_TOKEN.discord") from None
    except (discord.HTTPException, aiohttp.ClientError, TimeoutError) as error:
        kind = type(error).__name__
        if config.api_base:
            raise CouncilError("PLATFORM_UNAVAILABLE.discord_proxy", error=kind) from None
        raise CouncilError("PLATFORM_UNAVAILABLE.discord_network", error=kind) from None


def _findings(client: Client, servers: list[tuple[str, discord.Permissions]]) -> list[Check]:
    assert client.application
    flags = client.application.flags
    checks = [Check("Discord", Health.GOOD, f"Signed in as {client.user and client.user.name}.")]
    if flags.gateway_message_content or flags.gateway_message_content_limited:
        checks.append(Check("Discord intent", Health.GOOD, "Message Content Intent is on."))
    else:
        checks.append(Check("Discord intent", Health.BAD, message("MISSING_INTENT")))
    faults = portal.faults(client.application)
    if client.application.bot_require_code_grant:
        faults.append(Reason.of("INVALID_SETTING.discord_code_grant"))
    checks += [Check("Discord application", Health.BAD, explain(each)) for each in faults]
    for name, held in servers:
        if not held.administrator and (lacking := missing_permissions(held)):
            text = (
                f"In {name}, the bot lacks {listed(lacking)}. Invite it again, by the link below."
            )
            checks.append(Check("Discord permissions", Health.BAD, text))
    link = discord.utils.oauth_url(client.application.id, permissions=INVITE)
    text = message("SUMMARY.discord_servers", count=len(servers))
    return [*checks, Check("Discord invite", Health.GOOD if servers else Health.NOTE, text, link)]

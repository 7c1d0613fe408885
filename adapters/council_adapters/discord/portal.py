"""Settings in Discord's developer portal under which no command can reach the bot."""

import discord

from council_core.reasons import Reason


def faults(application: discord.AppInfo) -> list[Reason]:
    """Returns what the operator must change in the portal."""
    found = []
    if application.interactions_endpoint_url:
        found.append(Reason.of("INVALID_SETTING.discord_endpoint"))
    if application.user_integration_config and not application.guild_integration_config:
        found.append(Reason.of("INVALID_SETTING.discord_guild_install"))
    return found

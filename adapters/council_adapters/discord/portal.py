"""Settings in Discord's developer portal under which no command can reach the bot."""

import discord

from council_adapters.discord.config import PORTAL
from council_core.errors import CouncilError
from council_core.text import clip

HAS_ENDPOINT = (
    "Discord sends this application's commands to a web address, and not to Council. Clear "
    f"Interactions Endpoint URL, on the General Information page of your application at {PORTAL}."
)
NO_GUILD_INSTALL = (
    "This application cannot be added to servers. Turn on Guild Install, on the Installation "
    f"page of your application at {PORTAL}."
)


class Misconfigured(CouncilError):
    def __init__(self, message: str) -> None:
        super().__init__("INVALID_SETTING", message)


def faults(application: discord.AppInfo) -> list[str]:
    found = [HAS_ENDPOINT] if application.interactions_endpoint_url else []
    if application.user_integration_config and not application.guild_integration_config:
        found.append(NO_GUILD_INSTALL)
    return found


def commands_refused(error: discord.HTTPException) -> Misconfigured:
    return Misconfigured(
        f'Discord refused Council\'s commands: "{clip(error.text, 300)}". If the application has '
        f"another use, such as an Activity, make one for Council alone at {PORTAL}."
    )

"""Discord's settings, and a client that connects only to the addresses in them."""

from dataclasses import dataclass, field

import discord

from council_adapters.discord import private_api
from council_core.errors import CouncilError


@dataclass(frozen=True)
class Config:
    token: str = field(repr=False)
    emoji_url: str
    api_base: str | None = None
    gateway_url: str | None = None
    direct_messages: bool = False

    def __post_init__(self) -> None:
        _require_address("DISCORD_API_BASE", self.api_base, "https://", "http://")
        _require_address("DISCORD_GATEWAY_URL", self.gateway_url, "wss://", "ws://")


class Client(discord.AutoShardedClient):
    def __init__(self, config: Config) -> None:
        intents = discord.Intents(guilds=True, guild_messages=True, message_content=True)
        intents.dm_messages = config.direct_messages
        private_api.silence_voice_warnings()
        super().__init__(
            intents=intents,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=0.1,
        )
        private_api.use_api(config.api_base)
        if config.gateway_url:
            private_api.use_gateway(self, config.gateway_url)


def _require_address(setting: str, address: str | None, *schemes: str) -> None:
    if address and not address.lower().startswith(schemes):
        raise CouncilError("INVALID_SETTING.discord_address", setting=setting, schemes=schemes)

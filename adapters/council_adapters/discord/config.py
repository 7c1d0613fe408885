"""What the operator chose, and a client that goes only where they said."""

from dataclasses import dataclass, field
from typing import Any

import discord
from aiohttp import ClientWebSocketResponse
from discord.http import Route
from yarl import URL

from council_core.errors import CouncilError

PORTAL = "https://discord.com/developers/applications"
BAD_TOKEN = (
    "Discord refused DISCORD_TOKEN. Reset the token on the Bot page of your application at "
    f"{PORTAL}, and set DISCORD_TOKEN to the new one."
)
NO_INTENT = (
    "The council cannot read replies without the Message Content Intent. Turn it on under "
    f"Privileged Gateway Intents, on the Bot page of your application at {PORTAL}."
)

_DISCORD_API = Route.BASE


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
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=intents,
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=0.1,
        )
        # discord.py has no setting for either address.
        Route.BASE = _api(config.api_base) if config.api_base else _DISCORD_API
        if config.gateway_url:
            self._use_gateway(URL(config.gateway_url))

    def _use_gateway(self, gateway: URL) -> None:
        """For every socket: Discord names addresses of its own, to connect and to resume at."""
        connect = self.http.ws_connect

        async def redirected(url: str, **options: Any) -> ClientWebSocketResponse:
            return await connect(str(gateway.update_query(URL(url).query)), **options)

        self.http.ws_connect = redirected  # type: ignore[method-assign]


def _api(base: str) -> str:
    """An address with no path stands for Discord's host alone, as a proxy's does."""
    base = base.rstrip("/")
    return base + URL(_DISCORD_API).path if URL(base).path == "/" else base


def _require_address(setting: str, address: str | None, *schemes: str) -> None:
    if address and not address.lower().startswith(schemes):
        message = f"{setting} must be a whole address that starts with {' or '.join(schemes)}."
        raise CouncilError("INVALID_SETTING", message)

"""Discord, as one of `council serve`'s services."""

import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import TYPE_CHECKING

from council_adapters.diagnosis import Check
from council_bot.settings import Settings, reveal

if TYPE_CHECKING:
    from fastapi import FastAPI

    from council_adapters.discord.config import Config
    from council_bot.wiring import Installation


TOKEN = "DISCORD_TOKEN"
CHANNEL = re.compile(r"(?:<#|https://\S+/channels/\d+/)?(\d{15,20})(?:>|/\d*)?")
"""A channel's id, alone, or in a mention or a link."""


def is_on(settings: Settings) -> bool:
    return bool(reveal(settings.discord_token))


def running(installation: "Installation", http: "FastAPI") -> AbstractAsyncContextManager[None]:
    from council_adapters.discord.bot import Bot
    from council_adapters.discord.connection import connected
    from council_adapters.observability.metrics import platform_error
    from council_bot.services.web import room_links

    config, links = _config(installation.settings), room_links(installation.settings)
    count_error = partial(platform_error, "discord")
    return connected(config, partial(Bot, installation.app, config, links, count_error))


async def checks(installation: "Installation") -> list[Check]:
    from council_adapters.discord.doctor import OFF, examine

    settings = installation.settings
    return await examine(_config(settings)) if is_on(settings) else [OFF]


async def check_channel(
    installation: "Installation", channel: str, report: Callable[[Check], None]
) -> None:
    from council_adapters.discord.channel_check import check_channel

    await check_channel(_config(installation.settings), channel, installation.app.clock, report)


def _config(settings: Settings) -> "Config":
    from council_adapters.discord.config import Config

    return Config(
        token=reveal(settings.discord_token) or "",
        emoji_url=settings.council_emoji_url,
        api_base=settings.discord_api_base,
        gateway_url=settings.discord_gateway_url,
        direct_messages=settings.council_direct_messages,
    )

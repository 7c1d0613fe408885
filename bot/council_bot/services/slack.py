"""Slack, as `serve` and `doctor` see it. Its libraries are imported only when they are needed."""

import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from typing import TYPE_CHECKING

from council_adapters.diagnosis import Check
from council_adapters.slack.config import DEFAULT_API_BASE, Config
from council_bot.secret import installation_secret
from council_bot.services.web import room_links
from council_bot.settings import Settings, reveal

if TYPE_CHECKING:
    from fastapi import FastAPI

    from council_adapters.slack.workspaces.installs import Installs
    from council_bot.wiring import Installation


TOKEN = "SLACK_BOT_TOKEN"
CHANNEL = re.compile(r"(?:https://\S+/)?([CG][A-Z0-9]{8,})(?:[/?]\S*)?")
"""A channel's id, alone or in a link."""


def is_on(settings: Settings) -> bool:
    return _config(settings).is_on


def running(installation: "Installation", http: "FastAPI") -> AbstractAsyncContextManager[None]:
    from council_adapters.observability.metrics import platform_error
    from council_adapters.slack.bot import serving

    settings = installation.settings
    return serving(
        installation.app,
        http,
        _config(settings),
        secret=installation_secret(settings),
        room_link=room_links(settings),
        count_error=partial(platform_error, "slack"),
    )


async def checks(installation: "Installation") -> list[Check]:
    from council_adapters.slack.doctor import examine

    return await examine(_config(installation.settings), _installs(installation))


async def check_channel(
    installation: "Installation", channel: str, report: Callable[[Check], None]
) -> None:
    from council_adapters.slack.channel_check import check_channel

    config = _config(installation.settings)
    await check_channel(installation.app, config, _installs(installation), channel, report)


def _installs(installation: "Installation") -> "Installs | None":
    from council_adapters.slack.workspaces.installs import Installs

    if not installation.settings.slack_client_id:
        return None
    return Installs(installation.app, installation_secret(installation.settings))


def _config(settings: Settings) -> Config:
    return Config(
        api_base=(settings.slack_api_base or DEFAULT_API_BASE).rstrip("/") + "/",
        bot_token=reveal(settings.slack_bot_token),
        app_token=reveal(settings.slack_app_token),
        signing_secret=reveal(settings.slack_signing_secret),
        client_id=settings.slack_client_id,
        client_secret=reveal(settings.slack_client_secret),
        public_url=settings.council_public_url,
        direct_messages=settings.council_direct_messages,
        emoji_url=settings.council_emoji_url,
    )

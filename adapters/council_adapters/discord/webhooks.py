"""Members' names and faces, and the one webhook a channel that carries them."""

import asyncio
import logging
import re
from weakref import WeakValueDictionary

import aiohttp
import discord
from cachetools import LRUCache, TTLCache

from council_adapters.chat.platform import RetryLater
from council_adapters.discord import error_codes
from council_adapters.discord.places import host_channel
from council_core.presentation.views.view import Persona
from council_core.text import clip

logger = logging.getLogger(__name__)

WEBHOOK_NAME = "Council"
USER_AGENT = f"DiscordBot (https://github.com/Rapptz/discord.py, {discord.__version__})"
KEPT_CHANNELS = 1000
CALL_TIMEOUT = 15
ASK_AGAIN_AFTER = 300
"""Seconds, once a channel has refused us a webhook. Asking at each post would earn a 429."""
NO_TWO_FACTOR = (
    "A Discord server requires two-factor authentication for Manage Webhooks, so members have no "
    "names or faces of their own there. Turn it on for the account that owns the application."
)

_HAIR = "\u200a"
_BANNED = re.compile(
    r"(?<=d)(?=iscord)|(?<=c)(?=lyde)|(?<=`)(?=`)|(?<=^.)(?=(?:veryone|ere)$)", re.I
)


def username(speaker: Persona) -> str:
    """Returns the speaker's name, with a hair space inside each word that Discord bans."""
    return _BANNED.sub(_HAIR, clip(speaker.name, 80))[:80]


class Webhooks:
    """Finds or makes the bot's webhook in each channel, and remembers it."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._session = aiohttp.ClientSession(
            # Discord may block a call without it, and discord.py leaves it off a webhook's.
            headers={"User-Agent": USER_AGENT},
            raise_for_status=_one_attempt,
            timeout=aiohttp.ClientTimeout(CALL_TIMEOUT),
        )
        self._ours: LRUCache[str, list[discord.Webhook]] = LRUCache(KEPT_CHANNELS)
        self._refused: TTLCache[str, bool] = TTLCache(KEPT_CHANNELS, ASK_AGAIN_AFTER)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def close(self) -> None:
        await self._session.close()

    async def to_post(self, channel: str) -> discord.Webhook | None:
        """Returns the channel's webhook, or None if the channel or its server allows us none."""
        async with self._locks.setdefault(channel, asyncio.Lock()):
            if channel in self._refused:
                return None
            try:
                return next(iter(await self._listed(channel)), None) or await self._create(channel)
            except discord.HTTPException as error:
                if error.code == error_codes.NEEDS_TWO_FACTOR:
                    logger.warning(NO_TWO_FACTOR)
                elif error.code not in error_codes.TOO_MANY_WEBHOOKS:
                    raise
                self._refused[channel] = True
                return None

    async def by_id(self, channel: str, webhook: str) -> discord.Webhook | None:
        async with self._locks.setdefault(channel, asyncio.Lock()):
            return discord.utils.get(await self._listed(channel), id=int(webhook))

    async def is_lost(self, channel: str, webhook: str, error: discord.HTTPException) -> bool:
        """Whether the error means that the webhook was deleted, or moved to another channel."""
        if error.code not in {*error_codes.DEAD_WEBHOOK, error_codes.UNKNOWN_CHANNEL}:
            return False
        self._ours.pop(channel, None)
        return error.code in error_codes.DEAD_WEBHOOK or not await self.by_id(channel, webhook)

    async def _create(self, channel: str) -> discord.Webhook:
        self._ours.pop(channel, None)  # if the answer is lost, look before making another
        host = await host_channel(self._client, channel)
        made = self._on_our_session(await host.create_webhook(name=WEBHOOK_NAME))
        self._ours[channel] = [made]
        return made

    async def _listed(self, channel: str) -> list[discord.Webhook]:
        if channel not in self._ours:
            host = await host_channel(self._client, channel)
            self._ours[channel] = [
                self._on_our_session(each)
                for each in await host.webhooks()
                if each.token and each.user == self._client.user
            ]
        return self._ours[channel]

    def _on_our_session(self, webhook: discord.Webhook) -> discord.Webhook:
        return discord.Webhook.partial(
            webhook.id, webhook.token or "", session=self._session, client=self._client
        )


class ServerError(Exception):
    """Discord answered with a 5xx. The post may have landed all the same."""


async def _one_attempt(response: aiohttp.ClientResponse) -> None:
    """Raises at a 429 or a 5xx, after which discord.py would post stale text, or post twice."""
    if response.status == 429:
        seconds = float(response.headers.get("Retry-After", 5))
        if response.content_type == "application/json":
            seconds = (await response.json()).get("retry_after", seconds)
        response.release()
        raise RetryLater(seconds)
    if response.status >= 500:
        response.release()
        raise ServerError(response.status)

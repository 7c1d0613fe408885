"""Members' names and faces, and the one webhook a channel that carries them."""

import asyncio
import logging
import re
import time
from collections import OrderedDict
from weakref import WeakValueDictionary

import aiohttp
import discord

from council_adapters.chat.platform import RetryLater
from council_adapters.discord import error_codes
from council_core.presentation.views.view import Speaker
from council_core.text import clip

logger = logging.getLogger(__name__)

WEBHOOK_NAME = "Council"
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


def username(speaker: Speaker) -> str:
    """A space too thin to see breaks up the words that Discord bans."""
    return _BANNED.sub(_HAIR, clip(speaker.name, 80))[:80]


class Webhooks:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._session = aiohttp.ClientSession(
            # Discord may block a call without it, and discord.py leaves it off a webhook's.
            headers={"User-Agent": client.http.user_agent},
            raise_for_status=_one_attempt,
            timeout=aiohttp.ClientTimeout(CALL_TIMEOUT),
        )
        self._ours: OrderedDict[str, list[discord.Webhook]] = OrderedDict()
        self._refused_until: dict[str, float] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def close(self) -> None:
        await self._session.close()

    async def to_post(self, channel: str) -> discord.Webhook | None:
        """None if the channel has no room for another, or its server will not let us have one."""
        async with self._locks.setdefault(channel, asyncio.Lock()):
            if time.monotonic() < self._refused_until.get(channel, 0):
                return None
            self._refused_until.pop(channel, None)
            try:
                return (await self._listed(channel) or await self._made(channel))[0]
            except discord.HTTPException as error:
                if error.code == error_codes.NEEDS_TWO_FACTOR:
                    logger.warning(NO_TWO_FACTOR)
                elif error.code not in error_codes.TOO_MANY_WEBHOOKS:
                    raise
                self._refused_until[channel] = time.monotonic() + ASK_AGAIN_AFTER
                return None

    async def by_id(self, channel: str, webhook: str) -> discord.Webhook | None:
        async with self._locks.setdefault(channel, asyncio.Lock()):
            return discord.utils.get(await self._listed(channel), id=int(webhook))

    async def is_lost(self, channel: str, webhook: str, error: discord.HTTPException) -> bool:
        """Whether it was deleted, or moved: from another channel it finds none of our threads."""
        if error.code not in {*error_codes.DEAD_WEBHOOK, error_codes.UNKNOWN_CHANNEL}:
            return False
        self._ours.pop(channel, None)
        return error.code in error_codes.DEAD_WEBHOOK or not await self.by_id(channel, webhook)

    async def _made(self, channel: str) -> list[discord.Webhook]:
        self._ours.pop(channel, None)  # if the answer is lost, look before making another
        made = await self._client.http.create_webhook(channel, name=WEBHOOK_NAME)
        self._ours[channel] = [self._webhook(made["id"], made["token"])]
        return self._ours[channel]

    async def _listed(self, channel: str) -> list[discord.Webhook]:
        if channel not in self._ours:
            self._ours[channel] = [
                self._webhook(each["id"], each["token"])
                for each in await self._client.http.channel_webhooks(channel)
                if each.get("token")
                and str(each.get("application_id")) == str(self._client.application_id)
            ]
            while len(self._ours) > KEPT_CHANNELS:
                self._ours.popitem(last=False)
        self._ours.move_to_end(channel)
        return self._ours[channel]

    def _webhook(self, webhook: str | int, token: str) -> discord.Webhook:
        return discord.Webhook.partial(
            int(webhook), token, session=self._session, client=self._client
        )


class ServerError(Exception):
    """The post may have landed all the same."""


async def _one_attempt(response: aiohttp.ClientResponse) -> None:
    """Left to itself, discord.py posts twice after a 5xx, and posts stale text after a 429."""
    if response.status == 429:
        seconds = float(response.headers.get("Retry-After", 5))
        if response.content_type == "application/json":
            seconds = (await response.json()).get("retry_after", seconds)
        response.release()
        raise RetryLater(seconds)
    if response.status >= 500:
        response.release()
        raise ServerError(response.status)

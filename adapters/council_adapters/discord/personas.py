"""Members' names and faces, and the one webhook a channel that carries them."""

import asyncio
import re
from collections import OrderedDict
from weakref import WeakValueDictionary

import aiohttp
import discord

from council_adapters.chat.platform import RetryLater
from council_core.text import clip
from council_core.views.view import Speaker

WEBHOOK_NAME = "Council"
TOO_MANY_WEBHOOKS = {30007, 30058}
KEPT_CHANNELS = 1000
CALL_TIMEOUT = 15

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
            raise_for_status=_one_attempt, timeout=aiohttp.ClientTimeout(CALL_TIMEOUT)
        )
        self._ours: OrderedDict[str, list[discord.Webhook]] = OrderedDict()
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def close(self) -> None:
        await self._session.close()

    async def to_post(self, channel: str) -> discord.Webhook | None:
        """None if the channel has no room for another."""
        async with self._locks.setdefault(channel, asyncio.Lock()):
            if ours := await self._listed(channel):
                return ours[0]
            self.forget(channel)  # if the answer is lost, look before making another
            try:
                made = await self._client.http.create_webhook(channel, name=WEBHOOK_NAME)
            except discord.HTTPException as error:
                if error.code in TOO_MANY_WEBHOOKS:
                    return None
                raise
            self._ours[channel] = [self._webhook(made["id"], made["token"])]
            return self._ours[channel][0]

    async def by_id(self, channel: str, webhook: str) -> discord.Webhook | None:
        async with self._locks.setdefault(channel, asyncio.Lock()):
            return discord.utils.get(await self._listed(channel), id=int(webhook))

    def forget(self, channel: str) -> None:
        self._ours.pop(channel, None)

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

"""Whether a channel is private, and getting into one."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from cachetools import TTLCache

from council_adapters.chat.markdown import HIDDEN_CHANNEL
from council_adapters.slack import Json
from council_adapters.slack.api import FAILURES, Api, Refused
from council_adapters.slack.workspaces.installs import workspace_of
from council_core.domain.people import Place, Surface
from council_core.errors import CouncilError

FRESH = 60.0
MOST_KEPT = 1000
MOST_NAMED = 10


def is_direct(channel: str, name: str = "") -> bool:
    return channel.startswith("D") or name.startswith("mpdm-")


class Channels:
    def __init__(self, api: Api, team: str) -> None:
        self._api, self._team = api, team
        self._private: TTLCache[str, bool] = TTLCache(MOST_KEPT, FRESH)
        self._found: TTLCache[str, Json] = TTLCache(MOST_KEPT, FRESH)

    def place(self, channel: str, thread: str | None = None, *, private: bool = True) -> Place:
        return Place(
            surface=Surface.SLACK,
            workspace=workspace_of(self._team),
            channel=channel,
            thread=thread,
            private_to=channel if private else None,
        )

    async def is_private(self, channel: str) -> bool:
        """Whether the channel is private. In doubt it is, so nothing said there leaks out."""
        if not is_direct(channel) and channel not in self._private:
            with suppress(*FAILURES):
                await self.has_bot(channel)
        return self._private.get(channel, True)

    async def is_shared(self, channel: str) -> bool:
        """Whether another organisation is in the channel. In doubt it is."""
        if is_direct(channel):
            return False
        found = await self._look_up(channel)
        return not found or bool(found.get("is_ext_shared"))

    async def enter(self, channel: str, user: str) -> None:
        """Joins the channel if need be, or raises. The bot hears replies only as a member."""
        try:
            if is_direct(channel):
                await self._require_own_conversation(channel, user)
            elif not await self.has_bot(channel):
                await self._api.read("conversations_join", channel=channel)
        except Refused as refusal:
            if refusal.error == "missing_scope":
                raise CouncilError("MISSING_SCOPE") from None
            raise CouncilError("NOT_IN_CHANNEL.slack") from None
        except FAILURES:
            raise CouncilError("PLATFORM_UNAVAILABLE.slack") from None

    async def has_bot(self, channel: str) -> bool:
        """Asks Slack whether the bot is a member, and remembers whether the channel is private."""
        found = (await self._api.read("conversations_info", channel=channel))["channel"]
        self._private[channel] = private = bool(found.get("is_private"))
        self._found[channel] = found
        return bool(found.get("is_member", private))  # only members are shown a private one

    async def names(self, channels: Sequence[str], here: str) -> dict[str, str]:
        """Returns the names to show `here`, hiding any that someone there might not see."""
        if not channels:
            return {}
        asked = list(dict.fromkeys([here, *channels[:MOST_NAMED]]))
        found = dict(zip(asked, await asyncio.gather(*map(self._look_up, asked)), strict=True))
        has_outsiders = found[here].get("is_ext_shared")

        def name(channel: str) -> str:
            if not (about := found.get(channel)):
                return "channel"
            is_seen = channel == here or not (about.get("is_private") or has_outsiders)
            return about.get("name", HIDDEN_CHANNEL) if is_seen else HIDDEN_CHANNEL

        return {channel: name(channel) for channel in channels}

    async def _look_up(self, channel: str) -> Json:
        """Returns what Slack says of a channel, or nothing. It tries once, as evidence waits."""
        if channel not in self._found:
            try:
                answer = await self._api.once("conversations_info", channel=channel)
                self._found[channel] = answer["channel"]
            except FAILURES as failure:
                if failure.args == ("channel_not_found",):  # as any private one without the bot
                    self._found[channel] = {"is_private": True}
        return self._found.get(channel, {})

    async def _require_own_conversation(self, channel: str, user: str) -> None:
        if (await self._api.read("conversations_open", users=user))["channel"]["id"] != channel:
            raise CouncilError("NOT_IN_CHANNEL.between_people")

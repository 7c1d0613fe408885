"""Whether a channel is private or shared, and getting into one."""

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
        self._found: TTLCache[str, Json] = TTLCache(MOST_KEPT, FRESH)

    def known_place(self, channel: str, thread: str | None = None) -> Place:
        """Returns a place with no call. It is public unless Slack has lately said otherwise."""
        return self._place(channel, thread, self._found.get(channel, {}))

    async def place(self, channel: str, thread: str | None = None, *, afresh: bool = True) -> Place:
        """Returns a place as Slack describes it. In doubt it is shared, so that nothing leaks."""
        if is_direct(channel):
            return self._place(channel, thread, {})
        if not await self._look_up(channel, afresh=afresh):
            with suppress(*FAILURES):
                await self.has_bot(channel)
        return self._place(channel, thread, self._found.get(channel, {"is_ext_shared": True}))

    async def refresh(self, channel: str) -> None:
        """Asks Slack about the channel, unless it has lately said."""
        if not is_direct(channel):
            await self._look_up(channel)

    def place_of_event(self, body: Json, thread: str) -> Place:
        """Returns a message's place with no call, by what its event says and what is known."""
        event = body["event"]
        said = {
            "is_private": event.get("channel_type") == "group",
            "is_ext_shared": body.get("is_ext_shared_channel"),
        }
        told = self._place(event["channel"], thread, said)
        return told.narrowed_by(self.known_place(event["channel"]))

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
        """Asks Slack whether the bot is a member, and remembers what it says of the channel."""
        found = (await self._api.read("conversations_info", channel=channel))["channel"]
        self._found[channel], private = found, found.get("is_private")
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

    async def _look_up(self, channel: str, *, afresh: bool = False) -> Json:
        """Returns what Slack says of a channel, or nothing. It tries once, as evidence waits."""
        if afresh or channel not in self._found:
            try:
                answer = await self._api.once("conversations_info", channel=channel)
                self._found[channel] = answer["channel"]
            except FAILURES as failure:
                if failure.args == ("channel_not_found",):  # as any private one without the bot
                    self._found[channel] = {"is_private": True}
        return self._found.get(channel, {})

    def _place(self, channel: str, thread: str | None, about: Json) -> Place:
        shared = bool(about.get("is_ext_shared"))
        private = shared or about.get("is_private") or is_direct(channel)
        return Place(
            surface=Surface.SLACK,
            workspace=workspace_of(self._team),
            channel=channel,
            thread=thread,
            private_to=channel if private else None,
            shared=shared,
        )

    async def _require_own_conversation(self, channel: str, user: str) -> None:
        if (await self._api.read("conversations_open", users=user))["channel"]["id"] != channel:
            raise CouncilError("NOT_IN_CHANNEL.between_people")

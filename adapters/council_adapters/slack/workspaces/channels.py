"""Whether a channel is private, and getting into one."""

from contextlib import suppress

from cachetools import TTLCache

from council_adapters.slack.api import FAILURES, Api, Refused
from council_adapters.slack.workspaces.installs import workspace_of
from council_core.domain.people import Place, Surface
from council_core.errors import CouncilError

FRESH = 60.0
MOST_KEPT = 1000


def is_direct(channel: str, name: str = "") -> bool:
    return channel.startswith("D") or name.startswith("mpdm-")


class Channels:
    def __init__(self, api: Api, team: str) -> None:
        self._api, self._team = api, team
        self._private: TTLCache[str, bool] = TTLCache(MOST_KEPT, FRESH)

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
        return bool(found.get("is_member", private))  # only members are shown a private one

    async def _require_own_conversation(self, channel: str, user: str) -> None:
        if (await self._api.read("conversations_open", users=user))["channel"]["id"] != channel:
            raise CouncilError("NOT_IN_CHANNEL.between_people")

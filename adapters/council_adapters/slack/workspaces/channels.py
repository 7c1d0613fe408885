"""Whether a channel is private, and getting into one."""

import time

from council_adapters.slack.api import FAILURES, Api, Refused
from council_adapters.slack.workspaces.installs import workspace_of
from council_core.domain.people import Place, Surface
from council_core.errors import CouncilError

FRESH = 60.0
INVITE = "Invite it with `/invite @council`, and try again."


def is_direct(channel: str, name: str = "") -> bool:
    return channel.startswith("D") or name.startswith("mpdm-")


class Channels:
    def __init__(self, api: Api, team: str) -> None:
        self._api, self._team = api, team
        self._seen: dict[str, tuple[bool, float]] = {}
        """Whether each is private, and when that was so."""

    def place(self, channel: str, thread: str | None = None, *, private: bool = True) -> Place:
        return Place(
            surface=Surface.SLACK,
            workspace=workspace_of(self._team),
            channel=channel,
            thread=thread,
            private_to=channel if private else None,
        )

    async def is_private(self, channel: str) -> bool:
        """In any doubt it is, so that nothing said there is found elsewhere."""
        if is_direct(channel):
            return True
        private, at = self._seen.get(channel, (True, None))
        if at is None or time.monotonic() - at > FRESH:
            try:
                await self._look(channel)
            except FAILURES:
                return True
            private, _ = self._seen[channel]
        return private

    async def enter(self, channel: str, user: str) -> None:
        """A debate needs the bot in its channel, to post there and to hear replies."""
        try:
            if is_direct(channel):
                await self._require_own_conversation(channel, user)
            elif not await self._look(channel):
                await self._api.read("conversations_join", channel=channel)
        except Refused as refusal:
            if refusal.error == "missing_scope":
                message = "The Slack app lacks a scope. Its operator can run `council doctor`."
                raise CouncilError("MISSING_SCOPE", message) from None
            message = f"Council is not in this channel, and cannot join it by itself. {INVITE}"
            raise CouncilError("NOT_IN_CHANNEL", message) from None
        except FAILURES:
            message = "Slack is not answering. Try again in a moment."
            raise CouncilError("PLATFORM_UNAVAILABLE", message) from None

    async def _look(self, channel: str) -> bool:
        """Returns whether the bot is a member."""
        found = (await self._api.read("conversations_info", channel=channel))["channel"]
        private = bool(found.get("is_private"))
        self._seen[channel] = (private, time.monotonic())
        return bool(found.get("is_member", private))  # only members are shown a private one

    async def _require_own_conversation(self, channel: str, user: str) -> None:
        if (await self._api.read("conversations_open", users=user))["channel"]["id"] != channel:
            raise CouncilError(
                "NOT_IN_CHANNEL",
                "Council cannot join a conversation between people. "
                "Ask in a channel, or in a direct message to Council.",
            )

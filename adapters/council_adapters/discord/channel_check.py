"""`council doctor --channel`, on Discord. It opens no gateway session and registers no command."""

from contextlib import suppress
from typing import cast

import discord

from council_adapters.chat.channel_check import FILE, MARKER, ChannelCheck, Report, Step
from council_adapters.chat.platform import Content
from council_adapters.diagnosis import Health
from council_adapters.discord.config import Config
from council_adapters.discord.doctor import signed_in
from council_adapters.discord.places import place_of, shown_as
from council_adapters.discord.platform import DiscordPlatform
from council_adapters.discord.webhooks import Webhooks
from council_core.domain.people import Place
from council_core.errors import CouncilError
from council_core.ports.clock import Clock
from council_core.presentation.views.view import View
from council_core.reasons import Reason

_NEEDS = {
    Step.POST_CARD: ["send_messages", "embed_links"],
    Step.FIND_CARD: ["read_message_history"],
    Step.OPEN_THREAD: ["create_public_threads"],
    Step.POST: ["send_messages_in_threads"],
    Step.POST_PERSONA: ["manage_webhooks"],
    Step.READ_THREAD: ["read_message_history"],
    Step.UPLOAD: ["send_messages_in_threads", "attach_files"],
}


async def check_channel(config: Config, channel_id: str, clock: Clock, report: Report) -> None:
    """Runs the check. Raises CouncilError if the channel is not one that it can run in."""
    async with signed_in(config) as client:
        channel, held = await _look_up(client, channel_id)
        webhooks = Webhooks(client)
        try:
            platform = DiscordPlatform(client, webhooks, config.emoji_url)
            await _DiscordCheck(client, held, platform, place_of(channel), clock, report).run()
        finally:
            await webhooks.close()


async def _look_up(
    client: discord.Client, channel_id: str
) -> tuple[discord.TextChannel, discord.Permissions]:
    """Returns the channel, and the bot's permissions in it."""
    assert client.user, "not logged in"
    try:
        channel = await client.fetch_channel(int(channel_id))
        # Never in someone's thread: a debate's writer there would take our posts for its own.
        if not isinstance(channel, discord.TextChannel):
            raise CouncilError("INVALID_CHANNEL.discord_kind", channel=channel_id)
        channel.guild = await client.fetch_guild(channel.guild.id)  # this one has its roles
        return channel, channel.permissions_for(await channel.guild.fetch_member(client.user.id))
    except discord.Forbidden:
        raise CouncilError("NOT_IN_CHANNEL.discord", channel=channel_id) from None
    except discord.HTTPException as error:
        if error.status in {400, 404}:
            raise CouncilError("INVALID_CHANNEL.discord_unknown", channel=channel_id) from None
        raise


class _DiscordCheck(ChannelCheck):
    no_persona = "CHANNEL_CHECK.discord_no_persona"

    def __init__(
        self,
        client: discord.Client,
        held: discord.Permissions,
        platform: DiscordPlatform,
        place: Place,
        clock: Clock,
        report: Report,
    ) -> None:
        super().__init__(platform, place, clock, report)
        self._client, self._held = client, held

    def _missing_rights(self, step: Step) -> Reason | None:
        names = [shown_as(each) for each in _NEEDS.get(step, ()) if not getattr(self._held, each)]
        return Reason.of("CHANNEL_CHECK.discord_permissions", permissions=names) if names else None

    async def _upload(self) -> None:
        await self._send(self._slot("file"), Content(View(MARKER, file=FILE)))

    async def _tidy_thread(self, thread: Place) -> None:
        deleted = False
        with suppress(Exception):
            opened = cast(discord.Thread, await self._client.fetch_channel(int(thread.thread or 0)))
            if self._held.manage_threads:
                await opened.delete()
                deleted = True
            else:
                await opened.edit(archived=True)  # which at least takes it out of the sidebar
        if not deleted:
            self._say(Health.NOTE, "CHANNEL_CHECK.discord_thread_left", name=MARKER)
        if self._posted_as_persona:
            # It is not ours to delete: a running `serve` may have begun to use it.
            self._say(Health.NOTE, "CHANNEL_CHECK.discord_webhook_left")

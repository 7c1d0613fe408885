"""Gateway events, handed to the chat layer."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import timedelta

import aiohttp
import discord
from cachetools import TTLCache

from council_adapters.chat.inbox import BINDING_POLL, BINDING_POLLS
from council_adapters.chat.service import Chat
from council_adapters.discord import messages, places
from council_adapters.discord.commands import discussions
from council_adapters.discord.commands.handlers import InteractionHandler
from council_adapters.discord.config import Client, Config
from council_adapters.discord.error_codes import DELETED
from council_adapters.discord.platform import DiscordPlatform
from council_adapters.discord.webhooks import Webhooks
from council_core.app import App
from council_core.background import Background
from council_core.conversation.uploads import Upload
from council_core.domain.debate.state import Debate
from council_core.domain.people import Place, Surface
from council_core.ports.stores import StorageUnavailable
from council_core.reasons import Reason

logger = logging.getLogger(__name__)

JUST_OPENED = timedelta(seconds=30)
REPOSTED_WITHIN = 5


class Bot(Client):
    def __init__(
        self,
        app: App,
        config: Config,
        room_link: Callable[[Debate], str] | None,
        count_error: Callable[[str], None],
    ) -> None:
        super().__init__(config)
        self._config = config
        self._count_error = count_error
        self.webhooks = Webhooks(self)
        platform = DiscordPlatform(self, self.webhooks, config.emoji_url)
        self.chat = Chat(app, platform, room_link=room_link, count_error=count_error)
        self._reposts: TTLCache[int, int] = TTLCache(1000, REPOSTED_WITHIN)
        """By channel, a mention that PluralKit has just reposted. It deletes the original next."""
        self.answering = Background()
        self.listening = asyncio.Event()

    async def on_shard_ready(self, shard_id: int) -> None:
        """Reads threads back, since a new session, unlike a resumed one, replays nothing."""
        self.listening.set()
        self.chat.reconnected()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self.answering.spawn(self._answer(interaction))

    async def on_message(self, message: discord.Message) -> None:
        if not (self.user and messages.is_from_a_person(message)):
            return
        guild_id = message.guild.id if message.guild else None
        if place := await self._thread(guild_id, message.channel.id):
            admin = guild_id is None or places.is_admin(message.author)
            caller = places.caller_of(message.author, place, admin=admin)
            await self.chat.inbox.heard(messages.reply_from(message, caller, self.user.id))
        await self._hear_mention(message, self.user.id)

    async def _hear_mention(self, message: discord.Message, bot_id: int) -> None:
        """Passes on a mention, or a reply to a quick answer, which stands for one."""
        follows_up = messages.quick_answer_in(messages.replied_to(message))
        if not (follows_up or messages.names_the_bot(message, bot_id)):
            return
        if message.webhook_id:  # PluralKit's repost, whose original was heard
            self._reposts[message.channel.id] = message.id
            return
        channel = await self._channel(message.guild, message.channel.id)
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            place, admin = places.place_of(channel), places.is_admin(message.author)
        elif message.guild is None and self._config.direct_messages:
            place, admin = places.direct_place(message.channel.id), True
        else:
            return
        caller = places.caller_of(message.author, place, admin=admin)
        mention = messages.reply_from(message, caller, bot_id)
        await self.chat.mentions.heard(mention, discussions.in_channel(channel, message))

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        message = event.message
        # Link previews and pins are updates too.
        if message.edited_at and self.user and messages.is_from_a_person(message):
            await self.on_message(message)
            text, left = messages.said_in(message, self.user.id), messages.uploads_of(message)
            await self._changed(event.guild_id, event.channel_id, [message.id], text, left)

    async def on_raw_message_delete(self, event: discord.RawMessageDeleteEvent) -> None:
        await self._deleted(event.guild_id, event.channel_id, [event.message_id])

    async def on_raw_bulk_message_delete(self, event: discord.RawBulkMessageDeleteEvent) -> None:
        await self._deleted(event.guild_id, event.channel_id, event.message_ids)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        place = Place(
            surface=Surface.DISCORD,
            workspace=places.workspace_of(event.guild_id),
            channel=str(event.parent_id),
            thread=str(event.thread_id),
        )
        await self.chat.app.conversations.thread_lost(place, Reason.of(DELETED))

    async def on_guild_channel_update(self, _: object, channel: discord.abc.GuildChannel) -> None:
        await self.chat.app.conversations.audience_changed(places.place_of(channel))

    async def on_guild_role_update(self, before: discord.Role, role: discord.Role) -> None:
        """Hiding channels from @everyone makes them private, with no event for any of them."""
        if role.is_default() and before.permissions.view_channel > role.permissions.view_channel:
            for channel in role.guild.channels:
                await self.chat.app.conversations.audience_changed(places.place_of(channel))

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.chat.app.conversations.channel_lost(places.place_of(channel), Reason.of(DELETED))

    async def _answer(self, interaction: discord.Interaction) -> None:
        try:
            await InteractionHandler(self.chat, interaction, self._config.direct_messages).answer()
        except (discord.HTTPException, aiohttp.ClientError) as error:
            self._count_error("interaction")
            code = getattr(error, "code", type(error).__name__)
            logger.warning("interaction was not answered: %s", code)

    async def _deleted(self, guild: int | None, channel: int, messages: Iterable[int]) -> None:
        if place := await self._thread(guild, channel):
            for message in messages:
                await self.chat.inbox.deleted(place, str(message))
        if self._reposts.pop(channel, None) is None:
            await self._changed(guild, channel, messages, None)

    async def _changed(
        self,
        guild: int | None,
        channel: int,
        messages: Iterable[int],
        text: str | None,
        uploads: Sequence[Upload] = (),
    ) -> None:
        """Tells the debates that copied these messages of an edit, or with None of a deletion."""
        found = await self._channel(self.get_guild(guild), channel) if guild else None
        place = places.direct_place(channel)
        if isinstance(found, discord.abc.GuildChannel | discord.Thread):
            place = places.place_of(found)
        for message in messages:
            await self.chat.app.conversations.message_changed(place, str(message), text, uploads)

    async def _thread(self, guild_id: int | None, channel_id: int) -> Place | None:
        """Returns the channel's place if a debate could be held in it."""
        if guild_id is None:
            return places.direct_place(channel_id) if self._config.direct_messages else None
        channel = await self._channel(self.get_guild(guild_id), channel_id)
        if not isinstance(channel, discord.Thread):
            return None
        place = places.place_of(channel)
        is_new = discord.utils.utcnow() - discord.utils.snowflake_time(channel.id) < JUST_OPENED
        if is_new and channel.owner_id == channel.guild.me.id:
            await self._until_bound(place)
        return place

    async def _channel(self, guild: discord.Guild | None, channel_id: int) -> object:
        channel: object = guild and guild.get_channel_or_thread(channel_id)
        if channel is None:  # archived threads are not cached
            with suppress(discord.NotFound, discord.Forbidden):
                channel = await self.fetch_channel(channel_id)
        return channel

    async def _until_bound(self, place: Place) -> None:
        """Waits for our new thread to be stored as its debate's, which a reply can outrun."""
        debates = self.chat.app.workspace(place.workspace).debates
        with suppress(StorageUnavailable):  # the inbox will say so
            for _ in range(BINDING_POLLS):
                if await debates.in_thread(place.channel, place.thread or ""):
                    return
                await asyncio.sleep(BINDING_POLL)

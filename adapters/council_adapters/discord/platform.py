"""Posting, changing and reading back a debate's messages."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar, cast

import discord

from council_adapters.chat.avatars import avatar_url
from council_adapters.chat.platform import (
    Call,
    Content,
    Limit,
    Rejected,
    RetryLater,
    Sent,
    Slot,
    Unchangeable,
    Unreachable,
)
from council_adapters.discord import error_codes
from council_adapters.discord.error_codes import translated_errors
from council_adapters.discord.messages import is_from_a_person, quick_answer_in, reply_from
from council_adapters.discord.places import caller_of, host_channel, is_admin, is_direct
from council_adapters.discord.rendering import draw, draw_new, split
from council_adapters.discord.webhooks import WEBHOOK_NAME, Webhooks, username
from council_core.conversation.reply import Reply
from council_core.conversation.thread_history import CARD
from council_core.domain.people import Caller, Place, Surface
from council_core.presentation.messages import explain
from council_core.presentation.views.view import View, lines, without_spoilers
from council_core.reasons import Reason
from council_core.text import bold, clip, escape

THREAD_NAME = 100
PLAIN_THREAD_NAME = Reason.of("CHAT.thread_name")
CURSOR = " ▌"
UNNAMED = "+unnamed"
"""Ends the `via` of a post whose speaker's name Discord refused, so that its text carries it."""
CARD_SEARCH = 500
"""How many of a channel's latest messages are searched for a card whose answer was lost."""
SERVER_WAIT = 10

_GLOBAL = Limit("global", 40, 1)

T = TypeVar("T")


class DiscordPlatform:
    surface = Surface.DISCORD

    def __init__(
        self, client: discord.AutoShardedClient, webhooks: Webhooks, emoji_url: str
    ) -> None:
        self._client = client
        self._webhooks = webhooks
        self._emoji_url = emoji_url

    def split(self, view: View) -> Sequence[View]:
        return split(view)

    def limits(self, call: Call, slot: Slot) -> Sequence[Limit]:
        place = slot.place
        if slot.key == CARD or slot.as_bot or is_direct(place):
            return _GLOBAL, Limit(f"{call.name}:{place.thread or place.channel}", 5, 5)
        # Discord documents neither, so we take the strictest reading: threads share them.
        calls, posts = Limit(f"hook:{place.channel}", 5, 2), Limit(f"posts:{place.channel}", 30, 60)
        return (_GLOBAL, calls, posts) if call is Call.SEND else (_GLOBAL, calls)

    async def send(self, slot: Slot, content: Content) -> Sent:
        place = slot.place
        with translated_errors():
            speaks = content.speaker and not (slot.as_bot or is_direct(place))
            if speaks and (webhook := await self._webhooks.to_post(place.channel)):
                return await self._speak(webhook, place, content)
            drawn = draw_new(_shown(content, named=True), link=content.link, pings=content.pings)
            return _sent(
                await self._channel(place).send(**drawn, **self._replying(place, content.answers))
            )

    async def edit(self, slot: Slot, sent: Sent, content: Content) -> float | None:
        named = sent.via is None or sent.via.endswith(UNNAMED)
        drawn = draw(_shown(content, named=named), link=content.link)
        edited = await self._change(
            slot.place,
            sent,
            lambda message: message.edit(**drawn),
            lambda hook, thread: hook.edit_message(int(sent.id), thread=thread, **drawn),
        )
        # To the millisecond, as replies are timed.
        return int(edited.edited_at.timestamp() * 1000) / 1000 if edited.edited_at else None

    async def delete(self, slot: Slot, sent: Sent) -> bool:
        try:
            await self._change(
                slot.place,
                sent,
                lambda message: message.delete(),
                lambda hook, thread: hook.delete_message(int(sent.id), thread=thread),
            )
        except Unchangeable:
            # Its webhook is gone, and only Manage Messages, which we do not ask for, can help.
            if not (held := self._permissions(slot.place)) or not held.manage_messages:
                raise
            with translated_errors():
                await self._channel(slot.place).get_partial_message(int(sent.id)).delete()
        return True

    async def find(self, slot: Slot, after: str | None) -> Sent | None:
        channel = self._readable(slot.place)
        with translated_errors():
            if slot.key == CARD:
                async for message in channel.history(limit=CARD_SEARCH):
                    footers = (embed.footer.text or "" for embed in message.embeds)
                    own = message.author.id == self._bot_id and message.webhook_id is None
                    if own and any(slot.debate in each for each in footers):
                        return _sent(message)
                return None
            # Posts go one at a time, so the first of ours that we have no record of is the one.
            async for message in channel.history(limit=None, after=discord.Object(after or 0)):
                if self._is_own(message) and not quick_answer_in(message):
                    return _sent(message)
                if self._is_persona(message):
                    return _sent(message, str(message.webhook_id))
        return None

    async def open_thread(self, place: Place, card: Sent, question: str) -> str:
        question = without_spoilers(question, self.surface)
        for name in (clip(question, THREAD_NAME), explain(PLAIN_THREAD_NAME)):
            with suppress(Rejected), translated_errors():
                try:
                    host = await host_channel(self._client, place.channel)
                    await host.create_thread(
                        name=name, message=discord.Object(card.id), auto_archive_duration=1440
                    )
                except discord.HTTPException as error:
                    if error.code != error_codes.THREAD_EXISTS:
                        raise
                return card.id  # a thread has the id of the message that it grew from
        raise Unreachable("UNREACHABLE.discord_no_thread")

    async def link(self, place: Place) -> str:
        return self._channel(place).jump_url if place.thread else ""

    async def replies(self, place: Place, after: str) -> Sequence[Reply]:
        await self._server_known(place)
        history = self._readable(place).history(limit=None, after=discord.Object(after))
        callers: dict[tuple[int, str], Caller] = {}
        found = []
        with translated_errors():
            for message in [each async for each in history if is_from_a_person(each)]:
                who = (message.author.id, message.author.name)
                if who not in callers:
                    callers[who] = await self._author(message, place)
                found.append(reply_from(message, callers[who], self._bot_id))
        return found

    async def tell(self, reply: Reply, view: View) -> None:
        """Replies in the thread, since only an interaction can be answered privately."""
        place = reply.caller.place
        await self._channel(place).send(
            silent=True, **draw_new(split(view)[0]), **self._replying(place, reply.id)
        )

    def _replying(self, place: Place, message: str | None) -> dict[str, Any]:
        """Returns the arguments that make a post a reply, which takes Read Message History."""
        held = self._permissions(place)
        if message is None or (held is not None and not held.read_message_history):
            return {}
        about = self._channel(place).get_partial_message(int(message))
        return {"reference": about.to_reference(fail_if_not_exists=False)}

    async def _speak(self, webhook: discord.Webhook, place: Place, content: Content) -> Sent:
        """Posts under the speaker's name, or with the name in the text if Discord refuses it."""
        assert content.speaker

        async def post(name: str, picture: str | None, *, named: bool) -> Sent:
            drawn = draw_new(_shown(content, named=named), pings=content.pings)
            message = await webhook.send(
                username=name, avatar_url=picture, thread=_thread(place), wait=True, **drawn
            )
            return _sent(message, f"{webhook.id}{UNNAMED if named else ''}")

        try:
            picture = avatar_url(content.speaker, self._emoji_url)
            return await post(username(content.speaker), picture, named=False)
        except discord.HTTPException as error:
            if await self._webhooks.is_lost(place.channel, str(webhook.id), error):
                raise RetryLater(0.5) from None
            if error.code != error_codes.INVALID_FORM:
                raise
        return await post(WEBHOOK_NAME, None, named=True)

    async def _change(
        self,
        place: Place,
        sent: Sent,
        as_bot: Callable[[discord.PartialMessage], Awaitable[T]],
        as_persona: Callable[[discord.Webhook, discord.Object], Awaitable[T]],
    ) -> T:
        """Edits or deletes a message, by the webhook that posted it or else as the bot."""
        webhook = sent.via and sent.via.removesuffix(UNNAMED)
        with translated_errors():
            try:
                if not webhook:
                    return await as_bot(self._channel(place).get_partial_message(int(sent.id)))
                if hook := await self._webhooks.by_id(place.channel, webhook):
                    return await as_persona(hook, _thread(place))
                raise Unchangeable
            except discord.HTTPException as error:
                if webhook and await self._webhooks.is_lost(place.channel, webhook, error):
                    raise Unchangeable from None
                if error.code != error_codes.ARCHIVED:
                    raise
                thread = await self._client.fetch_channel(_thread(place).id)
                await cast(discord.Thread, thread).edit(archived=False)
                raise RetryLater(0) from None

    async def _server_known(self, place: Place) -> None:
        """Waits until a new gateway session has been sent the server, and so knows its roles."""
        if not self._client.shards:  # `council doctor` opens none
            return
        await self._client.wait_until_ready()
        guild = self._channel(place).guild
        if guild and guild.unavailable:
            await self._client.wait_for(
                "guild_available", check=lambda each: each.id == guild.id, timeout=SERVER_WAIT
            )

    async def _author(self, message: discord.Message, place: Place) -> Caller:
        """Looks up a message's author, since history leaves out nicknames and roles."""
        author = message.author
        if message.guild and not message.webhook_id:
            with suppress(discord.NotFound):
                author = await message.guild.fetch_member(author.id)
        return caller_of(author, place, admin=is_direct(place) or is_admin(author))

    @property
    def _bot_id(self) -> int:
        assert self._client.user, "not logged in"
        return self._client.user.id

    def _is_own(self, message: discord.Message) -> bool:
        """Whether the bot posted it as itself, and not in answer to a command or a reply."""
        plain = message.type is discord.MessageType.default and message.webhook_id is None
        return plain and message.author.id == self._bot_id

    def _is_persona(self, message: discord.Message) -> bool:
        ours = self._client.application_id
        return message.application_id == ours and message.webhook_id not in {None, ours}

    def _channel(self, place: Place) -> discord.PartialMessageable:
        guild = None if is_direct(place) else int(place.workspace.partition(":")[2])
        return self._client.get_partial_messageable(
            int(place.thread or place.channel), guild_id=guild
        )

    def _permissions(self, place: Place) -> discord.Permissions | None:
        host = self._client.get_channel(int(place.channel))
        if isinstance(host, discord.abc.GuildChannel):
            return host.permissions_for(host.guild.me)
        return None

    def _readable(self, place: Place) -> discord.PartialMessageable:
        """Returns the channel. Raises if we may not read it: Discord would show it as empty."""
        if (held := self._permissions(place)) is not None and not held.read_message_history:
            raise Unreachable(error_codes.NO_PERMISSION)
        return self._channel(place)


def _sent(message: discord.Message, via: str | None = None) -> Sent:
    as_persona = via is not None and not via.endswith(UNNAMED)
    return Sent(str(message.id), via, message.created_at.timestamp(), as_persona)


def _thread(place: Place) -> discord.Object:
    assert place.thread, "personas speak only in threads"
    return discord.Object(place.thread)


def _shown(content: Content, *, named: bool) -> View:
    view, speaker = content.view, content.speaker
    heading = (
        named and speaker and not view.title and f"{escape(speaker.emoji)} {bold(speaker.name)}"
    )
    text = view.text + CURSOR if content.draft else view.text
    return replace(view, text=lines(heading or None, text))

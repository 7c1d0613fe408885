"""Reading the discussion that the council is called into: a thread, or a chain of replies."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import discord

from council_adapters.chat.platform import Unreachable
from council_adapters.discord import messages
from council_adapters.discord.error_codes import NO_PERMISSION
from council_core.conversation.summons import MOST_SCANNED, Posted, Summons
from council_core.domain.people import Place
from council_core.text import paragraphs

MOST_IN_A_CHAIN = 6
"""How far replies are followed back. Each step is a call."""


def in_channel(channel: object, mention: discord.Message | None = None) -> Summons:
    """Returns how to read what a command or a mention is about. A plain channel is never read."""
    if isinstance(channel, discord.Thread):
        return Summons(partial(_thread, channel, mention))
    if mention and (replied := messages.replied_to(mention)):
        return Summons(partial(_chain, replied))
    return Summons()


def about(channel: object, message_id: int, place: Place) -> Summons:
    """Returns how to read around a message whose menu was used."""
    if isinstance(channel, discord.Thread):
        return in_channel(channel)
    if isinstance(channel, discord.TextChannel) and (thread := channel.get_thread(message_id)):
        called_from = place.model_copy(update={"thread": str(thread.id)})
        return Summons(partial(_thread, thread, None), thread=called_from)

    async def read() -> list[Posted]:
        assert isinstance(channel, discord.abc.Messageable)
        message = await channel.fetch_message(message_id)
        # An archived thread is not in the cache.
        return await (_thread(message.thread, None) if message.thread else _chain(message))

    return Summons(read)


async def _thread(thread: discord.Thread, before: discord.Message | None) -> list[Posted]:
    host = thread.parent
    if host and not host.permissions_for(thread.guild.me).read_message_history:
        raise Unreachable(NO_PERMISSION)  # Discord would show it as empty
    said = [each async for each in thread.history(limit=MOST_SCANNED, before=before)][::-1]
    # A thread has the id of the message that started it, which only a forum keeps inside it.
    if not (thread.is_private() or thread.id in {before and before.id, *(m.id for m in said)}):
        with suppress(discord.NotFound):
            holder = host if isinstance(host, discord.TextChannel) else thread
            said.insert(0, await holder.fetch_message(thread.id))
    posted = [_posted(each) for each in said]
    if isinstance(host, discord.ForumChannel):  # a post's title often is its question
        first = posted.pop(0) if said and said[0].id == thread.id else Posted(host.name)
        posted.insert(0, replace(first, text=paragraphs(thread.name, first.text)))
    return posted


async def _chain(last: discord.Message) -> list[Posted]:
    chain = [last]
    with suppress(discord.NotFound):
        while len(chain) < MOST_IN_A_CHAIN and chain[0].type is discord.MessageType.reply:
            reference = chain[0].reference
            if not (reference and reference.message_id):
                break
            earlier = messages.replied_to(chain[0])
            chain.insert(0, earlier or await last.channel.fetch_message(reference.message_id))
    return [_posted(each) for each in chain]


def _posted(message: discord.Message) -> Posted:
    """Returns what a message says. Our own posts and Discord's notices say nothing."""
    if messages.is_ours(message) or message.is_system():
        return Posted(quick_answer=messages.quick_answer_in(message))
    text, uploads = messages.text_of(message), messages.uploads_of(message)
    return Posted(message.author.display_name, text, uploads, id=str(message.id))

"""People's messages, as the chat layer takes them."""

import re
from collections.abc import Iterable, Iterator, Mapping

import aiohttp
import discord

from council_adapters.chat.markdown import FORWARDED, HIDDEN_CHANNEL, POLL, VOTES, moment
from council_adapters.discord.places import place_of
from council_core.conversation.reply import Reply
from council_core.conversation.uploads import Upload
from council_core.domain.people import Caller
from council_core.errors import CouncilError
from council_core.presentation.views.formats.quick import id_in_footer

PLURALKIT = 466378653216014359
"""It reposts a person's message by webhook and deletes the original, so the repost must count."""

_SPOKEN = {discord.MessageType.default, discord.MessageType.reply}
_TOKEN = re.compile(
    r"(?P<code>```.+?```|`[^`]+`)"
    r"|<(?P<kind>@[!&]?|#)(?P<id>\d+)>"
    r"|<a?(?P<emoji>:\w+:)\d+>"
    r"|<(?P<command>/[\w -]+):\d+>"
    r"|<t:(?P<seconds>-?\d{1,17})(?::[a-zA-Z])?>",
    re.DOTALL,
)


def is_from_a_person(message: discord.Message) -> bool:
    by_person = not (message.author.bot or message.webhook_id or message.author.system)
    return message.type in _SPOKEN and (by_person or message.application_id == PLURALKIT)


def is_ours(message: discord.Message) -> bool:
    """Whether the bot posted it, as itself or as a member. A bot has its application's id."""
    channel = message.channel
    me = message.guild.me if message.guild else getattr(channel, "me", None)
    return me is not None and me.id in {message.author.id, message.application_id}


def replied_to(message: discord.Message) -> discord.Message | None:
    """Returns the message that this replies to, if Discord sent it along."""
    found = message.reference and message.reference.resolved
    is_reply = message.type is discord.MessageType.reply
    return found if is_reply and isinstance(found, discord.Message) else None


def quick_answer_in(message: discord.Message | None) -> str | None:
    """Returns the id of the quick answer that a message of ours shows, if it is one."""
    if message is None or not (message.embeds and is_ours(message)):
        return None
    return id_in_footer(message.embeds[0].footer.text or "")


def names_the_bot(message: discord.Message, bot_id: int) -> bool:
    return re.search(_our_names(message, bot_id), message.content) is not None


def _our_names(message: discord.Message, bot_id: int) -> str:
    # Its role is offered beside the bot when people type @, and they pick either.
    role = message.guild and message.guild.self_role
    return f"<@!?{bot_id}>" + (f"|{role.mention}" if role else "")


def reply_from(message: discord.Message, caller: Caller, bot_id: int) -> Reply:
    replied = message.reference if message.type is discord.MessageType.reply else None
    return Reply(
        id=str(message.id),
        caller=caller,
        text=said_in(message, bot_id),
        at=message.created_at.timestamp(),
        uploads=uploads_of(message),
        mentions_bot=names_the_bot(message, bot_id),
        edited=message.edited_at is not None,
        forwarded=bool(message.message_snapshots or message.poll),
        reference=str(replied.message_id) if replied else None,
    )


def said_in(message: discord.Message, bot_id: int) -> str:
    """Returns a message's text without its mentions of the bot."""
    own = re.sub(rf"(?:{_our_names(message, bot_id)})[,:]? ?", "", message.content)
    return _with_extras(message, own)


def text_of(message: discord.Message) -> str:
    """Returns all that a message shows, whether a person or an app posted it."""
    return _with_extras(message, _with_cards(message))


def _with_extras(message: discord.Message, content: str) -> str:
    """Returns `content` as people saw it, with the message's poll and whatever it forwards."""
    forwarded = map(_with_cards, message.message_snapshots)
    parts = [content, _poll_text(message.poll) if message.poll else ""]
    parts += [f"{FORWARDED} {each}" for each in forwarded if each]
    people = {str(each.id): each.display_name for each in message.mentions}
    return as_seen("\n\n".join(filter(None, parts)), people, message.channel).strip()


def _poll_text(poll: discord.Poll) -> str:
    lines = [f"{POLL} {poll.question}"]
    for answer in poll.answers:
        emoji = str(answer.emoji or "")
        votes = f"({answer.vote_count} {VOTES})" if poll.total_votes else None
        lines.append(" ".join(filter(None, ["-", emoji, answer.text, votes])))
    return "\n".join(lines)


def _with_cards(message: discord.Message | discord.MessageSnapshot) -> str:
    """Returns the content, and what an app shows beside it or in its place."""
    parts = [message.content, *map(_embed_text, message.embeds), *_displayed(message.components)]
    return "\n".join(filter(None, parts))


def _displayed(components: Iterable[object]) -> Iterator[str]:
    for each in components:
        if isinstance(each, discord.TextDisplay):
            yield each.content
        yield from _displayed(getattr(each, "children", ()))


def _embed_text(embed: discord.Embed) -> str:
    """Returns what an embed says, or "" for a link preview."""
    parts = [embed.title, embed.description, *(f"{f.name}: {f.value}" for f in embed.fields)]
    return "\n".join(filter(None, parts)) if embed.type == "rich" else ""


def as_seen(text: str, people: Mapping[str, str], channel: object) -> str:
    """Returns the text with its tokens as this channel shows them, with no call to delay evidence.

    Spoilers keep their bars, by which our own posts know not to quote them.
    """
    here = channel if isinstance(channel, discord.abc.GuildChannel | discord.Thread) else None

    def shown(token: re.Match[str]) -> str:
        if literal := token["code"] or token["emoji"] or token["command"]:
            return literal
        if token["seconds"]:
            return moment(token["seconds"])
        if token["kind"] == "#":
            return f"#{_channel_name(int(token['id']), here) if here else HIDDEN_CHANNEL}"
        if token["kind"] == "@&":
            role = here and here.guild.get_role(int(token["id"]))
            return f"@{role.name if role else 'role'}"
        return f"@{people.get(token['id'], 'someone')}"

    return _TOKEN.sub(shown, text)


def _channel_name(channel_id: int, here: discord.abc.GuildChannel | discord.Thread) -> str:
    """Returns the channel's name, unless someone who can read `here` might not see it."""
    if (channel := here.guild.get_channel_or_thread(channel_id)) is None:
        return "channel"
    place = place_of(here)
    is_seen = place_of(channel).private_to in {None, place.channel, place.thread}
    return channel.name if is_seen else HIDDEN_CHANNEL


def uploads_of(message: discord.Message) -> list[Upload]:
    forwarded = [each for snapshot in message.message_snapshots for each in snapshot.attachments]
    return [upload_of(each) for each in (*message.attachments, *forwarded)]


def upload_of(attachment: discord.Attachment) -> Upload:
    name = _name_of(attachment)

    async def download() -> bytes:
        try:
            return await attachment.read()
        except (discord.HTTPException, aiohttp.ClientError, TimeoutError):
            raise CouncilError("DOWNLOAD_FAILED.discord", name=name) from None

    return Upload(name, attachment.size, download)


def _name_of(attachment: discord.Attachment) -> str:
    """Returns the file's real name, which is in its title once Discord has cut it down to ASCII."""
    if not attachment.title:
        return attachment.filename
    extension = "".join(re.findall(r"\.\w+$", attachment.filename))
    return attachment.title.removesuffix(extension) + extension

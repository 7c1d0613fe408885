"""People's messages, as the chat layer takes them."""

import re
from collections.abc import Mapping

import aiohttp
import discord

from council_core.conversation.intake import Upload
from council_core.conversation.reply import Reply
from council_core.domain.people import Caller
from council_core.errors import CouncilError

PLURALKIT = 466378653216014359
"""It reposts a person's message by webhook and deletes the original, so the repost must count."""

_SPOKEN = {discord.MessageType.default, discord.MessageType.reply}
_TOKEN = re.compile(r"<(?P<kind>@[!&]?|#)(?P<id>\d+)>|<a?(?P<emoji>:\w+:)\d+>")


def is_from_a_person(message: discord.Message) -> bool:
    by_person = not (message.author.bot or message.webhook_id or message.author.system)
    return message.type in _SPOKEN and (by_person or message.application_id == PLURALKIT)


def reply_from(message: discord.Message, caller: Caller, bot_id: int) -> Reply:
    # Its role is offered beside the bot when people type @, and they pick either.
    role = message.guild and message.guild.self_role
    ours = f"<@!?{bot_id}>" + (f"|{role.mention}" if role else "")
    content, mentions = re.subn(rf"(?:{ours})[,:]? ?", "", message.content)
    replied = message.reference if message.type is discord.MessageType.reply else None
    return Reply(
        id=str(message.id),
        caller=caller,
        text=text_of(message, content),
        at=message.created_at.timestamp(),
        uploads=uploads_of(message),
        mentions_bot=mentions > 0,
        edited=message.edited_at is not None,
        forwarded=bool(message.message_snapshots),
        reference=str(replied.message_id) if replied else None,
    )


def text_of(message: discord.Message, content: str) -> str:
    """Returns `content` with whatever the message forwards, and with names for mentions."""
    forwarded = [
        "\n".join(filter(None, [each.content, *map(embed_text, each.embeds)]))
        for each in message.message_snapshots
    ]
    text = "\n\n".join([content, *(f"Forwarded: {each}" for each in forwarded if each)])
    people = {str(each.id): each.display_name for each in message.mentions}
    return with_names(text, people, message.guild).strip()


def embed_text(embed: discord.Embed) -> str:
    """Returns what an embed says, or "" for a link preview."""
    parts = [embed.title, embed.description, *(f"{f.name}: {f.value}" for f in embed.fields)]
    return "\n".join(filter(None, parts)) if embed.type == "rich" else ""


def with_names(text: str, people: Mapping[str, str], guild: discord.Guild | None) -> str:
    """Returns the text with names for its mentions, with no call that would delay evidence."""

    def named(token: re.Match[str]) -> str:
        if token["emoji"]:
            return token["emoji"]
        if token["kind"] == "#":
            channel = guild and guild.get_channel_or_thread(int(token["id"]))
            return f"#{channel.name if channel else 'channel'}"
        if token["kind"] == "@&":
            role = guild and guild.get_role(int(token["id"]))
            return f"@{role.name if role else 'role'}"
        return f"@{people.get(token['id'], 'someone')}"

    return _TOKEN.sub(named, text)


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

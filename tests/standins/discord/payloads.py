"""The JSON that Discord sends for each of its objects."""

import mimetypes
import re
import time
from pathlib import PurePosixPath

from .model import APPLICATION_ID, REPLY, Permission

JOINED = "2024-01-01T00:00:00+00:00"
OBFUSCATED = 1 << 17


def user(who):
    return {
        "id": who.id,
        "username": who.name if who.bot else who.name.lower().replace(" ", "_"),
        "global_name": None if who.bot else who.name,
        "discriminator": "0",
        "avatar": None,
        "bot": who.bot,
    }


def member(space, who):
    roles = [role.id for role in space.roles_of(who)]
    return {"user": user(who), "roles": roles, "joined_at": JOINED, "flags": 0}


def role(space, it):
    return {
        "id": it.id,
        "name": it.name,
        "permissions": str(it.permissions),
        "position": space.roles.index(it),
        "colors": {"primary_color": 0},
        "managed": it is space.bot_role,
        "tags": {"bot_id": APPLICATION_ID} if it is space.bot_role else {},
    }


def guild(space):
    threads = [thread for parent in space.channels for thread in parent.threads]
    return {
        "id": space.id,
        "name": space.name,
        "owner_id": space.owner.id,
        "member_count": len(space.people) + 2,
        "roles": [role(space, it) for it in space.roles],
        # Without the presences intent, a bot is told only about itself.
        "members": [member(space, space.chat.bot)],
        "channels": [gateway_channel(it) for it in space.channels],
        "threads": [channel(each) for each in threads if each.admits_bot and not each.archived],
    }


def channel(it):
    data = {"id": it.id, "type": it.type, "last_message_id": next(reversed(it.history), None)}
    if not it.space:
        return data | {"recipients": [user(who) for who in it.members]}
    data |= {"guild_id": it.space.id, "name": it.name}
    if it.parent:
        return data | {
            "parent_id": it.parent.id,
            "owner_id": it.owner.id,
            "message_count": len(it.messages),
            "member_count": 1,
            "thread_metadata": {
                "archived": it.archived,
                "locked": it.locked,
                "auto_archive_duration": it.minutes,
                "archive_timestamp": it.created_at,
            },
        }
    overwrites = [
        {"id": who, "type": int(who != it.space.id), "allow": str(allow), "deny": str(deny)}
        for who, (allow, deny) in it.overwrites().items()
    ]
    voice = {"bitrate": 64000, "user_limit": 0} if it.kind == "voice" else {}
    return data | voice | {"position": 0, "permission_overwrites": overwrites}


def gateway_channel(it):
    """Of a channel that the bot cannot view, the gateway hides the name and the overwrites."""
    if it.parent or it.allows(it.chat.bot, "view_channel"):
        return channel(it)
    shut = {"id": it.space.id, "type": 0, "allow": "0", "deny": str(int(Permission.view_channel))}
    hidden = {"name": "___hidden___", "flags": OBFUSCATED, "permission_overwrites": [shut]}
    return channel(it) | hidden


def interaction_channel(it):
    return {key: value for key, value in channel(it).items() if key != "permission_overwrites"}


def _file_names(name):
    """A file's name is cut down to plain ASCII, and `title` keeps the stem as it was."""
    path = PurePosixPath(name)
    stem = re.sub(r"[^\w.-]", "", path.stem.replace(" ", "_"), flags=re.ASCII)
    if stem == path.stem:
        return {"filename": name}
    return {"filename": (stem or "5f3a9c1e") + path.suffix, "title": path.stem}


def attachment(chat, it):
    expires = int(time.time() + chat.attachment_lifetime)
    url = f"{chat.url}/attachments/{it.id}?ex={expires:x}"
    data = {"id": it.id, "size": len(it.data)} | _file_names(it.name)
    kind = mimetypes.guess_type(it.name)[0]
    return data | {"url": url, "proxy_url": url} | ({"content_type": kind} if kind else {})


def webhook(it):
    data = {
        "id": it.id,
        "type": 1,
        "name": it.name,
        "avatar": None,
        "channel_id": it.channel.id,
        "guild_id": it.channel.space.id,
        "application_id": it.application_id,
    }
    if it.application_id == APPLICATION_ID:
        data["user"] = user(it.channel.chat.bot)
    return data | ({"token": it.token} if it.application_id in (None, APPLICATION_ID) else {})


def location(it):
    space = it.channel.space
    return {"channel_id": it.channel.id} | ({"guild_id": space.id} if space else {})


def _contents(it, readable):
    return {
        "type": it.type,
        "content": it.content if readable else "",
        "embeds": it.shown_embeds if readable else [],
        "components": it.components if readable else [],
        "attachments": [attachment(it.channel.chat, a) for a in it.attachments] if readable else [],
        "timestamp": it.created_at,
        "edited_timestamp": it.edited_at,
        "flags": it.flags,
        "mentions": [user(who) for who in it.mentions],
        "mention_roles": [],
    }


def message(it, content_intent=None):
    """Over REST the portal's switch decides what is readable; on the gateway, the session's."""
    chat = it.channel.chat
    if content_intent is None:
        content_intent = chat.message_content
    exempt = it.user is chat.bot or not it.channel.space or chat.bot in it.mentions
    readable = content_intent or exempt
    data = _contents(it, readable) | {
        "id": it.id,
        "channel_id": it.channel.id,
        "author": user(it.user),
        "pinned": it.pinned,
        "tts": False,
        "mention_everyone": False,
        "reactions": [
            {"emoji": {"id": None, "name": emoji}, "count": len(users), "me": chat.bot in users}
            for emoji, users in it.reactors.items()
            if users
        ],
    }
    for key in ("webhook_id", "application_id", "nonce", "poll"):
        if getattr(it, key) is not None:
            data[key] = getattr(it, key)
    if it.thread and not it.thread.deleted:
        data["thread"] = channel(it.thread)
    if source := it.reply_to or it.forwarded:
        kind = 1 if it.forwarded else 0
        data["message_reference"] = location(source) | {"type": kind, "message_id": source.id}
    if it.forwarded:
        data["message_snapshots"] = [{"message": _contents(it.forwarded, readable)}]
    if it.type == REPLY:
        gone = it.reply_to.deleted
        data["referenced_message"] = None if gone else message(it.reply_to, content_intent)
        # Discord resolves only one step of a chain of replies.
        (data["referenced_message"] or {}).pop("referenced_message", None)
    return data

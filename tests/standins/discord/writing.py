"""Turning a request's body into a message: the same for bots, webhooks and interactions."""

import re
from dataclasses import replace

from . import validation
from .errors import Refused, require
from .model import COMPONENTS_V2, LOADING, SUPPRESS_EMBEDS, UPLOAD_LIMIT, Ping

MENTION = re.compile(r"<@!?(?P<users>\d+)>|<@&(?P<roles>\d+)>|(?P<everyone>@everyone|@here)")
EDITABLE_FLAGS = SUPPRESS_EMBEDS | COMPONENTS_V2


def write(message, body, files):
    """Apply the fields that the body names to a message: all of them, or none if it is refused."""
    chat = message.channel.chat
    if any(len(data) > UPLOAD_LIMIT for _, data in files):
        raise Refused(413, 40005, "Request entity too large")
    if files and message.channel.space and message.channel.space.uploads_limited:
        raise Refused(403, 400001, "Access to file uploads has been limited for this guild")
    changes = {key: body[key] or [] for key in ("embeds", "components") if key in body}
    if "content" in body:
        changes["content"] = (body["content"] or "").strip()
    flags = message.flags & ~LOADING
    if body.get("flags") is not None:
        flags = flags & ~SUPPRESS_EMBEDS | body["flags"] & EDITABLE_FLAGS
    kept = message.attachments
    if "attachments" in body:
        ids = {str(entry["id"]) for entry in body["attachments"] or []}
        kept = [attachment for attachment in kept if attachment.id in ids]
    changes |= {"flags": flags, "attachments": kept + [chat.upload(*file) for file in files]}

    result = replace(message, **changes)
    validation.message(result)
    chat.faults.screen(result)
    pinged = _pinged(result, body.get("allowed_mentions"))
    vars(message).update(changes)
    # An edit forgets the earlier allowed_mentions, so it can mention what the post did not.
    if "content" in body or "components" in body:
        known = {ping.who for ping in chat.pings if ping.message is message}
        chat.pings.extend(Ping(who, message) for who in pinged if who not in known)
    return message


def edit(message, body, files):
    if not message.ephemeral:
        message.channel.demand_active()
        message.channel.demand_unlocked()
    was_loading = message.flags & LOADING
    write(message, body, files)
    message.channel.touch(message, edited=not was_loading)
    return message


def _pinged(message, allowed):
    if allowed is None:
        everything = {"parse": ["users", "roles", "everyone"], "replied_user": True}
        allowed = {"parse": ["users"]} if message.webhook_id else everything
    parse = allowed.get("parse", [])
    for kind in ("users", "roles"):
        require(not (kind in parse and allowed.get(kind)), f"allowed_mentions has {kind} twice")
    space = message.channel.space
    names = {it.id: it.name for it in space.people + space.roles} if space else {}
    pinged = [
        names.get(match[match.lastgroup], match[0])
        for match in MENTION.finditer(message.body)
        if match.lastgroup in parse
        or match[match.lastgroup] in map(str, allowed.get(match.lastgroup, []))
    ]
    if message.reply_to and allowed.get("replied_user") and not message.reply_to.user.bot:
        pinged.append(message.reply_to.author)
    return list(dict.fromkeys(pinged))

"""Messages, reactions and threads, as the bot itself."""

import emoji

from . import payloads, ratelimits, validation, writing
from .errors import Refused, found, require
from .model import REPLY
from .rest import Routes

route = Routes("channel")
MESSAGE = "/channels/{channel_id}/messages/{message_id}"


def channel_of(chat, call, permission="view_channel"):
    channel = found(chat.channels.get(call.ids["channel_id"]), 10003, "Channel")
    channel.demand(permission)
    return channel


def message_in(channel, message_id):
    message = channel.history.get(str(message_id))
    return found(None if message and message.ephemeral else message, 10008, "Message")


def _message_of(chat, call, permission="view_channel"):
    return message_in(channel_of(chat, call, permission), call.ids["message_id"])


def _demand_kind(channel, *kinds):
    if channel.kind not in kinds:
        raise Refused(400, 50024, f"Cannot execute action on this channel type ({channel.kind})")


def _demand_extras(channel, body, files):
    if body.get("embeds"):
        channel.demand("embed_links")
    if files:
        channel.demand("attach_files")


@route("GET /channels/{channel_id}")
def get_channel(chat, call):
    return payloads.channel(channel_of(chat, call))


@route("PATCH /channels/{channel_id}")
def edit_thread(chat, call):
    thread, body = channel_of(chat, call), call.body
    _demand_kind(thread, "thread", "private_thread")
    thread.demand_unlocked()
    if body.get("archived") is not False:
        thread.demand_active()
    elif not thread.allows(chat.bot, "manage_threads"):
        thread.demand("send_messages")
    if "locked" in body or (thread.owner is not chat.bot and body != {"archived": False}):
        thread.demand("manage_threads")
    validation.thread({"name": thread.name} | body)
    if body.get("name", thread.name) != thread.name:
        chat.limits.spend("renames", thread.id, ratelimits.RENAMES, "shared")
        thread.rename(body["name"], by=chat.bot)
    thread.update(
        minutes=body.get("auto_archive_duration", thread.minutes),
        **{key: body[key] for key in ("archived", "locked") if key in body},
    )
    return payloads.channel(thread)


@route("DELETE /channels/{channel_id}")
def delete_thread(chat, call):
    thread = channel_of(chat, call, "manage_threads")
    _demand_kind(thread, "thread", "private_thread")
    thread.delete()
    return payloads.channel(thread)


@route("POST /channels/{channel_id}/typing")
def show_typing(chat, call):
    channel = channel_of(chat, call)
    channel.demand(channel.send_permission)


@route("GET /channels/{channel_id}/messages")
def get_history(chat, call):
    channel = channel_of(chat, call)
    limit = int(call.query.get("limit", 50))
    require(1 <= limit <= 100, "limit must be 1 to 100")
    require(len(call.query.keys() & {"before", "after", "around"}) <= 1, "one cursor at most")
    if not channel.allows(chat.bot, "read_message_history"):
        return []
    page = [m for m in reversed(channel.history.values()) if not (m.deleted or m.ephemeral)]
    if "after" in call.query:
        page = [m for m in page if int(m.id) > int(call.query["after"])][-limit:]
    elif "before" in call.query:
        page = [m for m in page if int(m.id) < int(call.query["before"])]
    elif "around" in call.query:
        newer = sum(int(m.id) > int(call.query["around"]) for m in page)
        page = page[max(newer - limit // 2, 0) :]
    return [payloads.message(message) for message in page[:limit]]


@route(f"GET {MESSAGE}")
def get_message(chat, call):
    return payloads.message(_message_of(chat, call, "read_message_history"))


@route("POST /channels/{channel_id}/messages")
def create_message(chat, call):
    channel, body = channel_of(chat, call), call.body
    if channel.kind == "forum":
        raise Refused(400, 50008, "Cannot send messages in a non-text channel")
    channel.demand(channel.send_permission)
    channel.demand_unlocked()
    _demand_extras(channel, body, call.files)
    validation.flags(body)
    nonce = body.get("nonce")
    if nonce is not None:
        validation.length(str(nonce), 0, 25, "nonce")
        earlier = next((m for m in channel.messages if m.nonce == nonce), None)
        if earlier and body.get("enforce_nonce"):
            return payloads.message(earlier)
    message = channel.draft(chat.bot, nonce=nonce)
    if reference := body.get("message_reference"):
        channel.demand("read_message_history")
        target = channel.history.get(str(reference["message_id"]))
        if target in channel.messages:
            message.type, message.reply_to = REPLY, target
        else:
            require(reference.get("fail_if_not_exists") is False, "unknown message_reference")
    return payloads.message(channel.post(writing.write(message, body, call.files)))


@route(f"PATCH {MESSAGE}")
def edit_message(chat, call):
    message = _message_of(chat, call)
    if message.user is not chat.bot:
        raise Refused(403, 50005, "Cannot edit a message authored by another user")
    _demand_extras(message.channel, call.body, call.files)
    return payloads.message(writing.edit(message, call.body, call.files))


@route(f"DELETE {MESSAGE}", limit=(5, 1))
def delete_message(chat, call):
    message = _message_of(chat, call)
    if message.user is not chat.bot:
        message.channel.demand("manage_messages")
    message.channel.remove(message)


def _reactors(chat, call):
    message = _message_of(chat, call, "read_message_history")
    message.channel.demand_active()
    if not emoji.is_emoji(call.ids["emoji"]):
        raise Refused(400, 10014, "Unknown Emoji")
    return message.reactors.setdefault(call.ids["emoji"], set())


@route(f"PUT {MESSAGE}/reactions/{{emoji}}/@me", limit=(4, 1))
def add_reaction(chat, call):
    reactors = _reactors(chat, call)
    if not reactors:
        channel_of(chat, call, "add_reactions")
    reactors.add(chat.bot)


@route(f"DELETE {MESSAGE}/reactions/{{emoji}}/@me", limit=(4, 1))
def remove_reaction(chat, call):
    _reactors(chat, call).discard(chat.bot)


def _thread_options(body):
    validation.thread(body)
    return {"name": body["name"], "minutes": body.get("auto_archive_duration") or 1440}


@route(f"POST {MESSAGE}/threads")
def start_thread_from_message(chat, call):
    channel = channel_of(chat, call, "create_public_threads")
    _demand_kind(channel, "text", "announcement")
    starter = message_in(channel, call.ids["message_id"])
    if starter.thread:
        raise Refused(400, 160004, "A thread has already been created for this message")
    return payloads.channel(channel.add_thread(starter=starter, **_thread_options(call.body)))


@route("POST /channels/{channel_id}/threads")
def start_thread(chat, call):
    channel, options = channel_of(chat, call), _thread_options(call.body)
    _demand_kind(channel, "text", "forum")
    if channel.kind == "forum":
        channel.demand("send_messages")
        require(call.body.get("message"), "a forum post needs a first message")
        _demand_extras(channel, call.body["message"], call.files)
        first = writing.write(channel.draft(chat.bot), call.body["message"], call.files)
        post = channel.add_post(options["name"], first)
        return payloads.channel(post) | {"message": payloads.message(first)}
    public = call.body.get("type") == 11
    channel.demand("create_public_threads" if public else "create_private_threads")
    kind = "thread" if public else "private_thread"
    return payloads.channel(channel.add_thread(kind=kind, **options))


@route("PUT /channels/{channel_id}/thread-members/@me")
@route("POST /channels/{channel_id}/thread-members/@me")
def join_thread(chat, call):
    thread = channel_of(chat, call)
    _demand_kind(thread, "thread", "private_thread")
    thread.demand_active()

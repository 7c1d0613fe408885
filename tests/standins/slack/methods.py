"""The Web API methods that take a bot token. Each is a function of (workspace, params)."""

import json
import re
from decimal import Decimal

from tests.standins.slack.blocks import checked_home
from tests.standins.slack.interactions import content, offer
from tests.standins.slack.messages import BOT_NAME, Message
from tests.standins.slack.records import require
from tests.standins.slack.text import blocks_as_seen

METHODS = {}
MAX_METADATA_BYTES = 4000


def method(name, scope=None):
    def register(function):
        METHODS[name] = (scope, function)
        return function

    return register


def flag(params, name):
    return params.get(name) in (True, "1", "true")


def visible_channel(space, id_):
    channel = space.channels.get(id_)
    require(channel and (channel.bot_is_member or not channel.private), "channel_not_found", id_)
    return channel


def writable_channel(space, id_, *, or_public=False):
    channel = visible_channel(space, id_)
    require(not channel.archived, "is_archived", id_)
    allowed = channel.bot_is_member or (or_public and space.has_scope("chat:write.public"))
    require(allowed, "not_in_channel", id_)
    return channel


def find_message(space, params, key="ts"):
    message = writable_channel(space, params.get("channel")).by_ts.get(params.get(key))
    require(message and not message.deleted, "message_not_found", params.get(key))
    return message


def find_parent(channel, params):
    if not (ts := params.get("thread_ts")):
        return None
    require(ts in channel.by_ts, "thread_not_found", ts)
    return channel.by_ts[ts].thread.starter


def checked_metadata(params):
    if metadata := params.get("metadata"):
        named = re.fullmatch(r"[\w-]+", str(metadata.get("event_type", "")))
        require(
            named and isinstance(metadata.get("event_payload"), dict), "invalid_metadata_format"
        )
        require(len(json.dumps(metadata)) <= MAX_METADATA_BYTES, "metadata_too_large")
    return metadata


def one_page(space, items, params):
    cursor, limit = params.get("cursor") or "at:0", int(params.get("limit") or 999)
    require(re.fullmatch(r"at:\d+", cursor), "invalid_cursor")
    require(limit < 1000, "invalid_arguments", "limit must be under 1000")
    start = int(cursor[3:])
    end = start + min(limit, space.chat.page_size)
    cursor = f"at:{end}" if end < len(items) else ""
    return items[start:end], {"response_metadata": {"next_cursor": cursor}}


def posted(message):
    return {"channel": message.channel.id, "ts": message.id, "message": message.payload()}


@method("auth.test")
def auth_test(space, params):
    return {
        "url": f"{space.chat.url}/",
        "team": space.name,
        "team_id": space.id,
        "user": BOT_NAME,
        "user_id": space.bot_user_id,
        "bot_id": space.bot_id,
        "is_enterprise_install": False,
    }


@method("users.info", "users:read")
def users_info(space, params):
    if params.get("user") == space.bot_user_id:
        profile = {"display_name": "", "real_name": BOT_NAME}
        return {
            "user": {"id": params["user"], "name": BOT_NAME, "is_bot": True, "profile": profile}
        }
    require(params.get("user") in space.people, "user_not_found", params.get("user"))
    return {"user": space.people[params["user"]].payload(params)}


@method("users.list", "users:read")
def users_list(space, params):
    """People from other organisations are on no page."""
    members = [person.payload(params) for person in space.people.values() if not person.external]
    shown, paging = one_page(space, members, params)
    return {"members": shown} | paging


@method("conversations.info")
def conversations_info(space, params):
    channel = visible_channel(space, params.get("channel"))
    space.require_scope(channel.scope("read"))
    found = channel.payload()
    if channel.private:  # the method's page does not promise it
        del found["is_member"]
    return {"channel": found}


@method("conversations.join", "channels:join")
def conversations_join(space, params):
    channel = visible_channel(space, params.get("channel"))
    require(not channel.private, "method_not_supported_for_channel_type")
    require(not channel.archived, "is_archived")
    channel.invite_bot()
    return {"channel": channel.payload()}


@method("conversations.open", "im:write")
def conversations_open(space, params):
    require(params.get("users") in space.people, "user_not_found")
    return {"channel": space.people[params["users"]].dm.payload()}


def readable_channel(space, params):
    channel = visible_channel(space, params.get("channel"))
    space.require_scope(channel.scope("history"))
    require(channel.bot_is_member, "not_in_channel", channel.id)
    return channel


def page(space, messages, params, parent=None):
    oldest, latest = Decimal(params.get("oldest") or 0), Decimal(params.get("latest") or "inf")
    edges = (oldest, latest) if flag(params, "inclusive") else ()
    messages = [m for m in messages if oldest < Decimal(m.id) < latest or Decimal(m.id) in edges]
    shown, paging = one_page(space, messages, params)
    # A thread's parent heads every page, whatever the range.
    shown = ([parent] if parent else []) + shown
    with_metadata = flag(params, "include_all_metadata")
    return paging | {
        "messages": [message.payload(with_metadata=with_metadata) for message in shown],
        "has_more": bool(paging["response_metadata"]["next_cursor"]),
    }


@method("conversations.replies")
def conversations_replies(space, params):
    parent = find_parent(readable_channel(space, params), {"thread_ts": params.get("ts")})
    require(parent, "invalid_arguments", "ts is missing")
    return page(space, parent.thread.messages, params, parent)


@method("conversations.history")
def conversations_history(space, params):
    return page(space, readable_channel(space, params).messages[::-1], params)


def persona(space, params):
    asked = {key: params[key] for key in ("username", "icon_emoji", "icon_url") if params.get(key)}
    return asked if asked and space.has_scope("chat:write.customize") else {}


@method("chat.postMessage", "chat:write")
def post_message(space, params):
    person = space.people.get(params.get("channel"))
    channel = (
        person.dm if person else writable_channel(space, params.get("channel"), or_public=True)
    )
    require(not channel.restricted, "restricted_action", channel.id)
    # For a thread that is gone Slack gives no error, and posts in the channel.
    parent = find_parent(channel, params) if params.get("thread_ts") in channel.by_ts else None
    message = Message(
        channel,
        parent=parent,
        subtype="thread_broadcast" if parent and flag(params, "reply_broadcast") else None,
        persona=persona(space, params),
        metadata=checked_metadata(params),
        **content(params),
    )
    channel.add(message, link_names=flag(params, "link_names") or params.get("parse") == "full")
    offer(message)
    return posted(message)


@method("chat.postEphemeral", "chat:write")
def post_ephemeral(space, params):
    channel = writable_channel(space, params.get("channel"))
    require(params.get("user") in space.people, "user_not_in_channel")
    message = Message(
        channel,
        parent=find_parent(channel, params),
        persona=persona(space, params),
        only_for=space.people[params["user"]],
        **content(params),
    )
    channel.add(message)
    offer(message)
    return {"message_ts": message.id}


def is_rich(blocks):
    return any(block["type"] == "rich_text" for block in blocks)


@method("chat.update", "chat:write")
def update(space, params):
    require(not visible_channel(space, params.get("channel")).archived, "is_inactive")
    message = find_message(space, params)
    require(message.from_bot, "cant_update_message")
    require(len(params.get("text") or "") <= 4000, "msg_too_long")
    metadata = checked_metadata(params) if "metadata" in params else message.metadata
    shown = content(params)
    require(is_rich(shown["blocks"]) or not is_rich(message.blocks), "block_mismatch")
    message.channel.change(message, persona={}, metadata=metadata, **shown)
    offer(message, edited=True)
    return posted(message)


@method("chat.delete", "chat:write")
def delete(space, params):
    message = find_message(space, params)
    stuck = message.persona and not space.chat.personas_deletable
    require(message.from_bot and not stuck, "cant_delete_message")
    message.channel.remove(message)
    offer(message, edited=True)
    return {"channel": message.channel.id, "ts": message.id}


@method("chat.getPermalink")
def get_permalink(space, params):
    channel, ts = visible_channel(space, params.get("channel")), params.get("message_ts")
    require(ts in channel.by_ts, "message_not_found")
    return {"permalink": f"{space.chat.url}/archives/{channel.id}/p{ts.replace('.', '')}"}


@method("reactions.add", "reactions:write")
def reactions_add(space, params):
    message, name = find_message(space, params, "timestamp"), params.get("name", "")
    require(re.fullmatch(r"[a-z0-9_+'-]+", name), "invalid_name", name)
    require(name not in message.reactions, "already_reacted")
    message.reactions.append(name)
    return {}


@method("reactions.remove", "reactions:write")
def reactions_remove(space, params):
    message = find_message(space, params, "timestamp")
    require(params.get("name") in message.reactions, "no_reaction")
    message.reactions.remove(params["name"])
    return {}


@method("views.open")
def views_open(space, params):
    interaction = space.chat.interactions.get(params.get("trigger_id"))
    require(interaction and interaction.channel.space is space, "invalid_trigger_id")
    return {"view": interaction.open_form(params.get("view")).view}


@method("views.update")
def views_update(space, params):
    form = space.chat.forms.get(params.get("view_id"))
    require(form and form.origin.channel.space is space, "not_found")
    require(params.get("hash") in (None, form.view["hash"]), "hash_conflict")
    form.show(params.get("view"))
    return {"view": form.view}


@method("views.publish")
def views_publish(space, params):
    require(space.chat.has_home_tab, "not_enabled")
    require(params.get("user_id") in space.people, "invalid_arguments", "no such user_id")
    blocks = checked_home(params.get("view"))
    space.people[params["user_id"]].home = blocks_as_seen(blocks, space.names)
    return {"view": params["view"]}


@method("files.info", "files:read")
def files_info(space, params):
    require(params.get("file") in space.files, "file_not_found")
    return {"file": space.files[params["file"]].payload()}


@method("files.delete", "files:write")
def files_delete(space, params):
    """A message that shared it stays, which is the worse of the two things that Slack may do."""
    require(space.files.pop(params.get("file"), None), "file_not_found")
    return {}


@method("files.getUploadURLExternal", "files:write")
def get_upload_url(space, params):
    named, length = params.get("filename"), int(params.get("length", 0))
    require(named and length > 0, "invalid_arguments", "needs a filename and a length over 0")
    file = space.add_file(params["filename"], None)
    return {"file_id": file.id, "upload_url": f"{space.chat.url}/upload/{file.id}"}


@method("files.completeUploadExternal", "files:write")
def complete_upload(space, params):
    files = [space.files.get(each["id"]) for each in params.get("files", [])]
    require(files and all(f and f.data and not f.shared for f in files), "file_not_found")
    if target := params.get("channel_id") or params.get("channels"):
        channel = writable_channel(space, target)
        parent, comment = find_parent(channel, params), params.get("initial_comment", "")
        message = Message(channel, comment, parent=parent, subtype="file_share", uploads=files)
        channel.add(message)
        offer(message)
    for file in files:
        file.shared = True
    return {"files": [file.payload() for file in files]}

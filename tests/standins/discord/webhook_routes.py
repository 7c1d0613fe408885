"""Webhooks, through which a bot speaks under other names and faces."""

from . import payloads, ratelimits, validation, writing
from .channel_routes import channel_of, message_in
from .errors import Refused, found, require
from .model import APPLICATION_ID, User, walk
from .rest import Routes

route = Routes("webhook")
WEBHOOK = "/webhooks/{webhook_id}/{token}"


def _host(chat, call):
    channel = channel_of(chat, call, "manage_webhooks")
    if channel.parent or not channel.space:
        raise Refused(400, 50024, f"A {channel.kind} has no webhooks of its own")
    return channel


def _webhook(chat, call):
    webhook = found(chat.webhooks.get(call.ids["webhook_id"]), 10015, "Webhook")
    if "token" not in call.ids:
        webhook.channel.demand("manage_webhooks")
    elif call.ids["token"] != webhook.token:
        raise Refused(401, 50027, "Invalid Webhook Token")
    return webhook


def _target(webhook, call):
    if "thread_id" not in call.query:
        return webhook.channel
    threads = {thread.id: thread for thread in webhook.channel.threads}
    if call.query["thread_id"] not in threads:
        raise Refused(400, 10003, "Unknown Channel: no such thread under the webhook's channel")
    return threads[call.query["thread_id"]]


def _own_message(chat, call):
    webhook = _webhook(chat, call)
    message = message_in(_target(webhook, call), call.ids["message_id"])
    return found(message if message.webhook_id == webhook.id else None, 10008, "Message")


@route("GET /channels/{channel_id}/webhooks")
def list_webhooks(chat, call):
    return [payloads.webhook(webhook) for webhook in _host(chat, call).webhooks]


@route("POST /channels/{channel_id}/webhooks")
def create_webhook(chat, call):
    channel = _host(chat, call)
    validation.webhook_name(call.body.get("name"))
    if len(channel.webhooks) >= 15:
        raise Refused(400, 30007, "Maximum number of webhooks reached (15)")
    if sum(len(it.webhooks) for it in channel.space.channels) >= 1000:
        raise Refused(400, 30058, "Maximum number of webhooks per guild reached (1000)")
    return payloads.webhook(channel.add_webhook(call.body["name"], APPLICATION_ID))


@route("GET /webhooks/{webhook_id}")
@route(f"GET {WEBHOOK}")
def get_webhook(chat, call):
    return payloads.webhook(_webhook(chat, call))


@route("DELETE /webhooks/{webhook_id}")
@route(f"DELETE {WEBHOOK}")
def delete_webhook(chat, call):
    webhook = _webhook(chat, call)
    webhook.channel.delete_webhooks(webhook)


@route(f"POST {WEBHOOK}")
def execute_webhook(chat, call):
    webhook, body = _webhook(chat, call), call.body
    channel = _target(webhook, call)
    if channel.locked:
        raise Refused(403, 160005, "Thread is locked")
    if "thread_name" in body:
        if channel.kind != "forum":
            raise Refused(400, 220003, "Webhooks can only create threads in forum channels")
        validation.thread({"name": body["thread_name"]})
    elif channel.kind == "forum":
        raise Refused(400, 220001, "A post to a forum needs a thread_name or thread_id")
    name = body.get("username", webhook.name)
    validation.webhook_name(name)
    validation.flags(body)
    validation.url(body.get("avatar_url"), "avatar_url")
    require("message_reference" not in body, "a webhook cannot reply")
    interactive = any("custom_id" in c for c in walk(body.get("components") or []))
    require(webhook.application_id or not interactive, "only an app's webhook may carry buttons")
    # The strictest reading of this undocumented limit: a channel's threads all share it.
    limit = ratelimits.WEBHOOK_POSTS_PER_CHANNEL
    chat.limits.spend("webhook posts per channel", webhook.channel.id, limit, "shared")

    message = channel.draft(
        User(webhook.id, name.strip(), bot=True),
        face=body.get("avatar_url"),
        webhook_id=webhook.id,
        application_id=webhook.application_id,
    )
    writing.write(message, body, call.files)
    if "thread_name" in body:
        channel.add_post(body["thread_name"], message)
    else:
        channel.post(message)
    return payloads.message(message, True) if call.flag("wait") else None


@route(f"GET {WEBHOOK}/messages/{{message_id}}")
def get_webhook_message(chat, call):
    return payloads.message(_own_message(chat, call), True)


@route(f"PATCH {WEBHOOK}/messages/{{message_id}}")
def edit_webhook_message(chat, call):
    message = _own_message(chat, call)
    return payloads.message(writing.edit(message, call.body, call.files), True)


@route(f"DELETE {WEBHOOK}/messages/{{message_id}}")
def delete_webhook_message(chat, call):
    message = _own_message(chat, call)
    message.channel.remove(message)

"""Interactions, and the routes by which the bot answers them."""

import secrets
import time

from . import payloads, validation, writing
from .errors import Refused, found, require
from .forms import Form
from .model import APPLICATION_ID, COMMAND, EPHEMERAL, LOADING, MENU_COMMAND, UPLOAD_LIMIT
from .rest import Routes

RUN, PRESS, AUTOCOMPLETE, SUBMIT = 2, 3, 4, 5
SEND, DEFER, DEFER_UPDATE, UPDATE, SUGGEST, MODAL = 4, 5, 6, 7, 8, 9
ANSWERS = {
    RUN: (SEND, DEFER, MODAL),
    PRESS: (SEND, DEFER, DEFER_UPDATE, UPDATE, MODAL),
    AUTOCOMPLETE: (SUGGEST,),
    SUBMIT: (SEND, DEFER, DEFER_UPDATE, UPDATE),
}

route = Routes("interaction")
FOLLOWUP = f"/webhooks/{APPLICATION_ID}/{{token}}"


class CommandResponse:
    """What a person got back. It is live: later followups and edits show in it."""

    def __init__(self):
        self.messages = []
        self.form = None
        self.choices = None

    def __repr__(self):
        return f"<CommandResponse {self.form or self.text!r}>"

    @property
    def message(self):
        return self._shown[0] if self._shown else None

    @property
    def _shown(self):
        return [message for message in self.messages if not message.deleted]

    @property
    def text(self):
        return "\n".join(message.text for message in self._shown)

    @property
    def ephemeral(self):
        return all(m.ephemeral for m in self._shown) if self._shown else self.form is not None

    @property
    def buttons(self):
        return [label for message in self._shown for label in message.buttons]

    @property
    def files(self):
        return {name: data for message in self._shown for name, data in message.files.items()}


class Interaction:
    def __init__(self, person, channel, kind, data, source=None):
        self.person, self.channel, self.kind, self.data = person, channel, kind, data
        self.source = source
        """The message whose button began this."""
        self.id, self.token = channel.chat.new_id(), secrets.token_urlsafe(60)
        self.began = time.monotonic()
        self.answer = None
        self.original = None
        self.reply = CommandResponse()

    @property
    def age(self):
        return time.monotonic() - self.began

    @property
    def answered(self):
        """Whether the person has more to look at than an acknowledgement."""
        if self.answer in (DEFER, DEFER_UPDATE):
            return any(not message.flags & LOADING for message in self.reply._shown)
        return self.answer is not None

    @property
    def settled(self):
        """Whether nobody is left watching "thinking…"."""
        return self.answer != DEFER or self.answered or self.original.deleted

    def payload(self):
        channel, space = self.channel, self.channel.space
        data = {
            "id": self.id,
            "application_id": APPLICATION_ID,
            "type": self.kind,
            "token": self.token,
            "version": 1,
            "data": {key: value for key, value in self.data.items() if value != {}},
            "channel_id": channel.id,
            "channel": payloads.interaction_channel(channel),
            "app_permissions": str(channel.permissions(channel.chat.bot)),
            "attachment_size_limit": UPLOAD_LIMIT,
            "locale": self.person.locale,
            "context": 0 if space else 1,
            "authorizing_integration_owners": {"0": space.id if space else "0"},
        }
        if self.source:
            data["message"] = payloads.message(self.source, True)
        if not space:
            return data | {"user": payloads.user(self.person)}
        permissions = {"permissions": str(channel.permissions(self.person))}
        member = payloads.member(space, self.person) | permissions
        return data | {"guild_id": space.id, "guild_locale": "en-US", "member": member}

    def send(self, body, files, *, loading=False):
        found(self.channel, 10003, "Channel")
        validation.flags(body, also=EPHEMERAL)
        message = self.channel.draft(
            self.channel.chat.bot,
            flags=(body.get("flags") or 0) & EPHEMERAL | (LOADING if loading else 0),
            webhook_id=APPLICATION_ID,
            application_id=APPLICATION_ID,
            viewer=self.person,
        )
        if self.kind == RUN:
            message.type = COMMAND if self.data["type"] == 1 else MENU_COMMAND
        if not loading:
            writing.write(message, body, files)
        self.reply.messages.append(message)
        return self.channel.post(message)

    def edit(self, message, body, files):
        writing.edit(found(message, 10008, "Message"), body, files)
        if message not in self.reply.messages:
            self.reply.messages.append(message)
        return message


@route("POST /interactions/{interaction_id}/{token}/callback")
def answer_interaction(chat, call):
    it = chat.interactions.get(call.ids["token"])
    it = found(it if it and it.id == call.ids["interaction_id"] else None, 10062, "interaction")
    if it.answer:
        raise Refused(400, 40060, "Interaction has already been acknowledged.")
    if it.age > chat.acknowledge_within:
        raise Refused(404, 10062, f"Unknown interaction: answered after {it.age:.1f} s")
    answer, data = call.body["type"], call.body.get("data") or {}
    require(answer in ANSWERS[it.kind], f"type {answer} cannot answer interaction type {it.kind}")
    if answer in (SEND, DEFER):
        it.original = it.send(data, call.files, loading=answer == DEFER)
    elif answer == MODAL:
        validation.modal(data)
        # A phone shows a form as it first saw it under that id, whatever is sent later.
        data = it.person.forms_seen.setdefault(data["custom_id"], data)
        it.reply.form = Form(data, it.channel, it.source)
    elif answer == SUGGEST:
        validation.choices(data["choices"])
        it.reply.choices = {choice["name"]: choice["value"] for choice in data["choices"]}
    else:
        require(it.source, "there is no message to update")
        it.original = it.edit(it.source, data, call.files) if answer == UPDATE else it.source
    it.answer = answer
    return _receipt(it) if call.flag("with_response") else None


def _receipt(it):
    summary, resource = {"id": it.id, "type": it.kind}, {"type": it.answer}
    if message := it.original:
        summary |= {
            "response_message_id": message.id,
            "response_message_loading": bool(message.flags & LOADING),
            "response_message_ephemeral": message.ephemeral,
        }
        if it.answer in (SEND, UPDATE):
            resource["message"] = payloads.message(message, True)
    return {"interaction": summary, "resource": resource}


def _acknowledged(chat, call):
    it = chat.interactions.get(call.ids["token"])
    if it is None or it.age > chat.token_lifetime:
        raise Refused(401, 50027, "Invalid Webhook Token: an interaction's lasts 15 minutes")
    return found(it if it.answer else None, 10015, "Webhook: acknowledge the interaction first")


def _addressed(chat, call):
    it = _acknowledged(chat, call)
    messages = {message.id: message for message in it.reply.messages} | {"@original": it.original}
    return it, found(messages.get(call.ids["message_id"]), 10008, "Message")


@route(f"POST {FOLLOWUP}")
def create_followup(chat, call):
    it = _acknowledged(chat, call)
    named = call.body.keys() & {"username", "avatar_url", "thread_name"}
    require(not named and "thread_id" not in call.query, "a followup sets no name, face or thread")
    if it.original and it.original.flags & LOADING and not it.original.deleted:
        # The first followup takes the place of "thinking…", whose ephemerality it keeps.
        return payloads.message(it.edit(it.original, call.body, call.files))
    return payloads.message(it.send(call.body, call.files))


@route(f"GET {FOLLOWUP}/messages/{{message_id}}")
def get_followup(chat, call):
    return payloads.message(_addressed(chat, call)[1], True)


@route(f"PATCH {FOLLOWUP}/messages/{{message_id}}")
def edit_followup(chat, call):
    it, message = _addressed(chat, call)
    return payloads.message(it.edit(message, call.body, call.files), True)


@route(f"DELETE {FOLLOWUP}/messages/{{message_id}}")
def delete_followup(chat, call):
    _, message = _addressed(chat, call)
    message.channel.remove(message)

"""Workspaces and channels. Every change to a channel raises the event that Slack would."""

from tests.standins.slack.messages import BOT_NAME, File, Message
from tests.standins.slack.people import Person
from tests.standins.slack.records import Ping, Refused
from tests.standins.slack.text import pinged

KINDS = {"channel": "channels", "group": "groups", "im": "im"}


class Workspace:
    def __init__(self, chat, name):
        self.chat, self.name = chat, name
        self.id, self.bot_id, self.bot_user_id = (chat.next_id(prefix) for prefix in "TBU")
        self.token = f"xoxb-standin-{chat.next_id('')}"
        self.scopes = set(chat.scopes)
        self.installed = True
        self.channels, self.people, self.files = {}, {}, {}

    @property
    def names(self):
        return (
            {self.bot_user_id: f"@{BOT_NAME}"}
            | {id_: f"@{person.name}" for id_, person in self.people.items()}
            | {id_: f"#{channel.name}" for id_, channel in self.channels.items()}
        )

    def add_channel(self, name, private=False, *, bot_is_member=True):
        return Channel(self, name, "group" if private else "channel", bot_is_member)

    def add_person(self, name, admin=False, *, external=False):
        """An `external` person is here through Slack Connect."""
        person = Person(self, name, admin, external)
        self.people[person.id] = person
        return person

    def add_dm(self, *people):
        """One person's conversation with the bot, or two people's without it."""
        for channel in self.channels.values():
            if channel.between == people:
                return channel
        return Channel(self, "directmessage", "im", len(people) == 1, people)

    def add_file(self, name, data):
        file = File(self, self.chat.next_id("F"), name, data)
        self.files[file.id] = file
        return file

    def has_scope(self, scope):
        """Ask only when the scope is needed: a yes is recorded as a use."""
        if scope in self.scopes:
            self.chat.scopes_used.add(scope)
        return scope in self.scopes

    def require_scope(self, scope):
        if not self.has_scope(scope):
            provided = ",".join(sorted(self.scopes))
            raise Refused("missing_scope", scope, needed=scope, provided=provided)

    async def revoke_tokens(self):
        self.installed = False
        await self._announce({"type": "tokens_revoked", "tokens": {"bot": [self.bot_user_id]}})

    async def uninstall(self):
        await self.revoke_tokens()
        await self._announce({"type": "app_uninstalled"})

    async def _announce(self, event):
        if event["type"] in self.chat.bot_events:
            body = self.chat.delivery.wrap(self, event)
            del body["authorizations"]  # there are none left
            await self.chat.delivery.publish(body)


class Channel:
    def __init__(self, space, name, kind, bot_is_member, between=()):
        self.space, self.chat, self.name, self.kind = space, space.chat, name, kind
        self.id = self.chat.next_id("D" if kind == "im" else "C")
        self.bot_is_member, self.between, self.archived = bot_is_member, between, False
        self.messages, self.threads, self.ephemerals = [], [], []
        self.by_ts = {}
        self.restricted = False
        """Its posting permissions leave the bot out."""
        self.shared = False
        """With another organisation."""
        space.channels[self.id] = self

    @property
    def private(self):
        return self.kind != "channel"

    def scope(self, verb):
        return f"{KINDS[self.kind]}:{verb}"

    def archive(self):
        self.archived = True

    def remove_bot(self):
        self.bot_is_member = False

    def invite_bot(self):
        self.bot_is_member = True

    def transcript(self):
        shown = [message.thread.transcript() for message in self.messages if not message.parent]
        shown += [f"(only for {each.only_for.name}) {each!r}" for each in self.ephemerals]
        return "\n---\n".join([f"#{self.name}", *shown])

    def payload(self):
        return {
            "id": self.id,
            "name": self.name,
            "is_channel": self.kind != "im",
            "is_im": self.kind == "im",
            "is_mpim": False,
            "is_private": self.private,
            "is_member": self.bot_is_member,
            "is_archived": self.archived,
            "is_ext_shared": self.shared,
        }

    async def other_bot_says(self, text, *, thread=None, name="Deploy bot", **cards):
        """`cards` are its `blocks` and `attachments`."""
        message = Message(self, text, other_bot=name, parent=thread and thread.starter, **cards)
        await self.add(message)
        return message

    # `add`, `change` and `remove` take effect at once. Each returns a future that is done when
    # the bot has acknowledged the event, or has had its chance to.

    def add(self, message, *, link_names=False):
        if message.ephemeral:
            self.ephemerals.append(message)
            return self._tell(message, None)
        self.by_ts[message.id] = message
        if message.parent:
            message.thread.messages.append(message)
            if message.thread not in self.threads:
                self.threads.append(message.thread)
        if not message.parent or message.subtype == "thread_broadcast":
            self.messages.append(message)
        if message.from_bot:
            self.chat.pings += [Ping(who, message) for who in self._pinged(message, link_names)]
        told = self._tell(message, message.payload())
        if message.person and f"<@{self.space.bot_user_id}>" in message.raw_text:
            mention = message.payload() | {"type": "app_mention"}
            self._publish(mention, "app_mention", "app_mentions:read")
        if message.parent and self.chat.parents_change_on_reply:
            self.change(message.parent)
        return told

    def change(self, message, **fields):
        previous, already = message.payload(), self._pinged(message)
        vars(message).update(fields)
        vars(message).pop("text", None)
        if "raw_text" in fields:
            message.edits += 1
            message.edited_ts = self.chat.next_ts()
        if message.ephemeral:
            return self._tell(message, None)
        if message.from_bot:
            self.chat.pings += [
                Ping(who, message) for who in self._pinged(message) if who not in already
            ]
        event = self._hidden("message_changed", previous) | {"message": message.payload()}
        return self._tell(message, event)

    def remove(self, message):
        message.deleted = True
        for shown in (self.messages, self.ephemerals, message.thread.messages):
            if message in shown:
                shown.remove(message)
        if message.ephemeral:
            return self._tell(message, None)
        if not message.parent and message.thread.messages:
            # A parent with replies leaves a tombstone, and its thread stays open.
            text = "This message was deleted."
            return self.change(
                message, subtype="tombstone", raw_text=text, blocks=[], metadata=None
            )
        del self.by_ts[message.id]
        event = self._hidden("message_deleted", message.payload()) | {"deleted_ts": message.id}
        return self._tell(message, event)

    def _pinged(self, message, link_names=False):
        return pinged(message.raw_text, message.blocks, self.space.names, link_names=link_names)

    def _hidden(self, subtype, previous):
        event = {"type": "message", "subtype": subtype, "hidden": True, "ts": self.chat.next_ts()}
        return event | {"previous_message": previous}

    def _tell(self, message, event):
        self.chat.notify()
        subscription = f"message.{KINDS[self.kind]}"
        message.event, told = self._publish(event, subscription, self.scope("history"))
        return told

    def _publish(self, event, subscription, scope):
        delivery, body = self.chat.delivery, None
        listening = self.bot_is_member and self.space.installed
        if event and listening and subscription in self.chat.bot_events:
            where = {"channel": self.id, "channel_type": self.kind, "event_ts": event["ts"]}
            body = delivery.wrap(self.space, event | where) if self.space.has_scope(scope) else None
        return body, delivery.publish(body)

"""Channels and threads. Every change here also goes out on the gateway."""

from . import payloads
from .errors import Refused
from .model import (
    ALL_PERMISSIONS,
    BUTTON,
    COMPONENTS_V2,
    CONTAINER,
    HAS_THREAD,
    PINNED,
    RENAMED,
    SECTION,
    TEXT_DISPLAY,
    THREAD_STARTER,
    Message,
    Permission,
    User,
    Webhook,
    now,
)

KINDS = {
    "text": 0,
    "dm": 1,
    "voice": 2,
    "announcement": 5,
    "thread": 11,
    "private_thread": 12,
    "forum": 15,
}
ANNOUNCEMENT_THREAD = 10
ELEVATED = {"manage_messages", "manage_threads", "manage_webhooks"}


class Channel:
    parent = None
    starter = None
    archived = locked = deleted = False

    def __init__(self, chat, space, name, kind="text", *, private=False, members=None, id=None):
        self.chat, self.space, self.name, self.kind = chat, space, name, kind
        self.id = id or chat.new_id()
        self.type = KINDS[kind]
        self.private, self.members = private, members
        self.messages = []
        """What people wrote and everyone sees: nothing deleted or ephemeral, and no notices."""
        self.history = {}
        """Every message there ever was, by id."""
        self.threads = []
        self.webhooks = []
        self.denied = {}
        chat.channels[self.id] = self

    def __repr__(self):
        return f"<{self.kind} {self.name}>"

    def transcript(self):
        opening = [self.starter] if self.starter and self.starter.channel is not self else []
        shown = [m.rendered() for m in opening + self.messages if not m.deleted]
        return "\n\n".join([f"# {self.name}", *shown])

    def overwrites(self):
        """(allow, deny) for each id that has its own permissions here."""
        rules = {}
        if self.private:
            view = int(Permission.view_channel)
            members = self.space.people if self.members is None else self.members
            rules = {user.id: (view, 0) for user in [self.chat.bot, *members]}
            rules[self.space.id] = (0, view)
        for who, bits in self.denied.items():
            rules[who] = (rules.get(who, (0, 0))[0] & ~bits, bits)
        return rules

    def permissions(self, user):
        if self.parent:
            return self.parent.permissions(user)
        if not self.space:
            return ALL_PERMISSIONS & ~int(Permission.administrator | Permission.manage_messages)
        bits = self.space.permissions(user)
        if bits & Permission.administrator:
            return ALL_PERMISSIONS
        rules = self.overwrites()
        for who in (self.space.id, user.id):
            allow, deny = rules.get(who, (0, 0))
            bits = bits & ~deny | allow
        return bits if bits & Permission.view_channel else 0

    def allows(self, user, permission):
        return bool(self.permissions(user) & Permission[permission])

    def demand(self, permission):
        """Refuse the bot's call unless it has this permission here."""
        if not self.allows(self.chat.bot, "view_channel"):
            raise Refused(403, 50001, f"Missing Access to {self.name}")
        if not self.allows(self.chat.bot, permission):
            raise Refused(403, 50013, f"Missing Permissions: {permission} in {self.name}")
        if permission in ELEVATED and self.space and self.space.demands_two_factor:
            raise Refused(403, 60003, "Two factor is required for this operation")

    def demand_active(self):
        if self.archived:
            raise Refused(400, 50083, "Thread is archived")

    def demand_unlocked(self):
        if self.locked and not self.allows(self.chat.bot, "manage_threads"):
            raise Refused(403, 160005, "Thread is locked")

    @property
    def send_permission(self):
        return "send_messages_in_threads" if self.parent else "send_messages"

    def deny(self, *permissions, to=None):
        """Take permissions (discord.py's names) from the bot or a person; none gives them back."""
        self.denied[(to or self.chat.bot).id] = sum(int(Permission[p]) for p in permissions)
        self.announce("UPDATE")

    def announce(self, change, **extra):
        event = f"{'THREAD' if self.parent else 'CHANNEL'}_{change}"
        self.chat.gateway.dispatch(event, payloads.gateway_channel(self) | extra, self.space)

    def draft(self, user, **fields):
        return Message(self.chat.new_id(), self, user, **fields)

    def post(self, message):
        self.history[message.id] = message
        if self.archived and not message.ephemeral:
            self.update(archived=False)
        if not message.ephemeral and message.type not in (RENAMED, PINNED, THREAD_STARTER):
            self.messages.append(message)
        self.chat.gateway.dispatch_message("MESSAGE_CREATE", message)
        return message

    def other_bot_shows(self, *texts, name="Deploy bot"):
        """An app's message of components alone, which leaves `content` and `embeds` empty."""
        first, *rest = ({"type": TEXT_DISPLAY, "content": text} for text in texts)
        link = {"type": BUTTON, "style": 5, "label": "Open", "url": "https://alerts.example"}
        section = {"type": SECTION, "components": [first], "accessory": link}
        card = {"type": CONTAINER, "components": [section, *rest]}
        app = User(self.chat.new_id(), name, bot=True)
        return self.post(self.draft(app, components=[card], flags=COMPONENTS_V2))

    def touch(self, message, *, edited=False):
        if edited:
            message.edits += 1
            message.edited_at = now()
        self.chat.gateway.dispatch_message("MESSAGE_UPDATE", message)

    def remove(self, message):
        """Delete a message, as its author or a moderator would."""
        message.deleted = True
        if message in self.messages:
            self.messages.remove(message)
        self.chat.gateway.dispatch_message("MESSAGE_DELETE", message)

    def add_thread(self, name, *, starter=None, owner=None, kind="thread", minutes=1440):
        thread = Thread(self, name, kind, starter, owner or self.chat.bot, minutes)
        self.threads.append(thread)
        thread.announce("CREATE", newly_created=True)
        if starter:
            starter.thread = thread
            starter.flags |= HAS_THREAD
            self.touch(starter)
            thread.post(thread.draft(thread.owner, type=THREAD_STARTER, reply_to=starter))
        return thread

    def add_post(self, name, first_message):
        """Open a forum post, which shares its id with its first message."""
        thread = self.add_thread(name, owner=first_message.user)
        first_message.id, first_message.channel = thread.id, thread
        thread.starter = thread.post(first_message)
        return thread

    def add_webhook(self, name, application_id=None):
        """By default a webhook that a person made, which is not the bot's to use."""
        webhook = Webhook(self.chat.new_id(), name, self, application_id)
        self.webhooks.append(webhook)
        self.chat.webhooks[webhook.id] = webhook
        return webhook

    def move_webhooks(self, channel):
        for webhook in self.webhooks:
            webhook.channel = channel
        channel.webhooks += self.webhooks
        self.webhooks = []

    def delete_webhooks(self, *webhooks):
        """Delete these webhooks, or all of the channel's."""
        for webhook in webhooks or list(self.webhooks):
            webhook.deleted = True
            self.webhooks.remove(webhook)

    def delete(self):
        self.announce("DELETE")
        for channel in (self, *self.threads):
            channel.deleted = True
        self.delete_webhooks()
        (self.parent.threads if self.parent else self.space.channels).remove(self)


class Thread(Channel):
    def __init__(self, parent, name, kind, starter, owner, minutes):
        super().__init__(parent.chat, parent.space, name, kind, id=starter and starter.id)
        self.parent, self.starter, self.owner, self.minutes = parent, starter, owner, minutes
        if parent.kind == "announcement":
            self.type = ANNOUNCEMENT_THREAD
        self.created_at = now()
        self.admits_bot = kind != "private_thread" or owner is self.chat.bot
        """A private thread is closed to the bot until it is mentioned. A command is no mention."""

    def allows(self, user, permission):
        shut_out = user is self.chat.bot and not self.admits_bot
        return super().allows(user, permission) and not shut_out

    def announce(self, change, **extra):
        if self.admits_bot:
            super().announce(change, **extra)

    def post(self, message):
        if not self.admits_bot and self.chat.bot in message.mentions:
            self.admits_bot = True
            self.announce("CREATE")
        return super().post(message)

    def update(self, **changes):
        vars(self).update(changes)
        self.announce("UPDATE")

    def rename(self, name, by):
        self.update(name=name)
        self.post(self.draft(by, type=RENAMED, content=name))

    def archive(self):
        self.update(archived=True)

    def lock(self):
        self.update(locked=True)

"""Users, messages and webhooks. Ids are strings, as on the wire."""

import secrets
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import IntFlag
from typing import Any

APPLICATION_ID = "1100000000000000001"
EPOCH_MS = 1420070400000
UPLOAD_LIMIT = 10 * 1024 * 1024
SUPPRESS_EMBEDS, HAS_THREAD, EPHEMERAL, LOADING, COMPONENTS_V2 = 4, 32, 64, 128, 1 << 15
DEFAULT, RENAMED, PINNED, REPLY, COMMAND, THREAD_STARTER, MENU_COMMAND = 0, 4, 6, 19, 20, 21, 23
ROW, BUTTON, SELECT, TEXT_INPUT, TEXT_DISPLAY, LABEL, FILE_UPLOAD = 1, 2, 3, 4, 10, 18, 19
SECTION, CONTAINER = 9, 17


class Permission(IntFlag):
    administrator = 1 << 3
    add_reactions = 1 << 6
    view_channel = 1 << 10
    send_messages = 1 << 11
    manage_messages = 1 << 13
    embed_links = 1 << 14
    attach_files = 1 << 15
    read_message_history = 1 << 16
    manage_webhooks = 1 << 29
    manage_threads = 1 << 34
    create_public_threads = 1 << 35
    create_private_threads = 1 << 36
    send_messages_in_threads = 1 << 38


ALL_PERMISSIONS = (1 << 53) - 1
INVITE_PERMISSIONS = 309774633984
EVERYONE_PERMISSIONS = int(
    INVITE_PERMISSIONS & ~int(Permission.manage_webhooks) | Permission.add_reactions
)


class Snowflakes:
    """Rising ids that carry the time, which discord.py reads back as `created_at`."""

    last = 0

    def __call__(self):
        self.last = max(self.last + 1, int(time.time() * 1000) - EPOCH_MS)
        return str(self.last << 22)


def now():
    return datetime.now(UTC).isoformat()


def walk(components):
    """Every component, however deeply nested."""
    for component in components:
        yield component
        yield from walk(component.get("components", []))
        yield from walk([component[key] for key in ("component", "accessory") if key in component])


def embed_texts(embed):
    yield embed.get("author", {}).get("name", "")
    yield embed.get("title", "")
    yield embed.get("description", "")
    for entry in embed.get("fields", []):
        yield entry.get("name", "")
        yield entry.get("value", "")
    yield embed.get("footer", {}).get("text", "")


@dataclass(eq=False)
class User:
    id: str
    name: str
    bot: bool = False
    roles: list = field(default_factory=list)

    @property
    def mention(self):
        return f"<@{self.id}>"


@dataclass(eq=False)
class Role:
    id: str
    name: str
    permissions: int

    @property
    def mention(self):
        return f"<@&{self.id}>"


@dataclass(eq=False)
class Attachment:
    id: str
    name: str
    data: bytes = field(repr=False)


@dataclass(eq=False)
class Webhook:
    id: str
    name: str
    channel: Any
    application_id: str | None
    token: str = field(default_factory=lambda: secrets.token_urlsafe(51), repr=False)
    deleted: bool = False


@dataclass(frozen=True)
class Ping:
    who: str
    """A person's or role's name, `@everyone` or `@here`; the mention itself if nobody has it."""
    message: Any


@dataclass(eq=False, repr=False)
class Message:
    id: str
    channel: Any
    user: User
    content: str = ""
    embeds: list = field(default_factory=list)
    components: list = field(default_factory=list)
    attachments: list = field(default_factory=list)
    flags: int = 0
    type: int = DEFAULT
    face: str | None = None
    webhook_id: str | None = None
    application_id: str | None = None
    nonce: Any = None
    reply_to: Any = None
    forwarded: Any = None
    poll: dict | None = None
    mentions: list = field(default_factory=list)
    viewer: User | None = None
    """Whose interaction this answers: the only one to see it, if it is ephemeral."""
    thread: Any = None
    reactors: dict = field(default_factory=dict)
    created_at: str = field(default_factory=now)
    edited_at: str | None = None
    edits: int = 0
    pinned: bool = False
    deleted: bool = False

    def __repr__(self):
        return f"<Message from {self.author}: {self.text[:80]!r}>"

    @property
    def author(self):
        return self.user.name

    @property
    def from_bot(self):
        """Whether the bot under test wrote it, as itself or through a webhook."""
        return APPLICATION_ID in (self.user.id, self.application_id)

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def shown_embeds(self):
        return [] if self.flags & SUPPRESS_EMBEDS else self.embeds

    @property
    def body(self):
        """The text outside embeds, which is where mentions ping."""
        shown = [c["content"] for c in walk(self.components) if c["type"] == TEXT_DISPLAY]
        return "\n".join(filter(None, [self.content, *shown]))

    @property
    def text(self):
        """All that a person reads, but for link previews."""
        parts = [self.body, self.forwarded.text if self.forwarded else ""]
        for embed in self.shown_embeds:
            if embed.get("type", "rich") == "rich":
                parts += embed_texts(embed)
        return "\n".join(filter(None, parts))

    @property
    def buttons(self):
        return [c.get("label", "") for c in walk(self.components) if c["type"] == BUTTON]

    @property
    def files(self):
        return {attachment.name: attachment.data for attachment in self.attachments}

    @property
    def reactions(self):
        return [emoji for emoji, users in self.reactors.items() if users]

    def rendered(self):
        extras = [f"[{label}]" for label in self.buttons] + [f"📎{name}" for name in self.files]
        footer = " ".join(extras + self.reactions)
        return "\n".join(filter(None, [f"{self.author}: {self.text}", footer]))

"""Messages, threads and files, both as people see them and as the API describes them."""

import mimetypes
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from tests.standins.slack.text import as_seen, blocks_as_seen, walk

APP_ID = "A0COUNCIL"
BOT_NAME = "council"


@dataclass(eq=False)
class File:
    space: object = field(repr=False)
    id: str
    name: str
    data: bytes | None = field(repr=False)
    shared: bool = False
    stated: dict = field(default_factory=dict)
    """What Slack says of it, where that is not what its name and data suggest."""

    def payload(self):
        url = f"{self.space.chat.url}/files/{self.id}"
        return {
            "id": self.id,
            "name": self.name,
            "title": self.name,
            "mode": "hosted",
            "mimetype": mimetypes.guess_type(self.name)[0] or "application/octet-stream",
            "filetype": PurePath(self.name).suffix[1:],
            "size": len(self.data or b""),
            "url_private": url,
            "url_private_download": f"{url}?download=1",
            "permalink": url,
        } | self.stated


@dataclass(eq=False, repr=False)
class Message:
    channel: object
    raw_text: str = ""
    person: object = None
    """None when a bot wrote it."""
    blocks: list = field(default_factory=list)
    parent: "Message | None" = None
    subtype: str | None = None
    persona: dict = field(default_factory=dict)
    other_bot: str | None = None
    metadata: dict | None = None
    uploads: list = field(default_factory=list)
    attachments: list = field(default_factory=list)
    only_for: object = None
    reactions: list = field(default_factory=list)
    """The names of the bot's reactions, such as `eyes`."""
    edits: int = 0
    edited_ts: str | None = None
    deleted: bool = False
    event: dict | None = None
    """The latest delivery about this message, kept for `redeliver`."""

    def __post_init__(self):
        self.id = self.channel.space.chat.next_ts()

    def __repr__(self):
        files = "".join(f" (file {name})" for name in self.files)
        buttons = "".join(f" [{label}]" for label in self.buttons)
        return f"{self.author}: {self.text}{files}{buttons}"

    @cached_property
    def thread(self):
        """The thread that this is in, or that a reply to it would start."""
        return self.parent.thread if self.parent else Thread(self)

    @property
    def from_bot(self):
        return self.person is None and self.other_bot is None

    @property
    def ephemeral(self):
        return self.only_for is not None

    @property
    def author(self):
        if self.person:
            return self.person.name
        return self.other_bot or self.persona.get("username", BOT_NAME)

    @property
    def face(self):
        return self.persona.get("icon_emoji") or self.persona.get("icon_url")

    @cached_property
    def text(self):
        # Beside blocks, `text` shows only in notifications.
        names = self.channel.space.names
        return blocks_as_seen(self.blocks, names) if self.blocks else as_seen(self.raw_text, names)

    @property
    def controls(self):
        """Each button as (label, block_id, element)."""
        return [
            (blocks_as_seen(node["text"], {}), block["block_id"], node)
            for block in self.blocks
            for node in walk(block)
            if node["type"] == "button"
        ]

    @property
    def buttons(self):
        return [label for label, _, _ in self.controls]

    @property
    def files(self):
        return {file.name: file.data for file in self.uploads}

    def payload(self, *, with_metadata=True):
        replies = [] if self.parent else self.thread.messages
        fields = self._sender() | {
            "subtype": self.subtype or ("bot_message" if self.persona or self.other_bot else None),
            "blocks": self.blocks,
            "thread_ts": self.thread.id if self.parent or replies else None,
            "reply_count": len(replies),
            "metadata": self.metadata if with_metadata else None,
            "files": [self._file_payload(file) for file in self.uploads],
            "attachments": list(self.attachments),
            "edited": self.edited_ts and {"ts": self.edited_ts},
            "reactions": [
                {"name": name, "count": 1, "users": [self.channel.space.bot_user_id]}
                for name in self.reactions
            ],
        }
        present = {key: value for key, value in fields.items() if value}
        return {"type": "message", "ts": self.id, "text": self.raw_text} | present

    def _sender(self):
        space = self.channel.space
        if self.subtype == "tombstone":
            return {"user": "USLACKBOT", "hidden": True}
        if self.person:
            return {"user": self.person.id, "team": self.person.team_id}
        if self.other_bot:
            return {"bot_id": "B0OTHER", "username": self.other_bot}
        bot = {"bot_id": space.bot_id, "app_id": APP_ID}
        if not self.persona:
            return bot | {"user": space.bot_user_id}
        icon = "emoji" if "icon_emoji" in self.persona else "image_48"
        return bot | {"username": self.author, "icons": self.face and {icon: self.face}}

    def _file_payload(self, file):
        if self.person and self.person.external:
            return {"id": file.id, "mode": "file_access", "file_access": "check_file_info"}
        return file.payload()


class Thread:
    def __init__(self, starter):
        self.starter, self.id, self.channel = starter, starter.id, starter.channel
        self.messages = []

    def transcript(self):
        return "\n\n".join(map(repr, [self.starter, *self.messages]))

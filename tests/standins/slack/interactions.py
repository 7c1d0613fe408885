"""A command, press or submission, and the bot's answers to it."""

import asyncio
import contextlib
import json
from dataclasses import dataclass

from tests.standins.slack.blocks import checked_blocks, checked_view, has_file_input
from tests.standins.slack.messages import APP_ID, Message
from tests.standins.slack.records import Refusal, Refused, require
from tests.standins.slack.text import blocks_as_seen

TRIGGER_SECONDS = 3
RESPONSE_URL_SECONDS = 30 * 60
RESPONSE_URL_USES = 5
MAX_BLOCK_BYTES = 13_200
"""Not documented. People have measured it, and it is taken here at its strictest: as JSON."""
DIRECT_ANSWER_GRACE = 0.25
PLEASE_WAIT = ("⏳", "📨")
"""A person who is told to wait goes on waiting for the answer."""


def content(params):
    """The text and blocks of a message that the bot wants shown."""
    text, blocks = params.get("text") or "", params.get("blocks") or []
    require(not params.get("attachments"), "invalid_attachments", "legacy attachments: use blocks")
    if markdown := params.get("markdown_text"):
        require(not text and not blocks, "markdown_text_conflict")
        require(len(markdown) <= 12_000, "msg_too_long", f"{len(markdown)} characters")
        blocks = [{"type": "markdown", "text": markdown}]
    require(text or blocks, "no_text")
    size = len(json.dumps(blocks, ensure_ascii=False, separators=(",", ":")).encode())
    require(size <= MAX_BLOCK_BYTES, "msg_blocks_too_long", f"{size} bytes")
    return {"raw_text": text[:40_000], "blocks": checked_blocks(blocks)}


class Form:
    def __init__(self, origin, view):
        self.origin, self.id = origin, origin.chat.next_id("V")
        self.show(view)

    def show(self, view):
        view, space = checked_view(view), self.origin.channel.space
        if has_file_input(view["blocks"]):
            space.require_scope("files:read")
        ids = {"id": self.id, "team_id": space.id, "app_id": APP_ID, "bot_id": space.bot_id}
        self.view = view | ids | {"hash": space.chat.next_ts(), "state": {"values": {}}}
        self.title = view["title"]["text"]
        self.fields = {item["block_id"]: item for item in view["blocks"] if item["type"] == "input"}
        self.text = f"{self.title}\n{blocks_as_seen(view['blocks'], space.names)}"
        space.chat.forms[self.id] = self


@dataclass
class CommandResponse:
    messages: list
    form: Form | None
    errors: dict
    """What a form said was wrong, by block_id."""

    @property
    def message(self):
        return self.messages[-1]

    @property
    def text(self):
        form = [self.form.text] if self.form else []
        return "\n".join([*self.errors.values(), *form, *(each.text for each in self.messages)])

    @property
    def ephemeral(self):
        return all(each.ephemeral or each.channel.kind == "im" for each in self.messages)

    @property
    def buttons(self):
        return [label for each in self.messages for label in each.buttons]

    @property
    def files(self):
        return {name: data for each in self.messages for name, data in each.files.items()}


class Interaction:
    def __init__(self, person, channel, source=None, *, pressed=False):
        self.person, self.channel, self.chat = person, channel, channel.chat
        self.source, self.pressed = source, pressed
        self.id, self.began = self.chat.next_id("trigger-"), self.chat.now()
        self.trigger_used, self.uses = False, 0
        self.direct, self.public, self.form, self.errors = [], [], None, {}
        self.successor = None
        """A form's submission, which inherits answers sent to this one's response_url."""
        self.chat.interactions[self.id] = self

    @property
    def handles(self):
        return {"trigger_id": self.id, "response_url": f"{self.chat.url}/respond/{self.id}"}

    @property
    def answered(self):
        return bool(self.direct or self.form or self.errors)

    def open_form(self, view):
        require(not self.trigger_used, "exchanged_trigger_id")
        require(self.chat.now() - self.began <= TRIGGER_SECONDS, "expired_trigger_id")
        self.form = Form(self, view)
        self.trigger_used = True
        return self.form

    def use_response_url(self, params):
        if self.chat.now() - self.began > RESPONSE_URL_SECONDS:
            raise Refused("expired_url", status=404)
        if self.uses >= RESPONSE_URL_USES:
            raise Refused("used_url", status=404)
        self.uses += 1
        message, asker = self.respond(params), self
        while asker.successor:
            asker = asker.successor
        if message not in asker.direct and not message.text.startswith(PLEASE_WAIT):
            asker.direct.append(message)

    def respond(self, params):
        # Only a press has an original. A command cannot change or remove its earlier answers.
        original = self.source if self.pressed else None
        if original and original.deleted:
            original = None
        if params.get("delete_original") in (True, "true"):
            require(original, "message_not_found")
            self.channel.remove(original)
            if not params.get("text") and not params.get("blocks"):
                return original
        # An answer to a button replaces the button's message unless it says not to.
        elif original and params.get("replace_original", self.pressed) in (True, "true"):
            self.channel.change(original, persona={}, **content(params))
            return original
        public = params.get("response_type") == "in_channel"
        message = Message(
            self.channel,
            parent=self.channel.by_ts.get(params.get("thread_ts")) if public else None,
            only_for=None if public else self.person,
            **content(params),
        )
        self.channel.add(message)
        return message

    def could_be_answered_by(self, message, *, edited):
        if edited:
            return message is self.source
        if message.ephemeral:
            return message.only_for is self.person and message.channel is self.channel
        if message.channel.between == (self.person,):
            return True
        in_thread = self.source and message.thread is self.source.thread
        return message.channel is self.channel and (not message.parent or in_thread)

    async def run(self, kind, payload, on_ack=None, *, wait=True):
        await self.chat.connected()
        self.began = self.chat.now()
        self.chat.waiting.append(self)
        try:
            ack = await self.chat.delivery.send(kind, payload)
            assert ack, f"The bot did not acknowledge in time.\n{self.chat.report()}"
            if on_ack and ack.payload:
                self._take_ack(kind, on_ack, ack.payload)
            if wait:
                await self._wait_for_answer()
        finally:
            self.chat.waiting.remove(self)
        return CommandResponse(
            self.direct if self.answered else self.public, self.form, self.errors
        )

    def _take_ack(self, kind, on_ack, payload):
        try:
            on_ack(payload)
        except Refused as refused:
            self.chat.refuse(Refusal(kind, refused.error, refused.detail))
            raise AssertionError(f"Slack refused the bot's answer: {refused}") from None
        self.chat.notify()

    async def _wait_for_answer(self):
        await self.chat.until(lambda: self.answered or self.public)
        if self.source and not self.answered:
            # In a busy thread a public message may be chance, so prefer one meant for the person.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(DIRECT_ANSWER_GRACE):
                    await self.chat.until(lambda: self.answered)


def offer(message, *, edited=False):
    """Hand a message that the bot sent through the Web API to whoever is waiting for it."""
    waiting = message.channel.chat.waiting
    askers = [each for each in waiting if each.could_be_answered_by(message, edited=edited)]
    if askers and not message.text.startswith(PLEASE_WAIT):
        asker = min(askers, key=lambda each: each.answered or bool(each.public))
        answers = asker.direct if message.ephemeral or message.uploads else asker.public
        if message not in answers:
            answers.append(message)

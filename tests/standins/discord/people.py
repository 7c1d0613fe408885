"""What a person can do in Discord."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from . import payloads
from .channels import Channel
from .errors import possible
from .forms import command_options
from .interactions import AUTOCOMPLETE, PRESS, RUN, SUBMIT, CommandResponse, Interaction
from .model import BUTTON, PINNED, REPLY, SELECT, User, walk
from .validation import GROUP, SUBCOMMAND

PLURALKIT = "466378653216014359"
SLASH, MESSAGE_MENU = 1, 3


def _callable_paths(node):
    """Each chain of command, group and subcommand that a person can run."""
    children = [o for o in node.get("options", []) if o["type"] in (SUBCOMMAND, GROUP)]
    return [[node, *path] for child in children for path in _callable_paths(child)] or [[node]]


class Person(User):
    def __init__(self, space, name, roles, bot):
        super().__init__(space.chat.new_id(), name, bot, roles)
        self.chat = space.chat
        self.locale = "en-US"
        self.forms_seen = {}
        self._dm = None

    @property
    def dm(self):
        """This person's direct messages with the bot."""
        self._dm = self._dm or Channel(self.chat, None, self.name, "dm", members=[self])
        return self._dm

    async def say(self, channel, text="", files=None, *, reply_to=None):
        message = self._draft(channel, text, files)
        if reply_to:
            message.type, message.reply_to = REPLY, reply_to
            if not reply_to.webhook_id:
                message.mentions.append(reply_to.user)
        return await self._post(message)

    async def forward(self, message, channel):
        return await self._post(channel.draft(self, forwarded=replace(message)))

    async def poll(self, channel, question, votes):
        """`votes` has each answer with its count so far."""
        numbered = list(enumerate(votes.items(), 1))
        counts = [{"id": n, "count": count, "me_voted": False} for n, (_, count) in numbered]
        poll = {
            "question": {"text": question},
            "answers": [
                {"answer_id": n, "poll_media": {"text": text}} for n, (text, _) in numbered
            ],
            "expiry": (datetime.now(UTC) + timedelta(days=1)).isoformat(),
            "results": {"is_finalized": False, "answer_counts": counts},
        }
        return await self._post(channel.draft(self, poll=poll))

    async def say_through_pluralkit(self, channel, text, name, *, delay=0.0):
        """Say it, have it reposted by webhook as `name`, and lose the original `delay` later."""
        original = await self.say(channel, text)
        host = channel.parent or channel
        webhook = next((w for w in host.webhooks if w.application_id == PLURALKIT), None)
        webhook = webhook or host.add_webhook("PluralKit Proxy Webhook", PLURALKIT)
        proxy = User(webhook.id, name, bot=True)
        repost = channel.draft(proxy, content=text, webhook_id=webhook.id, application_id=PLURALKIT)
        channel.post(repost)
        await asyncio.sleep(delay)
        channel.remove(original)
        return repost

    async def edit(self, message, text):
        possible(message.user is self and not message.deleted, f"{self.name} cannot edit that")
        possible(not message.channel.archived, "The thread is archived")
        message.content, message.mentions = text, self._mentioned(message.channel, text)
        message.channel.touch(message, edited=True)

    async def remove_file(self, message, place):
        del message.attachments[place]
        message.channel.touch(message, edited=True)

    async def delete(self, message):
        own = message.user is self
        possible(own or message.channel.allows(self, "manage_messages"), "Only an admin can")
        message.channel.remove(message)

    async def pin(self, message):
        message.pinned = True
        message.channel.touch(message)
        message.channel.post(message.channel.draft(self, type=PINNED, reply_to=message))

    async def start_thread(self, channel, name, text="Let's talk."):
        """Open a thread on a new message, or a post in a forum."""
        if channel.kind == "forum":
            return channel.add_post(name, self._draft(channel, text, None))
        possible(channel.kind in ("text", "announcement"), f"A {channel.kind} has no threads")
        return channel.add_thread(name, starter=await self.say(channel, text), owner=self)

    async def rename_thread(self, thread, name):
        thread.rename(name, by=self)

    async def command(self, channel, name, /, **options):
        """Run `/council NAME`. An attachment is `{name: bytes}`; a choice, its name or value."""
        return await self._interact(channel, RUN, self._slash(channel, name, options))

    async def autocomplete(self, channel, name, option, typed="", /, **options):
        """The suggestions, `{name: value}`, for an option typed so far."""
        data = self._slash(channel, name, options | {option: typed}, focused=option)
        return (await self._interact(channel, AUTOCOMPLETE, data)).choices

    async def menu(self, message, name):
        commands = {c["name"]: c for c in self._commands(message.channel, MESSAGE_MENU)}
        possible(name in commands, f"The menu only has {list(commands)}")
        resolved = {"messages": {message.id: payloads.message(message, True)}}
        data = self._invocation(commands[name]) | {"target_id": message.id, "resolved": resolved}
        return await self._interact(message.channel, RUN, data)

    async def press(self, target, label):
        """Press a button, or pick a select's option, on a message or a reply."""
        messages = target.messages if isinstance(target, CommandResponse) else [target]
        for message in messages:
            if message.deleted or (message.ephemeral and message.viewer is not self):
                continue
            for control in walk(message.components):
                picks = [o["value"] for o in control.get("options", []) if o["label"] == label]
                if picks or (control["type"] == BUTTON and control.get("label") == label):
                    possible(not control.get("disabled"), f"{label!r} is disabled")
                    possible("custom_id" in control, f"{label!r} is a link")
                    data = {"custom_id": control["custom_id"], "component_type": control["type"]}
                    data |= {"values": picks[:1]} if control["type"] == SELECT else {}
                    return await self._interact(message.channel, PRESS, data, message)
        return possible(False, f"{self.name} sees no {label!r} on {target}: {target.buttons}")

    async def submit(self, form, /, **values):
        possible(form is not None, "No form is open")
        return await self._interact(form.channel, SUBMIT, form.filled(values), form.source)

    def _mentioned(self, channel, text):
        people = channel.space.people if channel.space else []
        return [who for who in (self.chat.bot, *people) if who.mention in text]

    def _draft(self, channel, text, files):
        possible(text.strip() or files, "A message needs text or a file")
        possible(len(text) <= 4000, "A person's message is at most 4,000 characters")
        attachments = [self.chat.upload(*file) for file in (files or {}).items()]
        mentions = self._mentioned(channel, text)
        return channel.draft(self, content=text, attachments=attachments, mentions=mentions)

    async def _post(self, message):
        channel = message.channel
        possible(not channel.deleted and channel.kind != "forum", f"Nobody can write in {channel}")
        possible(channel.allows(self, channel.send_permission), f"{self.name} cannot write there")
        possible(not channel.locked or channel.allows(self, "manage_threads"), "It is locked")
        return channel.post(message)

    def _commands(self, channel, kind):
        possible(not channel.archived, "An archived thread takes no commands")
        commands = self.chat.commands.get(None, [])
        if channel.space:
            commands = self.chat.commands.get(channel.space.id, []) + commands
        return [c for c in commands if c["type"] == kind and self._offered(c, channel)]

    def _offered(self, command, channel):
        if (0 if channel.space else 1) not in (command.get("contexts") or (0, 1)):
            return False
        if not channel.space:
            return command.get("dm_permission") is not False
        needed = command.get("default_member_permissions")
        if needed is None or channel.allows(self, "administrator"):
            return True
        return 0 < int(needed) == channel.permissions(self) & int(needed)

    @staticmethod
    def _invocation(command):
        return {key: command[key] for key in ("id", "name", "type", "guild_id") if key in command}

    def _slash(self, channel, name, values, focused=None):
        paths = {}
        for command in reversed(self._commands(channel, SLASH)):
            for path in _callable_paths(command):
                paths[" ".join(node["name"] for node in path[1:] or path)] = path
        possible(name in paths, f"{self.name} is only offered {list(paths)} in {channel}")
        path, resolved = paths[name], {}
        options = command_options(self.chat, path[-1], values, resolved, focused)
        for node in reversed(path[1:]):
            options = [{"name": node["name"], "type": node["type"], "options": options}]
        return self._invocation(path[0]) | {"options": options, "resolved": resolved}

    async def _interact(self, channel, kind, data, source=None):
        chat = self.chat
        visible = not channel.deleted and channel.allows(self, "view_channel")
        possible(visible, f"{self.name} cannot see {channel}")
        it = Interaction(self, channel, kind, data, source)
        chat.interactions[it.token] = it
        if not chat.portal["interactions_endpoint_url"]:
            chat.gateway.dispatch("INTERACTION_CREATE", it.payload(), channel.space, intent=0)
        await chat.until(
            lambda: it.answer, chat.acknowledge_within, "The application did not respond"
        )
        await chat.until(
            lambda: it.settled, chat.answer_within, "The bot deferred and never answered"
        )
        # A bare acknowledgement or a deleted "thinking…" promises no more, so silence is fair.
        with suppress(TimeoutError):
            await chat.wait(lambda: it.answered, chat.silence_wait)
        return it.reply

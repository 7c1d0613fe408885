"""What a person can do in Slack."""

from tests.standins.slack.entry import command_line, form_state
from tests.standins.slack.interactions import CommandResponse, Form, Interaction
from tests.standins.slack.messages import APP_ID, Message, Thread
from tests.standins.slack.records import require
from tests.standins.slack.text import as_sent

COMMAND = "/council"


class Person:
    def __init__(self, space, name, admin, external):
        self.space, self.chat = space, space.chat
        self.name, self.admin, self.external = name, admin, external
        self.id = self.chat.next_id("W" if external else "U")
        self.team_id = "T0OUTSIDE" if external else space.id
        self.zone, self.home = "America/Los_Angeles", None
        self.locale = "en-US"

    @property
    def dm(self):
        return self.space.add_dm(self)

    def payload(self, params):
        """The locale is given only to a call that asks for it."""
        asked = str(params.get("include_locale")).lower() in {"1", "true"}
        return ({"locale": self.locale} if asked else {}) | {
            "id": self.id,
            "team_id": self.team_id,
            "name": self.name.lower(),
            "real_name": self.name,
            "is_admin": self.admin,
            "is_owner": False,
            "is_bot": False,
            "deleted": False,
            "tz": self.zone,
            "profile": {"display_name": self.name, "real_name": self.name},
        }

    async def command(self, channel, command, /, **options):
        """Type a command. With `file={name: bytes}` it goes through the form, as files must."""
        if options.get("file") is None:
            return await self.type(channel, command_line(command, options))
        reply = await self.type(channel, command)
        assert reply.form, f"Files go through a form, but the bot said: {reply.text}"
        return await self.submit(reply.form, **options)

    async def type(self, channel, line, *, wait=True):
        """Type a line, with or without its leading `/council`."""
        assert not isinstance(channel, Thread), "Slack runs no slash commands in threads"
        assert not self.external, "People from outside cannot run this workspace's commands"
        assert self.space.installed, "The app is not installed"
        assert self.space.has_scope("commands"), "The app lacks the commands scope"
        interaction = Interaction(self, channel)
        payload = interaction.handles | {
            "command": COMMAND,
            "text": as_sent(line.removeprefix(COMMAND).strip(" "), self.space.names),
            "api_app_id": APP_ID,
            "team_id": self.space.id,
            "team_domain": self.space.name.lower(),
            "channel_id": channel.id,
            "channel_name": "privategroup" if channel.kind == "group" else channel.name,
            "user_id": self.id,
            "user_name": self.name.lower(),
            "is_enterprise_install": "false",
        }

        def on_ack(answer):
            if answer.keys() & {"text", "blocks"}:
                interaction.direct.append(interaction.respond(answer))

        return await interaction.run("slash_commands", payload, on_ack, wait=wait)

    async def submit(self, form, /, **values):
        """Fill in a form by block_id. Choose an option by its value or label."""
        assert form.id in self.chat.forms, "The form is closed"
        view = form.view | {"state": form_state(form, values)}
        interaction = Interaction(self, form.origin.channel, form.origin.source)
        form.origin.successor = interaction
        payload = self._acting("view_submission") | {
            "trigger_id": interaction.id,
            "view": view,
            "response_urls": [],
        }

        def on_ack(answer):
            match answer.get("response_action"):
                case "errors":
                    unknown = answer["errors"].keys() - form.fields.keys()
                    require(not unknown, "invalid_arguments", f"errors for no input: {unknown}")
                    interaction.form, interaction.errors = form, answer["errors"]
                case "update":
                    form.show(answer["view"])
                    interaction.form = form
                case "push":
                    interaction.form = Form(interaction, answer["view"])
                case other:
                    require(other == "clear", "invalid_arguments", f"response_action {other}")

        reply = await interaction.run("interactive", payload, on_ack)
        if reply.form is None:
            del self.chat.forms[form.id]
        return reply

    async def press(self, target, label, *, wait=True):
        """Press a button. With `wait=False`, expect no answer beyond the acknowledgement."""
        messages = target.messages if isinstance(target, CommandResponse) else [target]
        found = [
            (message, block_id, button)
            for message in messages
            for shown, block_id, button in message.controls
            if shown == label and not message.deleted and message.only_for in (None, self)
        ]
        assert found, f"{self.name} sees no {label!r} button on {messages}"
        message, block_id, button = found[0]
        interaction = Interaction(self, message.channel, message, pressed=True)
        action = {key: value for key, value in button.items() if key != "confirm"}
        payload = self._acting_on("block_actions", interaction) | {
            "actions": [action | {"block_id": block_id, "action_ts": self.chat.next_ts()}],
            "container": {
                "type": "message",
                "message_ts": message.id,
                "channel_id": message.channel.id,
                "is_ephemeral": message.ephemeral,
            }
            | (
                {"thread_ts": message.thread.id}
                if message.parent or message.thread.messages
                else {}
            ),
        }
        return await interaction.run("interactive", payload, wait=wait)

    async def open_home(self):
        """What the app's Home tab shows, once the app has drawn it."""
        assert self.chat.has_home_tab, "The app has no Home tab"
        assert "app_home_opened" in self.chat.bot_events, "The app is not told of it"
        self.home = None
        event = {"type": "app_home_opened", "user": self.id, "channel": self.dm.id, "tab": "home"}
        await self.chat.delivery.publish(self.chat.delivery.wrap(self.space, event))
        return await self.chat.until(lambda: self.home)

    async def menu(self, message, name):
        assert name in self.chat.shortcuts, f"The menu has only {list(self.chat.shortcuts)}"
        assert self.space.has_scope("commands"), "The app lacks the commands scope"
        interaction = Interaction(self, message.channel, message)
        payload = self._acting_on("message_action", interaction) | {
            "callback_id": self.chat.shortcuts[name],
            "message_ts": message.id,
        }
        return await interaction.run("interactive", payload)

    async def say(self, where, text="", files=None, *, broadcast=False):
        uploads = [self.space.add_file(*file) for file in (files or {}).items()]
        subtype = "thread_broadcast" if broadcast else "file_share" if uploads else None
        return await self._post(where, text, subtype=subtype, uploads=uploads)

    async def forward(self, message, where, text=""):
        shared = {
            "is_share": True,
            "is_msg_unfurl": True,
            "author_name": message.author,
            "channel_id": message.channel.id,
            "ts": message.id,
            "text": message.raw_text,
            "fallback": f"{message.author}: {message.raw_text}",
            "files": [file.payload() for file in message.uploads],
            "attachments": message.attachments,
        }
        return await self._post(where, text, attachments=[shared])

    async def paste_table(self, where, rows, text=""):
        """Each cell is as Slack sends it, or else plain text."""
        cells = [
            [{"type": "raw_text", "text": c} if isinstance(c, str) else c for c in r] for r in rows
        ]
        pasted = {"id": 1, "blocks": [{"type": "table", "rows": cells}]}
        return await self._post(where, text, attachments=[pasted])

    async def share_canvas(self, where, title, html):
        file = self.space.add_file(
            "canvas", f'<div class="quip-canvas-content">{html}</div>'.encode()
        )
        link = f"https://acme.slack.com/docs/{self.space.id}/{file.id}"
        file.stated = {"title": title, "filetype": "quip", "mimetype": "text/html", "size": 7}
        return await self._post(where, f"See {link}", uploads=[file])

    async def join(self, channel):
        """Leave the system notice that Slack shows for a newcomer."""
        return await self._post(channel, f"@{self.name} has joined", subtype="channel_join")

    async def edit(self, message, text):
        assert message.person is self, "People edit only their own messages"
        await message.channel.change(message, raw_text=as_sent(text, self.space.names))

    async def remove_file(self, message, place):
        """Slack does not mark the message as edited."""
        left = [*message.uploads[:place], *message.uploads[place + 1 :]]
        await message.channel.change(message, uploads=left)

    async def delete(self, message):
        assert message.person is self or self.admin, "Only admins delete others' messages"
        await message.channel.remove(message)

    async def _post(self, where, text, **fields):
        in_thread = isinstance(where, Thread)
        channel, parent = (where.channel, where.starter) if in_thread else (where, None)
        assert not channel.archived, "The channel is archived"
        message = Message(channel, as_sent(text, self.space.names), self, parent=parent, **fields)
        await channel.add(message)
        return message

    def _acting(self, kind):
        name = self.name.lower()
        return {
            "type": kind,
            "api_app_id": APP_ID,
            "team": {"id": self.space.id, "domain": self.space.name.lower()},
            "user": {"id": self.id, "username": name, "name": name, "team_id": self.team_id},
            "enterprise": None,
            "is_enterprise_install": False,
        }

    def _acting_on(self, kind, interaction):
        message, channel = interaction.source, interaction.channel
        name = "privategroup" if channel.kind == "group" else channel.name
        payload = self._acting(kind) | interaction.handles
        payload["channel"] = {"id": channel.id, "name": name}
        # Slack keeps no copy of an ephemeral message, so it cannot send one along.
        return payload if message.ephemeral else payload | {"message": message.payload()}

"""Slash commands, autocomplete, buttons, forms and the message menu."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, cast

import discord
from discord import InteractionType
from discord.app_commands import Choice

from council_adapters.chat.commands import (
    OPEN_DEBATES,
    READ_DISCUSSIONS,
    USE_AS_EVIDENCE,
    Failure,
    button_id,
    error_view,
    form_fields,
    question_about,
    read_button_id,
)
from council_adapters.chat.refused_forms import giving_back
from council_adapters.chat.service import Chat
from council_adapters.discord import messages, places, private_api
from council_adapters.discord.commands import autocomplete, discussions, forms
from council_adapters.discord.commands.responses import Responder
from council_core.commands import COMMANDS
from council_core.commands.options import Kind
from council_core.commands.table import Command, find_command
from council_core.domain.people import Caller
from council_core.errors import CouncilError
from council_core.language import current, speaking, supported
from council_core.ports.stores import StorageUnavailable
from council_core.presentation.messages import message
from council_core.presentation.views.view import View

DELIBERATE = COMMANDS["deliberate"]
POST_A_CARD = {*OPEN_DEBATES, "reopen", "quick"}
ABOUT = "about"
"""In a form's id: the message whose menu opened it."""
OPENED = "opened"
"""In a filled form's id, to make it new: phones show what they first saw under an id."""


class InteractionHandler:
    """Answers one interaction."""

    def __init__(self, chat: Chat, interaction: discord.Interaction, direct_messages: bool) -> None:
        self._chat = chat
        self._interaction = interaction
        self._direct_messages = direct_messages
        self._data = cast(dict[str, Any], interaction.data)
        self._resolved = self._data.get("resolved", {})

    async def answer(self) -> None:
        with speaking(await self._language()):
            await self._answer()

    async def _language(self) -> str:
        """Returns the language of forms, suggestions and errors, which only the caller sees."""
        app = self._chat.app
        with suppress(CouncilError):  # no workspace, which the answer will say
            return await app.context(self._caller()).languages.own()
        return supported(self._interaction.locale.value) or app.language

    async def _answer(self) -> None:
        interaction = self._interaction
        if interaction.type is InteractionType.autocomplete:
            await interaction.response.autocomplete(await self._suggestions())
            return
        try:
            if interaction.type is InteractionType.component:
                await self._press()
            elif interaction.type is InteractionType.modal_submit:
                await self._submit()
            elif self._data.get("name") == USE_AS_EVIDENCE:
                answer = Responder(interaction, private=True)
                await answer.when_done(asyncio.create_task(self._use_as_evidence(self._caller())))
            elif "target_id" in self._data:
                await self._ask_about()
            else:
                await self._run(*self._typed())
        except CouncilError as error:
            await Responder(interaction, private=True).give(error_view(error))

    def _caller(self) -> Caller:
        user, channel = self._interaction.user, self._interaction.channel
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            place, admin = places.place_of(channel), places.is_admin(user)
        elif self._direct_messages and isinstance(channel, discord.DMChannel):
            place, admin = places.direct_place(channel.id), True
        else:
            raise CouncilError("FORBIDDEN.direct_messages")
        return places.caller_of(user, place, admin=admin, locale=self._interaction.locale.value)

    def _typed(self) -> tuple[Command, dict[str, Any]]:
        [subcommand] = self._data["options"]
        given = {each["name"]: each["value"] for each in subcommand.get("options", [])}
        return find_command(subcommand["name"]), given

    async def _suggestions(self) -> list[Choice[str]]:
        with suppress(CouncilError):
            command, given = self._typed()
            [name] = [o["name"] for o in self._data["options"][0]["options"] if o.get("focused")]
            ctx = self._chat.app.context(self._caller())
            return await autocomplete.suggestions_for(ctx, command.option(name), given)
        return []

    async def _press(self) -> None:
        command, given = read_button_id(self._data["custom_id"])
        if command.lacks(given):
            # A button's label is in its debate's language, which may not be the caller's.
            shared = await self._chat.app.context(self._caller()).languages.public()
            label = self._pressed_label() if supported(shared) == current() else None
            person = str(self._interaction.user.id)
            if written := self._chat.refused_forms.written(person, command, given):
                given[OPENED] = str(self._interaction.id)
            await self._open_form(label or command.translated_title(), command, given, written)
        else:
            await self._run(command, given)

    async def _submit(self) -> None:
        """Runs a form's command. The form has closed, so an error gives back what was in it."""
        command, fixed = read_button_id(self._data["custom_id"])
        fixed.pop(OPENED, None)
        values = dict(forms.answers(self._data["components"]))
        written = {k: v for k, v in values.items() if command.option(k).kind is not Kind.FILE}
        person, kept = str(self._interaction.user.id), self._chat.refused_forms

        def refused(error: View) -> View:
            kept.keep(person, command, fixed, written)
            return giving_back(error, command, written)

        kept.forget(person, command, fixed)
        try:
            await self._run(command, fixed | values, refused)
        except CouncilError as error:
            await Responder(self._interaction, private=True).give(refused(error_view(error)))

    def _pressed_label(self) -> str | None:
        message = self._interaction.message
        for row in message.components if message else ():
            for control in getattr(row, "children", ()):
                if control.custom_id == self._data["custom_id"]:
                    return str(control.label)
        return None

    async def _ask_about(self) -> None:
        places.require_fit_for_debate(self._interaction)
        target = self._resolved["messages"][self._data["target_id"]]
        about = private_api.resolved_message(self._interaction, target)
        question = question_about(messages.text_of(about), forms.LONGEST_INPUT)
        given = {ABOUT: str(about.id), OPENED: str(self._interaction.id)}
        await self._open_form(message("MENU.ask_about"), DELIBERATE, given, {"question": question})

    async def _use_as_evidence(self, caller: Caller) -> View | None:
        if not await self._is_ours():
            return None
        target = self._resolved["messages"][self._data["target_id"]]
        message, reply = private_api.resolved_message(self._interaction, target), None
        if (bot := self._interaction.client.user) and messages.is_from_a_person(message):
            author = places.caller_of(message.author, caller.place, admin=False)
            reply = messages.reply_from(message, author, bot.id)
        return await self._chat.inbox.use_as_evidence(caller, reply)

    async def _open_form(
        self, title: str, command: Command, given: Mapping[str, str], filled: Mapping[str, str]
    ) -> None:
        asked = await form_fields(self._chat.app.context(self._caller()), command, given)
        modal = forms.form(
            title, button_id(command.name, given), asked, filled, whole=not command.on_discord
        )
        await self._interaction.response.send_modal(modal)

    async def _run(
        self,
        command: Command,
        given: dict[str, Any],
        refused: Callable[[View], View] = lambda error: error,
    ) -> None:
        caller = self._caller()
        if posts := command.name in POST_A_CARD:
            places.require_fit_for_debate(self._interaction, one_message=command.name == "quick")
        answer = Responder(self._interaction, private=command.private or posts)
        channel, summons = self._interaction.channel, None
        if about := given.pop(ABOUT, None):
            summons = discussions.about(channel, int(about), caller.place)
        elif command.name in READ_DISCUSSIONS:
            summons = discussions.in_channel(channel)

        async def work() -> View | None:
            if not await self._is_ours():
                return None
            options = self._options(command, given)
            if self._interaction.type is InteractionType.application_command:
                options = await autocomplete.labels_to_values(
                    self._chat.app.context(caller), command, options
                )
            view = await self._chat.run(caller, command, options, answer.progress, summons)
            return refused(view) if isinstance(view, Failure) else view

        await answer.when_done(asyncio.create_task(work()))

    async def _is_ours(self) -> bool:
        """Whether this process claimed the interaction. During a deploy, two hear each one."""
        app = self._chat.app
        with suppress(StorageUnavailable):  # the command will say so
            key = f"discord:{self._interaction.id}"
            return await app.deliveries.first_sight(key, app.clock.now())
        return True

    def _options(self, command: Command, given: dict[str, Any]) -> dict[str, Any]:
        interaction = self._interaction
        members = self._resolved.get("members", {})
        people = {
            key: members.get(key, {}).get("nick") or user.get("global_name") or user["username"]
            for key, user in self._resolved.get("users", {}).items()
        }
        for option in command.options:
            value = given.get(option.name)
            if value and option.kind is Kind.FILE:
                data = self._resolved["attachments"][value]
                attachment = private_api.resolved_attachment(interaction, data)
                given[option.name] = messages.upload_of(attachment)
            elif isinstance(value, str):
                given[option.name] = messages.as_seen(value, people, interaction.channel)
        return given

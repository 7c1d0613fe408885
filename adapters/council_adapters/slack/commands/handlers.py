"""Slash commands, buttons, shortcuts, forms and the Home tab. Each has been acknowledged."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from council_adapters.chat.commands import (
    OPEN_DEBATES,
    READ_DISCUSSIONS,
    Failure,
    error_view,
    question_about,
    read_button_id,
)
from council_adapters.chat.refused_forms import giving_back
from council_adapters.chat.service import Chat
from council_adapters.slack import Json
from council_adapters.slack.api import FAILURES
from council_adapters.slack.commands import forms, grammar
from council_adapters.slack.commands.forms import FormState, Origin
from council_adapters.slack.commands.responses import answer
from council_adapters.slack.commands.slow_notice import notice_if_slow
from council_adapters.slack.incoming import discussions, files, messages
from council_adapters.slack.rendering import blocks
from council_adapters.slack.rendering.blocks import ROOM
from council_adapters.slack.workspaces.channels import is_direct
from council_adapters.slack.workspaces.teams import Team
from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.commands.table import Command
from council_core.conversation.summons import Summons
from council_core.domain.people import Caller, Person
from council_core.errors import CouncilError
from council_core.language import speaking, supported
from council_core.presentation.messages import message
from council_core.presentation.views.view import View, dotted

DELIBERATE = COMMANDS["deliberate"]


class Commands:
    def __init__(self, chat: Chat, *, direct_messages: bool) -> None:
        self._chat, self._direct_messages = chat, direct_messages

    async def typed(self, team: Team, body: Json) -> None:
        origin = Origin(
            user=body["user_id"], channel=body["channel_id"], response_url=body.get("response_url")
        )
        async with self._answering(team, origin):
            self._require_allowed(origin, body.get("channel_name", ""))
            line = await team.as_typed(body.get("text", ""), origin.channel)
            command, given = grammar.parse(line)
            advice = ""
            if grammar.names_a_role(command):
                custom = await self._context(team, origin).stores.roles.all()
                command, given = grammar.parse(line, custom)
                advice = grammar.quoting_advice(given, custom)
            if forms.needs_form(command, given):
                # The debate decides what the other menus offer, so it is no longer open to change.
                fixed = {"debate": given["debate"]} if "debate" in given else {}
                state = FormState(command=command.name, origin=origin, fixed=fixed)
                await self._open_form(team, body, state, given)
            else:
                await self._run(team, origin, command, given, advice=advice)

    async def pressed(self, team: Team, body: Json) -> None:
        action, origin = body["actions"][0], _origin(body)
        if action["action_id"] == ROOM:
            return
        async with self._answering(team, origin):
            self._require_allowed(origin)
            command, given = read_button_id(action.get("value", ""))
            if command.lacks(given):
                state = FormState(command=command.name, origin=origin, fixed=given)
                written = self._chat.refused_forms.written(origin.user, command, given)
                await self._open_form(team, body, state, written)
            else:
                await self._run(team, origin, command, given, pressed=True)

    async def asked_about(self, team: Team, body: Json) -> None:
        origin, said = _origin(body), body["message"]
        async with self._answering(team, origin):
            self._require_allowed(origin, body["channel"].get("name", ""))
            question = question_about(
                await messages.text_of(team, said, origin.channel), forms.MAX_INPUT
            )
            about = said.get("thread_ts") or said["ts"]
            state = FormState(command=DELIBERATE.name, origin=origin, fixed={}, about=about)
            await self._open_form(team, body, state, {"question": question})

    async def used_as_evidence(self, team: Team, body: Json) -> None:
        origin, said, reply = _origin(body), body["message"], None
        async with self._answering(team, origin):
            self._require_allowed(origin, body["channel"].get("name", ""))
            caller = await self._caller(team, origin, COMMANDS["evidence"])
            if messages.is_from_a_person(said):
                reply = await messages.reply(team, said, caller.place)
            await answer(team, origin, await self._chat.inbox.use_as_evidence(caller, reply))

    async def opened_home(self, team: Team, event: Json) -> None:
        """Draws the app's Home tab afresh, for whoever has just opened it."""
        await team.people.refresh(event["user"])
        caller = await team.people.caller(
            event["user"], team.channels.known_place(event["channel"])
        )
        view = await self._chat.run(caller, COMMANDS["home"], {})
        home = {"type": "home", "blocks": blocks.message(view)["blocks"]}
        await team.api.read("views_publish", user_id=event["user"], view=home)

    async def mistakes(self, team: Team, state: FormState, values: Json) -> dict[str, str]:
        """Returns what keeps a submitted form open, by its options' names."""
        origin = state.origin

        async def in_their_zone() -> Context:
            place = team.channels.known_place(origin.channel, origin.thread)
            return self._chat.app.context(await team.people.caller(origin.user, place))

        with speaking(await self._language(team, origin)):
            return await forms.mistakes(in_their_zone, COMMANDS[state.command], values)

    async def submitted(self, team: Team, state: FormState, values: dict[str, Any]) -> None:
        """Runs a form's command. The form has closed, so an error gives back what was in it."""
        written = {name: value for name, value in values.items() if isinstance(value, str)}
        command, origin, kept = COMMANDS[state.command], state.origin, self._chat.refused_forms

        def refused(error: View) -> View:
            kept.keep(origin.user, command, state.fixed, written)
            return giving_back(error, command, written)

        kept.forget(origin.user, command, state.fixed)
        async with self._answering(team, origin, refused):
            given = {
                name: value if name in written else files.upload(team.api, value)
                for name, value in values.items()
            }
            await self._run(
                team, origin, command, given | state.fixed, refused=refused, about=state.about
            )

    async def _language(self, team: Team, origin: Origin) -> str:
        """Returns the language of forms and errors, which only the caller sees."""
        own = supported(await team.people.locale(origin.user) or "")
        return own or await self._context(team, origin).languages.server()

    async def _run(
        self,
        team: Team,
        origin: Origin,
        command: Command,
        given: Mapping[str, Any],
        *,
        pressed: bool = False,
        refused: Callable[[View], View] = lambda error: error,
        advice: str = "",
        about: str | None = None,
    ) -> None:
        """Runs a command and answers it. `refused` and `advice` add to an error."""
        async with notice_if_slow(team, origin, command, self._context(team, origin).languages):
            caller = await self._caller(team, origin, command)
            summons = _summons(team, caller, command, about or origin.thread)
            view = await self._chat.run(caller, command, given, summons=summons)
        if isinstance(view, Failure):
            view = replace(refused(view), footer=advice)
        elif not (view.private or view.buttons):  # Slack shows the others nothing of a command
            with speaking(await self._chat.app.context(caller).languages.public()):
                by = message("CHAT.given_by", command=command.name, name=caller.person.name)
            view = replace(view, footer=dotted(view.footer, by))
        await answer(team, origin, view, replacing=pressed and view.replaces)

    async def _caller(self, team: Team, origin: Origin, command: Command) -> Caller:
        channels = team.channels
        if enters := command.name in {*OPEN_DEBATES, "quick"}:
            self._context(team, origin).permissions.require_allowed_workspace()
            await channels.enter(origin.channel, origin.user)
        thread = None if command.name in OPEN_DEBATES else origin.thread
        place, _ = await asyncio.gather(
            channels.place(origin.channel, thread, afresh=not enters),
            team.people.refresh(origin.user),
        )
        return await team.people.caller(origin.user, place)

    async def _open_form(
        self, team: Team, body: Json, state: FormState, typed: Mapping[str, str]
    ) -> None:
        ctx = self._context(team, state.origin)
        ctx.permissions.require_allowed_workspace()
        form = await forms.form(ctx, COMMANDS[state.command], state, typed)
        try:
            await team.api.read("views_open", trigger_id=body["trigger_id"], view=form)
        except FAILURES as failure:
            if failure.args != ("exchanged_trigger_id",):  # else a first try did open it
                raise CouncilError("PLATFORM_UNAVAILABLE.slack_form") from None

    def _context(self, team: Team, origin: Origin) -> Context:
        """Returns a context for look-ups with no call, as a form must open in three seconds."""
        place = team.channels.known_place(origin.channel, origin.thread)
        return self._chat.app.context(Caller(person=Person(id=origin.user, name=""), place=place))

    def _require_allowed(self, origin: Origin, channel_name: str = "") -> None:
        if is_direct(origin.channel, channel_name) and not self._direct_messages:
            raise CouncilError("FORBIDDEN.direct_messages")

    @asynccontextmanager
    async def _answering(
        self, team: Team, origin: Origin, refused: Callable[[View], View] = lambda error: error
    ) -> AsyncIterator[None]:
        """Writes in the caller's language, and tells them of an error."""
        with speaking(await self._language(team, origin)):
            try:
                yield
            except CouncilError as error:
                await answer(team, origin, refused(error_view(error)))


def _summons(team: Team, caller: Caller, command: Command, thread: str | None) -> Summons:
    """Returns the thread that a command was given in. A debate gets a thread of its own."""
    if thread is None:
        return Summons()
    read = partial(discussions.read, team, caller.place.channel, thread)
    return Summons(
        read if command.name in READ_DISCUSSIONS else None,
        thread=caller.place.model_copy(update={"thread": thread}),
    )


def _origin(body: Json) -> Origin:
    message, container = body.get("message", {}), body.get("container", {})
    thread = container.get("thread_ts") or message.get("thread_ts")
    return Origin(
        user=body["user"]["id"],
        channel=body["channel"]["id"],
        thread=thread if thread != message.get("ts") else None,  # a card is in the channel
        response_url=body.get("response_url"),
    )

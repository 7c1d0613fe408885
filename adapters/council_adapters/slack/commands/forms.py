"""The form that asks for a command's options, and reading it once it is filled in."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from council_adapters.chat.commands import form_fields
from council_adapters.slack import Json
from council_adapters.slack.rendering.markup import plain_text
from council_core.commands.context import Context
from council_core.commands.options import Kind, Option, Suggestion
from council_core.commands.table import Command
from council_core.errors import CouncilError
from council_core.ports.stores import StorageUnavailable
from council_core.presentation.messages import explain, message
from council_core.record import Record

FORM = "council_form"
MAX_INPUT = 3000
MAX_CHOICE = 150
CHECK_WAIT = 1.5
"""The most seconds, of Slack's three, that go on checking a form."""
_ACTION = "value"


class Origin(Record):
    """Where a command was given, and how to answer there."""

    user: str
    channel: str
    thread: str | None = None
    response_url: str | None = None


class FormState(Record):
    """What a form carries unseen, so that it still works after a restart."""

    command: str
    origin: Origin
    fixed: dict[str, str]
    about: str | None = None
    """The thread of the message whose menu opened the form."""


def needs_form(command: Command, given: Mapping[str, Any]) -> bool:
    """Whether to open a form: an option is lacking, or a file, which cannot be typed, is wanted."""
    files = [option.name for option in command.offered if option.kind is Kind.FILE]
    return command.lacks(given) or bool(files and not given) or any(f in given for f in files)


async def form(ctx: Context, command: Command, state: FormState, typed: Mapping[str, str]) -> Json:
    """Returns a form for all but the `fixed` options, starting with what was already `typed`."""
    asked = await form_fields(ctx, command, state.fixed)
    # A form cannot change as it is filled in, so no menu is shown that hangs on another answer.
    undecided = any(field.option.name == "debate" for field in asked)
    inputs = [
        _input(each.option, typed.get(each.option.name), () if undecided else each.menu)
        for each in asked
    ]
    return {
        "type": "modal",
        "callback_id": FORM,
        "private_metadata": state.model_dump_json(),
        "title": plain_text(command.translated_title(), 24),
        "submit": plain_text(message("FORM_TITLE.submit"), 24),
        "close": plain_text(message("FORM_TITLE.cancel"), 24),
        "blocks": [
            {"type": "context", "elements": [plain_text(command.translated_summary(), 300)]},
            *inputs,
        ],
    }


def filled_in(view: Json) -> dict[str, Any]:
    """Returns the options of a submitted form, without those left empty."""
    values: dict[str, Any] = {}
    for name, actions in view["state"]["values"].items():
        state = actions[_ACTION]
        if files := state.get("files"):
            values[name] = files[0]
        elif value := (state.get("selected_option") or state).get("value"):
            values[name] = value
    return values


async def mistakes(
    context: Callable[[], Awaitable[Context]], command: Command, values: Mapping[str, Any]
) -> dict[str, str]:
    """Returns what is wrong with each value in itself, for Slack to show under its input.

    A check that is too slow is left to the command, which runs once the form has closed.
    """
    found = {}
    with suppress(TimeoutError, StorageUnavailable):
        async with asyncio.timeout(CHECK_WAIT):
            for name, value in values.items():
                option = command.option(name)
                try:
                    if (read := option.read(value)) is not None and option.check:
                        await option.check(await context(), read)
                except CouncilError as error:
                    found[name] = explain(error).replace("`", "")
    return found


def _input(option: Option, typed: str | None, menu: Sequence[Suggestion]) -> Json:
    return {
        "type": "input",
        "block_id": option.name,
        "label": plain_text(option.translated_help(), 300),
        "optional": not option.required,
        "element": {"action_id": _ACTION} | _element(option, typed, menu),
    }


def _element(option: Option, typed: str | None, menu: Sequence[Suggestion]) -> Json:
    if option.kind is Kind.FILE:
        return {"type": "file_input", "max_files": 1}
    if menu and all(len(each.value) <= MAX_CHOICE for each in menu):
        choices = [{"text": plain_text(label, 75), "value": value} for label, value in menu]
        chosen = [each for each in choices if each["value"] in (typed, (typed or "").lower())]
        initial = {"initial_option": chosen[0]} if chosen else {}
        return {"type": "static_select", "options": choices} | initial
    # Numbers too, because Slack's number input refuses a decimal comma.
    most = min(option.limit, MAX_INPUT)
    box = {"type": "plain_text_input", "multiline": option.kind is Kind.TEXT, "max_length": most}
    return box | ({"initial_value": typed[:most]} if typed else {})

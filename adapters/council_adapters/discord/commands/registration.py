"""The command table, as Discord's application commands."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from discord import AppCommandOptionType as Type
from discord import AppCommandType, Locale

from council_adapters.chat.commands import ASK_ABOUT, USE_AS_EVIDENCE
from council_core.commands import COMMANDS
from council_core.commands.options import Kind, Option
from council_core.commands.table import Command
from council_core.domain.people import Surface
from council_core.language import ENGLISH, speaking, supported
from council_core.presentation.messages import message
from council_core.text import clip

NAME = "council"
DESCRIPTION, MENU_NAME = 100, 32
WHOLE_COMMAND = 8000
"""Characters of names, values and descriptions, counting the longest translation of each."""
LONGEST_OPTION = 6000
IN_SERVERS, IN_DIRECT_MESSAGES = 0, 1
SERVER_INSTALL = 0
"""Unless told, Discord also lets people take the commands to servers that lack the bot."""

_TYPES = {
    Kind.LINE: Type.string,
    Kind.TEXT: Type.string,
    Kind.INTEGER: Type.integer,
    Kind.NUMBER: Type.number,
    Kind.FLAG: Type.boolean,
    Kind.FILE: Type.attachment,
}


def application_commands(*, direct_messages: bool) -> list[Any]:
    contexts = [IN_SERVERS, IN_DIRECT_MESSAGES] if direct_messages else [IN_SERVERS]
    slash = {
        "type": AppCommandType.chat_input.value,
        "name": NAME,
        **_described(partial(message, "MENU.council")),
        "options": [
            _subcommand(each) for each in COMMANDS.values() if each.is_typed_on(Surface.DISCORD)
        ],
    }
    _shorten_to_fit(slash)
    menu = [
        {
            "type": AppCommandType.message.value,
            "name": name,
            "name_localizations": _localized(partial(message, key), MENU_NAME),
        }
        for name, key in ((ASK_ABOUT, "MENU.ask_about"), (USE_AS_EVIDENCE, "MENU.use_as_evidence"))
    ]
    where = {"contexts": contexts, "integration_types": [SERVER_INSTALL]}
    return [each | where for each in (slash, *menu)]


def _subcommand(command: Command) -> dict[str, Any]:
    return {
        "type": Type.subcommand.value,
        "name": command.name,
        **_described(command.translated_summary),
        "options": [_option(each) for each in command.offered],
    }


def _option(option: Option) -> dict[str, Any]:
    kind = _TYPES[option.kind]
    drawn: dict[str, Any] = {
        "type": kind.value,
        "name": option.name,
        **_described(option.translated_help),
        "required": option.required,
    }
    if option.choices:
        return drawn | {"choices": [{"name": each, "value": each} for each in option.choices]}
    if option.suggest:
        drawn["autocomplete"] = True
    if kind is Type.string:
        drawn["max_length"] = min(option.limit, LONGEST_OPTION)
    elif kind in {Type.integer, Type.number}:
        bounds = {"min_value": option.least, "max_value": option.most}
        number = int if kind is Type.integer else float
        drawn |= {key: number(bound) for key, bound in bounds.items() if math.isfinite(bound)}
    return drawn


def _described(text: Callable[[], str]) -> dict[str, Any]:
    with speaking(ENGLISH):
        english = clip(text(), DESCRIPTION)
    return {"description": english, "description_localizations": _localized(text, DESCRIPTION)}


def _localized(text: Callable[[], str], limit: int) -> dict[str, str]:
    """Returns a text for each of Discord's locales that has a catalogue."""
    found = {}
    for locale in Locale:
        if (code := supported(locale.value)) not in {None, ENGLISH}:
            with speaking(code):
                found[locale.value] = clip(text(), limit)
    return found


def _shorten_to_fit(slash: dict[str, Any]) -> None:
    """Cuts the longest translations until Discord takes the command. It would refuse all of it."""
    parts = list(_parts(slash))
    for limit in range(DESCRIPTION, 1, -2):
        if sum(map(_size, parts)) <= WHOLE_COMMAND:
            return
        for part in parts:
            translations = part.get("description_localizations", {})
            translations |= {locale: clip(text, limit) for locale, text in translations.items()}


def _parts(part: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield part
    for each in (*part.get("options", ()), *part.get("choices", ())):
        yield from _parts(each)


def _size(part: dict[str, Any]) -> int:
    descriptions = [
        part.get("description", ""),
        *part.get("description_localizations", {}).values(),
    ]
    return len(part["name"]) + len(part.get("value", "")) + max(map(len, descriptions))

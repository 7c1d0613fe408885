"""The command table, as Discord's application commands."""

import math
from typing import Any

from discord import AppCommandOptionType as Type
from discord import AppCommandType

from council_adapters.chat.commands import ASK_ABOUT, USE_AS_EVIDENCE
from council_core.commands import COMMANDS
from council_core.commands.options import Kind, Option
from council_core.commands.table import Command
from council_core.domain.people import Surface
from council_core.text import clip

NAME = "council"
DESCRIPTION = 100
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
        "description": "Have a council of AI agents debate a decision",
        "options": [
            _subcommand(each) for each in COMMANDS.values() if each.is_typed_on(Surface.DISCORD)
        ],
    }
    menu = [{"type": AppCommandType.message.value, "name": n} for n in (ASK_ABOUT, USE_AS_EVIDENCE)]
    where = {"contexts": contexts, "integration_types": [SERVER_INSTALL]}
    return [each | where for each in (slash, *menu)]


def _subcommand(command: Command) -> dict[str, Any]:
    return {
        "type": Type.subcommand.value,
        "name": command.name,
        "description": clip(command.summary, DESCRIPTION),
        "options": [_option(each) for each in command.offered],
    }


def _option(option: Option) -> dict[str, Any]:
    kind = _TYPES[option.kind]
    drawn: dict[str, Any] = {
        "type": kind.value,
        "name": option.name,
        "description": clip(option.help, DESCRIPTION),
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

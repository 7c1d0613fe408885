"""Autocomplete: what is offered, and what a pick stands for."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from discord.app_commands import Choice

from council_core.commands.context import Context
from council_core.commands.options import Option
from council_core.commands.table import Command
from council_core.errors import CouncilError

LONGEST_CHOICE = 100

_AFTER_THE_NAME = re.compile(r": | \(|…")


async def suggestions_for(
    ctx: Context, option: Option, given: Mapping[str, Any]
) -> list[Choice[str]]:
    """Returns what to suggest for the option that is being typed."""
    ctx.permissions.require_allowed_workspace()
    if option.suggest is None:
        return []
    others = dict(given)
    found = await option.suggest(ctx, str(others.pop(option.name)), others)
    return [
        Choice(name=label, value=value) for label, value in found if len(value) <= LONGEST_CHOICE
    ]


async def labels_to_values(
    ctx: Context, command: Command, given: Mapping[str, Any]
) -> dict[str, Any]:
    """Returns the options, with any suggestion's label replaced by its value.

    Discord sometimes sends the label, as it does after a look at another channel.
    """
    values = dict(given)
    for option in command.options:
        if option.suggest and isinstance(text := values.get(option.name), str):
            with suppress(CouncilError):  # the command will say so
                found = await option.suggest(ctx, _AFTER_THE_NAME.split(text)[0], values)
                meant = {each.value for each in found if each.label == text}
                if len(meant) == 1:
                    values[option.name] = meant.pop()
    return values

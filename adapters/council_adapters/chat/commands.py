"""Buttons, forms and errors, as both platforms need them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.commands.options import Option, Suggestion
from council_core.commands.table import Command
from council_core.errors import CouncilError
from council_core.presentation.messages import explain, message
from council_core.presentation.views.view import View
from council_core.text import escape, paragraphs

PREFIX = "council:"
MAX_ID = 100
ASK_ABOUT, USE_AS_EVIDENCE = "Ask the council about this", "Use as evidence"
"""The names that the entries of a message's menu are registered under."""
OPEN_DEBATES = {"deliberate", "debate_this"}
READ_DISCUSSIONS = {"deliberate", "quick"}
"""The commands that are given the discussion in which they are used."""


def button_id(command: str, options: Mapping[str, str]) -> str:
    """Returns an id that holds a command and its options, so a button works after a restart."""
    encoded = f"{PREFIX}{command}?{urlencode(options)}"
    if len(encoded) > MAX_ID:
        raise ValueError(f"a button of `{command}` needs over {MAX_ID} characters")
    return encoded


def read_button_id(encoded: str) -> tuple[Command, dict[str, str]]:
    """Returns the command and the options in an id that `button_id` made."""
    name, _, options = encoded.removeprefix(PREFIX).partition("?")
    if not encoded.startswith(PREFIX) or name not in COMMANDS:
        raise CouncilError("UNKNOWN_COMMAND.stale_button")
    return COMMANDS[name], dict(parse_qsl(options))


@dataclass(frozen=True)
class FormField:
    """One field of a form."""

    option: Option
    menu: tuple[Suggestion, ...]
    """If there is one, the value must come from it."""


async def form_fields(ctx: Context, command: Command, given: Mapping[str, str]) -> list[FormField]:
    """Returns the fields that a form should have, the required ones first."""
    found = []
    for option in command.offered:
        if option.name in given:
            continue
        menu = [Suggestion(choice, choice) for choice in option.choices]
        if option.closed and option.suggest:
            menu = await option.suggest(ctx, "", given)
        found.append(FormField(option, tuple(menu)))
    return sorted(found, key=lambda field: not field.option.required)


def question_about(text: str, limit: int) -> str:
    """Returns the question that the form behind `ASK_ABOUT` starts with."""
    text = text.strip()
    asks = text.endswith(("?", "？"))
    question = text if asks else paragraphs(message("FORM.question_about"), text)
    return question if len(question) <= limit else question[: limit - 1] + "…"


class Failure(View):
    """The answer to a command that was not carried out."""


def error_view(error: CouncilError) -> View:
    """Returns a private view of the error, escaped but for the `backticks` around names."""
    parts = re.split(r"(`[\w /=-]+`)", explain(error))
    text = "".join(part if place % 2 else escape(part) for place, part in enumerate(parts))
    return Failure(f"⚠ {text}", private=True)

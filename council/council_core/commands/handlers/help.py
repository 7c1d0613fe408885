"""Help, drawn from the command table."""

import shlex
from collections.abc import Iterable, Sequence
from typing import Annotated

from council_core.commands.context import Context
from council_core.commands.options import Kind, Option
from council_core.commands.table import COMMANDS, Command, command, find_command
from council_core.domain.councils.library import presets, roles
from council_core.domain.councils.roles import Role
from council_core.domain.people import Surface
from council_core.language import listed
from council_core.presentation.messages import message
from council_core.presentation.messages.library import preset_summary
from council_core.presentation.views.phrasing import labelled, series
from council_core.presentation.views.view import GOLD, View, dotted, fields, lines
from council_core.text import bold, escape, inline, paragraphs

_FIRST = ("deliberate", "quick", "evidence", "history")
"""What a newcomer needs. The overview only names the rest."""
_GROUPS = {
    "UI.page_debates": ("stop", "vote", "back", "export"),
    "HISTORY.title": ("decide", "review", "outcome"),
    "ROSTER.title": ("create", "add", "edit", "remove", "show", "use", "list", "delete"),
    "HELP.roles": ("role", "roles"),
    "DOCUMENTS.title": ("learn", "documents", "forget"),
    "CONFIG.title": ("usage", "config"),
}


@command("help", example={"topic": "deliberate"}, private=True)
async def help_(
    ctx: Context, topic: Annotated[str | None, Option("A command's name, or roles")] = None
) -> View:
    """Show how to use Council, with examples."""
    surface = ctx.place.surface
    if topic is None:
        return overview(COMMANDS.values(), surface)
    if topic.lower() in {"roles", "presets"}:
        return roles_help(await ctx.stores.roles.all(), surface)
    return command_help(find_command(topic), surface)


def overview(commands: Iterable[Command], surface: Surface) -> View:
    known = {each.name: each for each in commands if each.is_typed_on(surface)}
    groups = (
        labelled(bold(message(title)), series(f"`{name}`" for name in names if name in known))
        for title, names in _GROUPS.items()
    )
    text = paragraphs(
        message("HELP.in_chat" if surface.is_chat else "HELP.elsewhere"),
        f"`{example(known[_FIRST[0]], surface)}`",
        lines(*(f"`{name}` {escape(known[name].translated_summary())}" for name in _FIRST)),
        lines(*groups),
    )
    return View(text, "Council", footer=message("HELP.more"), colour=GOLD)


def command_help(command: Command, surface: Surface) -> View:
    options = (f"- {_option_help(option)}" for option in command.offered)
    text = lines(
        f"{escape(command.translated_summary())}\n", f"`{example(command, surface)}`\n", *options
    )
    return View(text, command.name, colour=GOLD)


def _option_help(option: Option) -> str:
    about = escape(dotted(option.translated_help(), listed(option.choices, "or")))
    key = "HELP.option" if option.required else "HELP.optional_option"
    return message(key, name=option.name, about=about)


def roles_help(custom: Sequence[Role], surface: Surface) -> View:
    def keys(those: Iterable[Role]) -> str:
        return ", ".join(inline(role.key) for role in those)

    parts = {
        message("HELP.styles"): keys(role for role in roles().values() if role.after),
        message("HELP.own_roles"): keys(custom[:30]),
        message("HELP.presets"): lines(
            *(f"`{p.key}` {preset_summary(p)}" for p in presets().values())
        ),
    }
    text = paragraphs(
        keys(role for role in roles().values() if not role.after),
        message("HELP.saved_roles", example=example(COMMANDS["roles"], surface)),
    )
    return View(
        text, message("HELP.roles"), fields(parts), footer=message("HELP.one_role"), colour=GOLD
    )


def example(command: Command, surface: Surface) -> str:
    """Returns the command's example as it is typed on this surface."""
    parts = ["/council" if surface.is_chat else "council", command.name]
    given = command.translated_example()
    for place, (name, value) in enumerate(given.items(), 1):
        option = command.option(name)
        if surface is Surface.DISCORD:
            parts.append(f"{name}:{value}")
        elif surface is not Surface.SLACK:
            parts += [*([] if option.required else [f"--{name.replace('_', '-')}"]), _shell(value)]
        elif not (
            option.required
            or option.bare
            or (option is command.options[0] and option.kind is Kind.LINE and not option.choices)
        ):
            parts.append(f"{name}={value}")
        else:
            later = [command.option(each) for each in list(given)[place:]]
            takes_the_rest = not any(each.required or each.bare for each in later)
            quoted = " " in value and not takes_the_rest and option.kind is not Kind.TEXT
            parts.append(f'"{value}"' if quoted else value)
    return " ".join(parts)


def _shell(value: str) -> str:
    return value if shlex.quote(value) == value else f'"{value}"'

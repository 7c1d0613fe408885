"""Modals, for the options that a button or a menu cannot give."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import discord
from discord import ui

from council_adapters.chat.commands import FormField
from council_core.commands.options import Kind
from council_core.text import clip

LONGEST_INPUT = 4000
TITLE, DESCRIPTION = 45, 100


def form(
    title: str,
    custom_id: str,
    fields: Sequence[FormField],
    filled: Mapping[str, str],
    *,
    whole: bool,
) -> ui.Modal:
    """Returns a modal. Unless it is `whole`, it leaves optional text to the slash command."""
    modal = ui.Modal(title=clip(title, TITLE), custom_id=custom_id)
    for field in fields:
        option = field.option
        if whole or option.required or option.kind is Kind.FILE:
            control = _control(field, filled.get(option.name))
            about = option.translated_help()
            in_full = clip(about, DESCRIPTION) if len(about) > TITLE else None
            modal.add_item(
                ui.Label(text=clip(about, TITLE), description=in_full, component=control)
            )
    modal.stop()  # the answer is read from its id, so discord.py must not keep it
    return modal


def answers(components: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    """Yields each option's name and value. A file's value is its attachment's id."""
    for wrapper in components:
        for entry in wrapper.get("components") or [wrapper.get("component", {})]:
            if value := entry.get("value") or next(iter(entry.get("values") or ()), None):
                yield entry["custom_id"], value


def _control(field: FormField, value: str | None) -> ui.Item[ui.Modal]:
    option = field.option
    if option.kind is Kind.FILE:
        return ui.FileUpload(custom_id=option.name, required=option.required)
    if field.menu:
        menu = [
            discord.SelectOption(label=each.label, value=each.value, default=each.value == value)
            for each in field.menu
        ]
        return ui.Select(custom_id=option.name, options=menu, required=option.required)
    return ui.TextInput(
        custom_id=option.name,
        style=discord.TextStyle.long if option.kind is Kind.TEXT else discord.TextStyle.short,
        default=value,
        required=option.required,
        max_length=min(option.limit, LONGEST_INPUT),
    )

"""Views as Discord messages, within Discord's limits."""

import io
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any

import discord
from discord import ui

from council_adapters.chat.commands import button_id
from council_adapters.chat.markdown import TableStyle, split_text, split_with_tables, unmask_links
from council_adapters.markdown_tables import Table
from council_core.presentation.messages import message
from council_core.presentation.views.view import Field, View, lines
from council_core.text import bold, clip, escape

MESSAGE = 2000
NAME_AND_CURSOR = 200
"""Kept free in each message, for a speaker's name where no webhook can carry it."""
TITLE, DESCRIPTION, FIELD, FIELDS, EMBED = 256, 4000, 1024, 25, 6000
FOOTER = 400
LINK = 512
CONTINUED = "\u200b"
"""A field must have a name, and this one does not show."""
PHONE = 40
"""Characters of a code block that a phone shows on a line. A longer one wraps, and is ruined."""
PHONE_IN_A_PANEL = 36
"""The same within an embed, whose bar and padding take some of the line."""

_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "danger": discord.ButtonStyle.danger,
}


def split(view: View) -> list[View]:
    """Returns parts that `draw` can take. The last has the footer and the buttons."""
    *first, last = _panels(view) if view.title else _messages(view)
    footer = clip(view.footer, FOOTER)
    return [*first, replace(last, footer=footer, buttons=view.buttons, file=view.file)]


def draw(part: View, *, link: str | None = None) -> dict[str, Any]:
    """Returns the arguments for a post or an edit. Whatever is absent is given as empty."""
    drawn = {"view": _buttons(part, link), "allowed_mentions": discord.AllowedMentions.none()}
    if not part.title:
        return drawn | {"content": lines(part.text, _subtext(part.footer)) or "…", "embeds": []}
    colour = discord.Colour.from_str(part.colour) if part.colour else None
    embed = discord.Embed(title=part.title, description=part.text or None, colour=colour)
    for each in part.fields:
        embed.add_field(name=each.title, value=each.text, inline=False)
    if part.footer:
        embed.set_footer(text=part.footer)
    return drawn | {"content": None, "embeds": [embed]}


def draw_new(part: View, *, link: str | None = None, pings: str | None = None) -> dict[str, Any]:
    """Returns the arguments for a post, with link previews off: a late one can undo an edit."""
    drawn: dict[str, Any] = draw(part, link=link) | {"suppress_embeds": not part.title}
    if pings:
        only = discord.AllowedMentions.none()
        only.users = [discord.Object(pings)]
        drawn |= {"content": lines(f"<@{pings}>", drawn["content"]), "allowed_mentions": only}
    return drawn | {"files": files(part)} if part.file else drawn


def files(part: View) -> list[discord.File]:
    if part.file is None:
        return []
    return [discord.File(io.BytesIO(part.file.content.encode()), part.file.name)]


def _messages(view: View) -> list[View]:
    blocks = [view.text, *(lines(bold(each.title), each.text) for each in view.fields)]
    room = MESSAGE - NAME_AND_CURSOR - len(_subtext(clip(view.footer, FOOTER)))
    return [View(part) for part in _split("\n\n".join(filter(None, blocks)), room)]


def _split(markdown: str, limit: int, width: int = PHONE) -> list[str]:
    return split_with_tables(unmask_links(markdown), limit, _table_style(width))


@cache  # Splitting is cached by the style, so it must be the same one each time.
def _table_style(width: int) -> TableStyle:
    return TableStyle(partial(_table, width))


def _table(width: int, table: Table) -> str:
    """Returns a table as a code block, since Discord has none, or as a list if it is too wide."""
    if (aligned := table.aligned(width)) is None:
        return table.as_list()
    return lines("```", unmask_links(lines(*aligned)).replace("`", "\u02cb"), "```")


def _panels(view: View) -> list[View]:
    title, later = _heading(view.title, TITLE), _heading(view.title, 60) + " (continued)"
    panels = [
        View(text, later if number else title, colour=view.colour)
        for number, text in enumerate(_split(view.text, DESCRIPTION, PHONE_IN_A_PANEL))
    ]
    for field in _fields(view):
        last = panels[-1]
        fields = (*last.fields, field)
        size = len(last.title + last.text) + sum(len(each.title + each.text) for each in fields)
        if len(fields) > FIELDS or size > EMBED - FOOTER:
            panels.append(View("", later, (field,), colour=view.colour))
        else:
            panels[-1] = replace(last, fields=fields)
    return panels


def _fields(view: View) -> Iterator[Field]:
    for field in view.fields:
        for number, text in enumerate(split_text(unmask_links(field.text), FIELD)):
            yield Field(CONTINUED if number else _heading(field.title, TITLE), text or CONTINUED)


def _heading(text: str, limit: int) -> str:
    room = limit
    while len(shown := unmask_links(discord.utils.escape_markdown(clip(text, room)))) > limit:
        room -= (len(shown) - limit + 1) // 2
    return shown


def _subtext(footer: str) -> str:
    return footer and f"-# {unmask_links(escape(footer))}"


def _buttons(part: View, link: str | None) -> ui.View:
    row = ui.View(timeout=None)
    for each in part.buttons:
        custom_id = button_id(each.command, each.options)
        row.add_item(ui.Button(label=each.label, style=_STYLES[each.style], custom_id=custom_id))
    if link and len(link) <= LINK:
        row.add_item(ui.Button(label=message("BUTTON.watch_live"), url=link))
    row.stop()  # presses are read from their ids, so discord.py must not keep it
    return row

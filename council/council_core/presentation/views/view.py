"""The vocabulary that every surface can draw.

A `text` is CommonMark in which a line break is a line break. Everything else is plain text, which
the surface escapes.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from council_core.domain.people import Surface
from council_core.presentation.messages import message
from council_core.text import bold, escape

GOLD, GREEN, RED, GREY, PURPLE = "#c9a84c", "#38b06f", "#e84c3d", "#8a8f98", "#9b59b6"

_SPOILER = re.compile(r"(?P<code>```.+?```|`[^`]+`)|\|\|.+?\|\|", re.DOTALL)


@dataclass(frozen=True)
class Button:
    """Pressing it runs a command. If required options are missing, a form asks for them."""

    label: str
    command: str
    options: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Ids and numbers, so that the whole button fits in 100 characters."""
    style: Literal["plain", "primary", "danger"] = "plain"


@dataclass(frozen=True)
class Field:
    title: str
    text: str


@dataclass(frozen=True)
class File:
    name: str
    media_type: str
    content: str


@dataclass(frozen=True)
class View:
    text: str = ""
    title: str = ""
    """With one, the view is a panel, such as an embed. Without, it is an ordinary message."""
    fields: tuple[Field, ...] = ()
    footer: str = ""
    colour: str | None = None
    buttons: tuple[Button, ...] = ()
    file: File | None = None
    private: bool = False
    """It concerns only the caller."""
    replaces: bool = False
    """If a button was pressed, it takes the place of that button's message."""
    asks: bool = False
    """Nothing was done yet: its first button confirms."""
    debate: str | None = None
    """The debate that the command opened or changed, for the surface to follow."""

    def markdown(self) -> str:
        parts = [self.title and bold(self.title), self.text]
        parts += [f"{bold(each.title)}\n{each.text}" for each in self.fields]
        return "\n\n".join(filter(None, [*parts, escape(self.footer)]))


@dataclass(frozen=True)
class Persona:
    name: str
    emoji: str
    colour: str
    avatar_url: str | None = None
    office: Literal["moderator", "synthesizer"] | None = None
    """None for a member."""

    def translated(self) -> "Persona":
        """Returns it with its office's name in the language that is being written."""
        return replace(self, name=message(f"OFFICE.{self.office}")) if self.office else self


MODERATOR = Persona("Moderator", "🎙️", GREY, office="moderator")
WRITER = Persona("Synthesizer", "✦", PURPLE, office="synthesizer")


@dataclass(frozen=True)
class Post:
    """One message of a debate's thread."""

    key: str
    """The same for as long as the message should exist, whatever its content."""
    speaker: Persona
    view: View
    draft: bool = False
    """It is still being written."""
    secondary: bool = False
    """It responds to a person, as a receipt does. Neither the debate nor its turns wait for it."""
    pings: str | None = None
    """The id of the one person whom it notifies, when it is first posted."""
    folded: str = ""
    """Detail that a thread leaves out, and that an export shows under it."""


def demonstration_notice() -> str:
    """Returns the Markdown that labels whatever was made from templates."""
    return f"*{escape(message('DEMONSTRATION'))}*"


def without_spoilers(text: str, surface: Surface) -> str:
    """Returns a person's text for us to quote, with a note in place of whatever they hid."""
    if surface is not Surface.DISCORD or "||" not in text:
        return text
    return _SPOILER.sub(lambda found: found["code"] or message("PHRASE.spoiler"), text)


def is_spoiler(name: str, text: str, surface: Surface) -> bool:
    """Whether a file or a link was hidden by the person who sent it with this text."""
    is_only_in_one = name in text and name not in without_spoilers(text, surface)
    return name.startswith("SPOILER_") or is_only_in_one


def lines(*items: str | None) -> str:
    return "\n".join(filter(None, items))


def dotted(*items: str | None) -> str:
    return " · ".join(filter(None, items))


def fields(texts: Mapping[str, str]) -> tuple[Field, ...]:
    """Returns a field for each title, leaving out those that have no text."""
    return tuple(Field(title, text.strip()) for title, text in texts.items() if text)

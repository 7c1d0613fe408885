"""What people wrote in forms that were refused once they had closed."""

from collections.abc import Mapping
from dataclasses import replace

from cachetools import TTLCache

from council_core.commands.table import Command
from council_core.presentation.views.view import View, fields
from council_core.text import escape

KEPT_FOR = 15 * 60
"""Seconds."""
MOST_KEPT = 1000

Texts = Mapping[str, str]
"""By their options' names."""


def giving_back(error: View, command: Command, written: Texts) -> View:
    """Returns the error with what was written, each under the label that it had in the form."""
    asked = (option for option in command.offered if option.name in written)
    texts = {option.translated_help(): escape(written[option.name]) for option in asked}
    return replace(error, fields=fields(texts))


class RefusedForms:
    """Keeps them in memory for a while, so that the same button opens its form filled in."""

    def __init__(self) -> None:
        self._kept: TTLCache[object, Texts] = TTLCache(MOST_KEPT, KEPT_FOR)

    def keep(self, person: str, command: Command, fixed: Texts, written: Texts) -> None:
        self._kept[_key(person, command, fixed)] = written

    def forget(self, person: str, command: Command, fixed: Texts) -> None:
        self._kept.pop(_key(person, command, fixed), None)

    def written(self, person: str, command: Command, fixed: Texts) -> Texts:
        return self._kept.get(_key(person, command, fixed), {})


def _key(person: str, command: Command, fixed: Texts) -> object:
    return person, command.name, frozenset(fixed.items())

"""A command's options, and reading what people give for them."""

import math
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from council_core.commands.context import Context
from council_core.errors import CouncilError
from council_core.presentation.messages import translate
from council_core.reasons import Reason
from council_core.text import clip, one_line, well_formed

LONG = 5000
"""Characters. A text that may be longer than this can be sent as a file instead."""

OPTION = "option"
"""The context in which an option's help is translated."""

_INVISIBLE = " \t\r\n\u00a0\u200b\u200c\u200d\u2060\ufeff"
_DECIMAL_COMMA = re.compile(r"\A(-?\d*),(\d{1,2})\Z")


class Kind(Enum):
    LINE = auto()
    TEXT = auto()
    """It may hold line breaks."""
    INTEGER = auto()
    NUMBER = auto()
    FLAG = auto()
    FILE = auto()
    """An `Upload`."""


class BadOption(CouncilError):
    """Its code names the option, as MISSING_QUESTION does, and all options share its messages."""

    def __init__(self, code: str, reason: Reason) -> None:
        super().__init__(reason.key, **reason.params)
        self.code = code


class Suggestion(NamedTuple):
    label: str
    value: str


Suggest = Callable[[Context, str, Mapping[str, Any]], Awaitable[list[Suggestion]]]
"""Gives suggestions, from what has been typed so far and from the other options."""


@dataclass(frozen=True)
class Option:
    """One parameter of a command. Its name, and whether it is required, come from the handler."""

    help: str
    kind: Kind = Kind.LINE
    limit: int = 200
    """Characters."""
    least: float = 0
    most: float = math.inf
    choices: tuple[str, ...] = ()
    suggest: Suggest | None = None
    closed: bool = False
    """Only what `suggest` offers will do, so a form may show a menu."""
    resolve: Callable[[Context, Any], Awaitable[Any]] | None = None
    """Turns the value into the thing that it names, before the next option is read."""
    check: Callable[[Context, Any], Awaitable[object]] | None = None
    """Raises if the handler would refuse the value, so that a form can say so before it closes."""
    code: str = ""
    """Its name in error codes, where that is not its own."""
    hidden: bool = False
    """Buttons give it, and chat does not offer it to people."""
    bare: bool = False
    """Though optional, it is typed without its key on one line, after the required ones."""
    name: str = ""
    required: bool = False

    def translated_help(self) -> str:
        return translate(OPTION, self.help)

    def read(self, given: Any) -> Any:
        """Returns the value, or None if an optional one was left out or blank.

        Raises:
            BadOption: It is missing, too long, or not of its kind.
        """
        if isinstance(given, str):
            given = well_formed(given).strip()
            given = given if given.strip(_INVISIBLE) else None
        if self.required and self.kind in {Kind.LINE, Kind.TEXT} and not isinstance(given, str):
            given = None
        if given is None:
            if self.required:
                about = self.translated_help()
                if about == self.help:  # Only English is known to go on in lower case.
                    about = about[0].lower() + about[1:]
                reason = Reason.of("OPTION.missing", name=self.name, about=about)
                raise BadOption(f"MISSING_{self._in_codes}", reason)
            return None
        match self.kind:
            case Kind.FILE:
                return given
            case Kind.FLAG:
                return given is True or str(given).lower() in {"true", "yes", "1"}
            case Kind.INTEGER | Kind.NUMBER:
                return self._number(given)
        return self._choice(given) if self.choices else self._text(given)

    @property
    def _in_codes(self) -> str:
        return self.code or self.name.upper()

    def _text(self, given: Any) -> str:
        if not isinstance(given, str):
            raise self._invalid("OPTION.not_text", given)
        if len(given) > self.limit:
            key = "OPTION.too_long_send_a_file" if self.limit > LONG else "OPTION.too_long"
            reason = Reason.of(key, name=self.name, limit=self.limit, length=len(given))
            raise BadOption(f"{self._in_codes}_TOO_LONG", reason)
        return one_line(given) if self.kind is Kind.LINE and "\n" in given else given

    def _choice(self, given: Any) -> str:
        spelled = re.sub(r"[\s-]+", "_", str(given).lower())
        if spelled not in self.choices:
            raise self._invalid("OPTION.not_a_choice", given, choices=self.choices)
        return spelled

    def _number(self, given: Any) -> float:
        whole = self.kind is Kind.INTEGER
        try:
            number = float(_DECIMAL_COMMA.sub(r"\1.\2", str(given).removeprefix("$")))
        except ValueError:
            number = math.nan
        if math.isfinite(number) and self.least <= number <= self.most:
            if not whole:
                return number + 0.0
            if number.is_integer():
                return int(number)
        kind = "integer" if whole else "number"
        if math.isfinite(self.most):
            raise self._invalid(f"OPTION.{kind}_between", given, least=self.least, most=self.most)
        raise self._invalid(f"OPTION.{kind}_at_least", given, least=self.least)

    def _invalid(self, key: str, given: Any, **wanted: Any) -> BadOption:
        reason = Reason.of(key, name=self.name, given=clip(str(given), 40), **wanted)
        return BadOption(f"INVALID_{self._in_codes}", reason)

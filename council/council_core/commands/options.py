"""A command's options, and reading what people give for them."""

import math
import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

from council_core.commands.context import Context
from council_core.errors import CouncilError
from council_core.text import clip, listed, one_line, well_formed

AUTO = "auto"
"""In place of a council's name: convene one."""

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


class Suggestion(NamedTuple):
    label: str
    value: str


Suggest = Callable[[Context, str, Mapping[str, Any]], Awaitable[list[Suggestion]]]
"""From what has been typed so far, and the other options."""


@dataclass(frozen=True)
class Option:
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
    code: str = ""
    """Its name in error codes, where that is not its own."""
    hidden: bool = False
    """Buttons give it, and chat does not offer it to people."""
    bare: bool = False
    """Though optional, it is typed without its key on one line, after the required ones."""
    name: str = ""
    required: bool = False

    def read(self, given: Any) -> Any:
        """The value, or None if an optional one was left out or blank."""
        if isinstance(given, str):
            given = well_formed(given).strip()
            given = given if given.strip(_INVISIBLE) else None
        if self.required and self.kind in {Kind.LINE, Kind.TEXT} and not isinstance(given, str):
            given = None
        if given is None:
            if self.required:
                code = f"MISSING_{self.code or self.name.upper()}"
                raise CouncilError(code, f"`{self.name}` is missing: {_lower(self.help)}.")
            return None
        match self.kind:
            case Kind.FILE:
                return given
            case Kind.FLAG:
                return given is True or str(given).lower() in {"true", "yes", "1"}
            case Kind.INTEGER | Kind.NUMBER:
                return self._number(given)
        return self._choice(given) if self.choices else self._text(given)

    def _text(self, given: Any) -> str:
        if not isinstance(given, str):
            raise self._invalid(given, "text")
        if len(given) > self.limit:
            raise CouncilError(
                f"{self.code or self.name.upper()}_TOO_LONG",
                f"`{self.name}` can be at most {self.limit:,} characters, and this is "
                f"{len(given):,}. Shorten it{', or send a file' * (self.limit > 5000)}.",
            )
        return one_line(given) if self.kind is Kind.LINE and "\n" in given else given

    def _choice(self, given: Any) -> str:
        spelled = re.sub(r"[\s-]+", "_", str(given).lower())
        if spelled not in self.choices:
            raise self._invalid(given, listed(self.choices, "or"))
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
        span = f"from {self.least:g} to {self.most:,.0f}"
        span = span if math.isfinite(self.most) else f"of {self.least:g} or more"
        raise self._invalid(given, f"a {'whole ' * whole}number {span}")

    def _invalid(self, given: Any, wanted: str) -> CouncilError:
        return CouncilError(
            f"INVALID_{self.code or self.name.upper()}",
            f'`{self.name}` must be {wanted}, not "{clip(str(given), 40)}".',
        )


def _lower(text: str) -> str:
    return text[0].lower() + text[1:]

"""Puts reasons and errors into words. The sentences are in the TOML files beside this one.

A message's key is its code, or `CODE.variant`. It is plain text, and names its parameters as
`str.format` does, with these formats added: `{names:and}` and `{names:or}` list items,
`{amount:dollars}` is money, `{day:date}` writes out an ISO date, and `{number:counted page}` gives
"1 page" or "2 pages". A parameter that is itself a reason is put into words too, and several
stand one after another.
"""

import tomllib
from datetime import date
from functools import cache
from importlib.resources import files
from string import Formatter
from typing import Any

from council_core.domain.usage import dollars
from council_core.errors import CouncilError
from council_core.reasons import Reason
from council_core.text import counted, listed


def explain(why: Reason | CouncilError | None) -> str:
    """Returns the plain text that tells a person what happened, and what to do."""
    if why is None:
        return ""
    reason = why.reason if isinstance(why, CouncilError) else why
    return _Formatter().vformat(catalogue()[reason.key], (), reason.params).strip()


def message(key: str, /, **params: Any) -> str:
    """Returns the message with this key, filled in."""
    return explain(Reason.of(key, **params))


@cache
def catalogue() -> dict[str, str]:
    """Returns every message, by its key."""
    sources = (each for each in files(__name__).iterdir() if each.name.endswith(".toml"))
    tables = (tomllib.loads(each.read_text("utf-8")) for each in sources)
    return {key: text for table in tables for key, text in table.items()}


class _Formatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, Reason):
            return explain(value)
        if isinstance(value, tuple):
            items = [self.format_field(each, "") for each in value]
            return listed(items, format_spec) if format_spec else " ".join(items)
        if format_spec == "date":
            day = date.fromisoformat(value)
            return f"{day:%A} {day.day} {day:%B %Y}"
        if format_spec == "dollars":
            return dollars(value)
        if format_spec.startswith("counted "):
            return counted(value, format_spec.removeprefix("counted "))
        return "" if value is None else format(value, format_spec)

"""Reads the English messages, from which every translation is made."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files


@dataclass(frozen=True)
class Plural:
    """A message whose wording follows a number."""

    by: str
    """The parameter that holds the number."""
    one: str
    other: str


@cache
def catalogue() -> dict[str, str | Plural]:
    """Returns every message, by its key."""
    folder = files("council_core.presentation.messages")
    sources = sorted((each for each in folder.iterdir() if each.name.endswith(".toml")), key=str)
    tables = (tomllib.loads(each.read_text("utf-8")) for each in sources)
    return {
        key: text if isinstance(text, str) else Plural(**text)
        for table in tables
        for key, text in table.items()
    }

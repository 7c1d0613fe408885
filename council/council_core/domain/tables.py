"""What is known of a table without reading its rows, and which tables some code uses."""

import re
from collections.abc import Collection

from council_core.record import Record

LARGE_ROWS = 2000

_USE = re.compile(r"""\btables\b(?:\s*(?:\[|\.get\()\s*(["'])((?:(?!\1)[^\\\n])*)\1\s*[\]),])?""")


class Column(Record):
    name: str
    numbers: int
    """How many of its cells hold a number."""
    texts: int
    values: tuple[str, ...] = ()
    """Every text that it holds, if they are few and short, as in a column of categories."""


class Outline(Record):
    name: str
    """Within its file: a sheet's name, say. Empty if the file is the table."""
    columns: tuple[Column, ...]
    rows: int
    sample: tuple[str, ...]
    """A few rows, from the first to the last, each as a JSON list."""


def is_spreadsheet(rows: int, passages: int) -> bool:
    """Whether a document with so many rows in its tables is mostly those, and not prose."""
    return rows >= passages


def is_large(rows: int, passages: int) -> bool:
    """Whether a document is a spreadsheet that is too long to read, and is there to compute on."""
    return rows > LARGE_ROWS and is_spreadsheet(rows, passages)


def tables_used(code: str, names: Collection[str]) -> list[str]:
    """Returns the tables that the code names, or all of them if it reaches them in another way."""
    named = names_in(code)
    return [name for name in names if name in named or None in named]


def names_in(code: str) -> set[str | None]:
    """Returns the name in each `tables["NAME"]`, and None for any other use of `tables`."""
    return {found[2] for found in _USE.finditer(code)}

"""Turns a column's texts into numbers and dates, where the column leaves no doubt about them."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from enum import Enum, auto
from time import strptime
from typing import NamedTuple

from council_adapters.documents.tables.grid import Formatted
from council_core.ports.documents import Cell

_MISSING = {
    *("", "-", "–", "—", "--", "?", "n/a", "n.a.", "na", "nan", "null", "none", "tbd", "unknown"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"),
}
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|PLN|kr\.?|zł|Kč)"
_NUMBER = re.compile(
    rf"(?P<before>[-+−–(]? ?(?P<prefix>{_CURRENCY})? ?[-+−–(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]*\d)?)(?P<exponent>[eE][-+]?\d\d?)?"
    rf"(?P<after>\)? ?(?:(?P<suffix>{_CURRENCY})|%)?[-)]?)"
)
_BY_DECIMAL_MARK = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}([,'’ ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.'’ ]\d{3})+)(,\d+)?"),
}
_IDENTIFIER = re.compile(r"0\d[\d ]*|\d{16,}|\+\d[\d ]{8,}")
_ISO_DATE = re.compile(r"\d{4}-\d\d(-\d\d([ T]\d\d:.*)?)?|\d\d?:\d\d(:\d\d)?")
_LOCAL_DATE = re.compile(
    r"\d\d?([./-])\d\d?\1\d{4}|\d{4}/\d\d?/\d\d?|\d\d?[ -][A-Z][a-z]{2}[ -]\d{4}"
    r"|[A-Z][a-z]{2} \d\d?, \d{4}"
)
# Dots always put the day first.
_DATE_FORMATS = "%d/%m/%Y|%m/%d/%Y|%d-%m-%Y|%m-%d-%Y|%d.%m.%Y|%Y/%m/%d|%d %b %Y|%d-%b-%Y|%b %d, %Y"
_FROM_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


class Kind(Enum):
    MISSING = auto()
    NUMBER = auto()
    DATE = auto()
    TEXT = auto()


class Column(NamedTuple):
    values: Sequence[Cell]
    doubtful: str | None = None
    """A text that can be read in two ways, because of which the column's texts stay as they are."""


def kind_of(cell: str) -> Kind:
    if cell.lower() in _MISSING:
        return Kind.MISSING
    if _ISO_DATE.fullmatch(cell) or _LOCAL_DATE.fullmatch(cell):
        return Kind.DATE
    return Kind.NUMBER if isinstance(cell, Formatted) or _as_number(cell) else Kind.TEXT


def typed(cells: Sequence[str]) -> Column:
    """Returns a column's values. What a spreadsheet stored as a number always stays one."""
    texts = dict.fromkeys(cell for cell in cells if not isinstance(cell, Formatted))
    present = [text for text in texts if text.lower() not in _MISSING]
    stores_numbers = any(isinstance(cell, Formatted) for cell in cells)
    numbers = {text: match for text in present if (match := _as_number(text))}
    readings: list[dict[str, Cell]] = []
    if present and all(map(_LOCAL_DATE.fullmatch, present)):
        readings, example = _dates(present), present[0]
    elif (stores_numbers or 2 * len(numbers) >= len(present)) and numbers:
        example = next((text for text in numbers if not text.isdecimal()), present[0])
        readings = [{}] if any(map(_IDENTIFIER.fullmatch, present)) else _numbers(numbers)
    else:
        readings, example = [{}], ""

    certain = bool(readings) and readings[0] == readings[-1]
    values: dict[str, Cell] = {**(readings[0] if certain else {}), "": None}
    if stores_numbers or len(values) > 1:
        values |= dict.fromkeys(texts.keys() - present)
    return Column(
        [cell.value if isinstance(cell, Formatted) else values.get(cell, cell) for cell in cells],
        None if certain else example,
    )


def _as_number(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch(text if text.isascii() else text.translate(_FROM_FULL_WIDTH))


def _numbers(matches: dict[str, re.Match[str]]) -> list[dict[str, Cell]]:
    """Returns the values under each decimal mark that fits them all."""
    numbers = matches.values()
    currencies = {number["prefix"] or number["suffix"] for number in numbers} - {None}
    if len(currencies) > 1:
        return []
    marks = [
        mark
        for mark, form in _BY_DECIMAL_MARK.items()
        if all(form.fullmatch(number["digits"]) for number in numbers)
    ]
    # Nobody writes $1,200 for a dollar and twenty cents, and whole numbers read alike either way.
    written = "".join(number["digits"] for number in numbers)
    if "." not in written and ("," not in written or currencies & {"$", "£", "¥", "₹"}):
        marks = marks[:1]
    return [{text: _number(number, mark) for text, number in matches.items()} for mark in marks]


def _number(number: re.Match[str], decimal_mark: str) -> Cell:
    signs = number["before"] + number["after"]
    if signs.count("(") != signs.count(")"):
        return number[0]  # such as the "1)" of a list
    digits = re.sub(rf"[^\d{decimal_mark}]", "", number["digits"]).replace(",", ".")
    value = Decimal(digits + (number["exponent"] or ""))
    if not set(signs).isdisjoint("-−–("):
        value = -value
    if "%" in signs:
        return float(value / 100)
    return int(value) if digits.isdecimal() and not number["exponent"] else float(value)


def _dates(texts: Collection[str]) -> list[dict[str, Cell]]:
    """Returns the ISO dates under each format that fits them all."""
    readings: list[dict[str, Cell]] = []
    for form in _DATE_FORMATS.split("|"):
        with suppress(ValueError):
            readings.append({text: date(*strptime(text, form)[:3]).isoformat() for text in texts})
    return readings

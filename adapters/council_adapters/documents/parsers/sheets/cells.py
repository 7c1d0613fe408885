"""A spreadsheet's values as a person sees them: 0.125 as 12.5%, 46082 as 2026-03-01."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, cached_property

from openpyxl.styles.numbers import is_date_format, is_timedelta_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from council_adapters.documents.parsers.notation import STRUCK
from council_adapters.documents.tables.grid import Formatted

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|[#0?][#0?,]*(?:\.[#0?]*,*)?|\.[#0?]+|.')
_PLACEHOLDER = re.compile(r"\.?[#0?]")
_EXCEL_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


@dataclass(frozen=True)
class CellStyle:
    number_format: str = "General"
    bold: bool = False
    struck: bool = False
    dates_from_1904: bool = False

    def show(self, value: str | float | bool) -> str:
        """Returns a cell's text. A struck-out number has no value, so that no sum counts it."""
        if isinstance(value, str):
            text = value
        elif self._is_date and (moment := self._moment(value)) is not None:
            text = as_shown(moment)
        else:
            text = with_value(as_shown(value, self.number_format), value)
        return STRUCK.around(text) if self.struck and text else text

    @cached_property
    def _is_date(self) -> bool:
        return bool(is_date_format(self.number_format))

    def _moment(self, days: float) -> object:
        epoch = MAC_EPOCH if self.dates_from_1904 else WINDOWS_EPOCH
        with suppress(OverflowError, ValueError):
            return from_excel(days, epoch, is_timedelta_format(self.number_format))
        return None


def with_value(shown: str, value: float) -> str:
    """Returns a number's text with its value. An id such as 00501 stays text."""
    if (shown[:1] == "0" and shown[1:2].isdigit()) or not math.isfinite(value):
        return shown
    return Formatted(shown, int(value) if type(value) is float and value.is_integer() else value)


def as_shown(value: object, number_format: str = "General") -> str:
    """Returns a cell's text. Dates are always ISO, since 01/02/2026 means two different days."""
    match value:
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format)
        case datetime() if value.time() == time():
            return value.date().isoformat()
        case datetime():
            return value.isoformat(" ", "seconds" if value.second else "minutes")
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case timedelta():
            minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
            return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(value)


def _number(value: float, number_format: str) -> str:
    general = str(value) if isinstance(value, int) else f"{value:.15g}"
    if not (form := _form(number_format, negative=value < 0)):
        return general
    before, pattern, after, scale = form
    shown = f"{before}{_digits(abs(Decimal(general)) * scale, pattern)}{after}".strip()
    return f"-{shown}" if value < 0 and not {"-", "("} & set(shown) else shown


@cache
def _form(number_format: str, *, negative: bool) -> tuple[str, str, str, int] | None:
    """Returns a format's text before the digits, their pattern, the text after, and their scale."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    # A format's second section is for negatives, which it may mark by colour alone.
    tokens = sections[1] if negative and len(sections) > 1 else sections[0]
    places = [at for at, token in enumerate(tokens) if _PLACEHOLDER.match(token)]
    if len(places) != 1 or re.search(r"\[[<>=]", number_format):
        return None  # General, fractions, exponents, telephone numbers and conditions
    [at], literals = places, list(map(_literal, tokens))
    return "".join(literals[:at]), tokens[at], "".join(literals[at + 1 :]), 100 ** tokens.count("%")


def _digits(number: Decimal, pattern: str) -> str:
    unscaled = pattern.rstrip(",")  # Each trailing comma shows the number in thousands.
    number /= 1000 ** (len(pattern) - len(unscaled))
    whole, _, fraction = unscaled.partition(".")
    rounded = number.quantize(Decimal(10) ** -len(fraction), context=_EXCEL_ROUNDING)
    units, _, decimals = format(rounded, ",f" if "," in whole else "f").partition(".")
    decimals = decimals.rstrip("0").ljust(fraction.count("0"), "0")
    return units.zfill(whole.count("0")) + (f".{decimals}" if decimals else "")


def _literal(token: str) -> str:
    if token.startswith("[$"):  # a currency and its locale: [$€-407]
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":  # colour, padding, fill
        return ""
    return token.strip('"').removeprefix("\\")

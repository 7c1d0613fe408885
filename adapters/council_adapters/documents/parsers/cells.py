"""A spreadsheet's values as a person sees them: 0.125 as 12.5%, 46082 as 2026-03-01."""

import re
from datetime import datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from council_adapters.documents.tables.grid import Formatted

_TOKEN = re.compile(r'"[^"]*"|\\.|[_*].|\[[^\]]*\]|[#0?][#0?,]*(?:\.[#0?]*,*)?|\.[#0?]+|.')
_PLACEHOLDER = re.compile(r"\.?[#0?]")
_EXCEL_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)


def as_cell(value: object, number_format: str | None = None) -> str:
    """Returns a cell's text, with its value if that is a number. An id such as 00501 is text."""
    shown = as_shown(value, number_format)
    if isinstance(value, int | float) and not (shown[:1] == "0" and shown[1:2].isdigit()):
        return Formatted(shown, value)
    return shown


def as_shown(value: object, number_format: str | None = None) -> str:
    """Returns a cell's text. Dates are always ISO, since 01/02/2026 means two different days."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return _number(value, number_format or "General")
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
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(number_format):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    # A format's second section is for negatives, which it may mark by colour alone.
    tokens = sections[1] if value < 0 and len(sections) > 1 else sections[0]
    patterns = [token for token in tokens if _PLACEHOLDER.match(token)]
    if len(patterns) != 1 or re.search(r"\[[<>=]", number_format):
        return general  # also fractions, exponents, telephone numbers and conditions

    digits = _digits(abs(Decimal(general)) * 100 ** tokens.count("%"), patterns[0])
    shown = "".join(digits if token == patterns[0] else _literal(token) for token in tokens).strip()
    return f"-{shown}" if value < 0 and not {"-", "("} & set(shown) else shown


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

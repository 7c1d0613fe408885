"""The language that is being written, and how it writes numbers, money, lists and dates.

Whatever draws text for people first says whose language it is in, with `speaking`.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import cache
from importlib.resources import files
from typing import Literal

from babel import Locale, dates, lists, numbers

ENGLISH = "en"
PSEUDO = "en-XA"
"""English with an accent on every letter, in which a word that missed the catalogues stands out."""
CHINESE = "zh"
TRADITIONAL_CHINESE = "zh-Hant"
"""It has no file of its own: its texts are converted from those of `CHINESE`."""
CATALOGUES = files("council_core") / "locales"

# Our English puts the day before the month, and no comma before "and". The pseudo-locale borrows
# Greek's conventions, so that they too look unlike English.
_CONVENTIONS = {ENGLISH: "en_GB", PSEUDO: "el"}
_TRADITIONAL_TAGS = {"hant", "tw", "hk", "mo"}
_current: ContextVar[str] = ContextVar("language", default=ENGLISH)


@cache
def available() -> tuple[str, ...]:
    """Returns the codes of the languages that have a catalogue, with English first."""
    names = (each.name for each in CATALOGUES.iterdir() if each.name.endswith(".po"))
    codes = {name.removesuffix(".po") for name in names}
    if CHINESE in codes:
        codes.add(TRADITIONAL_CHINESE)
    return (ENGLISH, *sorted(codes))


def supported(code: str) -> str | None:
    """Returns the available language that a code such as `pt-BR` or `zh_CN` asks for, if any."""
    asked = code.strip().replace("_", "-").casefold()
    known = {each.casefold(): each for each in (*available(), PSEUDO)}
    base, *tags = asked.split("-")
    # A script comes before a region, and outranks it: zh-Hans-HK is simplified.
    if base == CHINESE and _TRADITIONAL_TAGS.intersection(tags[:1]):
        asked = TRADITIONAL_CHINESE.casefold()
    return known.get(asked) or known.get(base)


def own_name(code: str) -> str:
    """Returns what a language calls itself: "español"."""
    if code == TRADITIONAL_CHINESE:  # Babel calls both scripts 中文.
        return "繁體中文"
    return _locale(code).get_language_name() or code


def current() -> str:
    """Returns the code of the language that is being written."""
    return _current.get()


@contextmanager
def speaking(*codes: str | None) -> Iterator[None]:
    """Writes in the first of these languages that is given, or in English if it has no catalogue.

    With none given, the language stays as it is. Tasks that are started inside keep the language.
    """
    asked = next(filter(None, codes), current())
    token = _current.set(supported(asked) or ENGLISH)
    try:
        yield
    finally:
        _current.reset(token)


def number(value: float, places: int | None = None) -> str:
    """Returns a number with grouped digits, and with exactly so many decimal places if given."""
    pattern = "#,##0.######" if places is None else f"#,##0.{'0' * places}".rstrip(".")
    return numbers.format_decimal(value, pattern, locale=conventions())


def percent(share: float) -> str:
    """Returns a share from 0 to 1 as a whole percentage."""
    return numbers.format_percent(share, locale=conventions())


def money(dollars: float) -> str:
    """Returns an amount of US dollars, to the cent."""
    locale = _locale(ENGLISH) if current() == ENGLISH else conventions()  # $, and not US$
    return numbers.format_currency(dollars, "USD", locale=locale)


def listed(items: Iterable[str], last: Literal["and", "or"] = "and") -> str:
    """Returns items as a list in a sentence: "a, b and c"."""
    return lists.format_list(list(items), "or" if last == "or" else "standard", conventions())


def day(when: date, length: Literal["full", "long", "medium"] = "full") -> str:
    """Returns a date in words. Its full form names the weekday."""
    return dates.format_date(when, length, conventions())


def direction() -> str:
    """Returns which way the language that is being written runs: "ltr" or "rtl"."""
    return conventions().text_direction


def conventions() -> Locale:
    """Returns the locale whose numbers, lists, dates and plurals are being used."""
    return _locale(_CONVENTIONS.get(current(), current()))


@cache
def _locale(code: str) -> Locale:
    return Locale.parse(code.replace("-", "_"))

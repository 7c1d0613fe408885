"""Puts reasons, errors and labels into words, in the language that is being written.

The English is in the TOML files beside this one, and its translations are in `locales`. A message's
key is its code, or `CODE.variant`. It names parameters as `str.format` does, with these formats:

    {names:and}  {names:or}     a list
    {tokens:,}  {size:,.1f}     a number, with grouped digits, and so many decimal places
    {share:.0%}                 a percentage
    {amount:dollars}            money
    {day:date}  {day:short}     an ISO date, written out in full or in short

A parameter that is itself a reason is put into words too, and several stand one after another.
A comment directly above a key is for translators. One that starts "Each of these" holds until the
next blank line.
A message that counts something is a table: `{ by = "pages", one = "…", other = "…" }`.
One that names a command needs a variant in `room.toml`, if the web room can show it.
"""

import re
from datetime import date
from string import Formatter
from typing import Any, Literal

from council_core import language
from council_core.errors import CouncilError
from council_core.presentation.messages.english import Plural, catalogue
from council_core.presentation.messages.room import variant_of
from council_core.presentation.messages.translations import translate, translate_plural
from council_core.reasons import Reason

__all__ = ["catalogue", "dollars", "explain", "message", "translate"]


def explain(why: Reason | CouncilError | None) -> str:
    """Returns the plain text that tells a person what happened, and what to do."""
    if why is None:
        return ""
    reason = why.reason if isinstance(why, CouncilError) else why
    return message(reason.key, **reason.params)


def message(key: str, /, **params: Any) -> str:
    """Returns the message with this key, filled in."""
    key = variant_of(key)
    english = catalogue()[key]
    if isinstance(english, Plural):
        template = translate_plural(key, english, params[english.by])
    else:
        template = translate(key, english)
    return _Formatter().vformat(template, (), params).strip()


def dollars(amount: float) -> str:
    """Returns an amount of money, which is never rounded down to nothing."""
    if 0 < amount < 0.005:
        return message("MONEY.under", cent=language.money(0.01))
    return language.money(amount)


class _Formatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None or isinstance(value, Reason):
            return explain(value)
        if isinstance(value, tuple | list):
            items = [self.format_field(each, "") for each in value]
            last: Literal["and", "or"] = "or" if format_spec == "or" else "and"
            return language.listed(items, last) if format_spec else " ".join(items)
        if format_spec in {"date", "short"}:
            when = date.fromisoformat(value)
            return language.day(when, "full" if format_spec == "date" else "medium")
        if format_spec == "dollars":
            return dollars(value)
        if format_spec == ".0%":
            return language.percent(value)
        if numeric := re.fullmatch(r"[,g]|,?\.(\d)f", format_spec):
            return language.number(value, int(numeric[1]) if numeric[1] else None)
        return format(value, format_spec)

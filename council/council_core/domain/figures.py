"""The figures in a text, and whether a source bears one out."""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from enum import StrEnum

from council_core.record import Record

_CURRENCY = r"[$€£¥₹]|\b(?:USD|EUR|GBP|CHF|JPY)\b"
_SCALES = {"k": 3, "K": 3, "thousand": 3, "m": 6, "M": 6, "million": 6, "bn": 9, "billion": 9}
_FIGURE = re.compile(
    rf"(?P<before>(?:{_CURRENCY}) ?)?(?<![^\W_])(?P<digits>\d+(?:[.,_\u00a0\u202f]\d+)*)"
    r"(?:(?P<scale>[kKmM]|bn| (?:thousand|million|billion))\b)?"
    rf"(?P<after> ?%| ?(?:{_CURRENCY}|dollars|euros)(?! ?\d))?"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


class Origin(StrEnum):
    COMPUTED = "computed"
    QUOTED = "quoted"
    ASSUMED = "assumed"
    """No check or source has it: it is a guess, a memory, a proposal or a model's own sum."""


class TracedFigure(Record):
    text: str
    origin: Origin
    source: str = ""
    """The label of the check or the evidence, or the document's title."""


@dataclass(frozen=True)
class Figure:
    """A number as it is written, with its currency or percent sign."""

    text: str
    values: frozenset[Decimal]
    """What it may mean, with a decimal point or a decimal comma. Each keeps its precision."""
    is_money: bool
    is_percentage: bool

    @property
    def is_year(self) -> bool:
        return _YEAR.fullmatch(self.text) is not None

    @property
    def is_telling(self) -> bool:
        """Whether it is more than a small count, such as "3 steps"."""
        return not (self.text.isdecimal() and len(self.text) < 3)

    def equals(self, other: "Figure") -> bool:
        return not self.values.isdisjoint(other.values)

    def rounds(self, exact: "Figure") -> bool:
        """Whether it is that figure to its own precision, as 60.9k and 61,000 are 60,853."""
        scales = (1, 100) if self.is_percentage else (1,)
        return any(
            2 * abs(value - each * scale) <= _last_place(value)
            for value in self.values
            for each in exact.values
            for scale in scales
        )


def figures_in(text: str) -> list[Figure]:
    return [_figure(found) for found in _FIGURE.finditer(text)]


def _figure(found: re.Match[str]) -> Figure:
    digits, values = re.sub(r"[_\s]", "", found["digits"]), set()
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{point}\d+)?", digits):
            with suppress(InvalidOperation):
                value = Decimal(digits.replace(group, "").replace(point, "."))
                values.add(value.scaleb(_SCALES.get((found["scale"] or "").strip(), 0)))
    is_percentage = "%" in found[0]
    is_money = bool(found["before"] or found["after"]) and not is_percentage
    return Figure(found[0], frozenset(values), is_money, is_percentage)


def _last_place(value: Decimal) -> Decimal:
    """Returns the place of the last digit that counts. Zeros after the second may be rounding."""
    written = int(value.as_tuple().exponent)
    rounded = min(int(value.normalize().as_tuple().exponent), value.adjusted() - 1)
    return Decimal(1).scaleb(written if written < 0 else max(written, rounded))

"""The figures in a text, and whether a source bears one out."""

import re
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from enum import StrEnum

from council_core.record import Record
from council_core.text import CJK, WORD_END, WORD_START, half_width

_CURRENCY = rf"[$€£¥₹₩]|{WORD_START}(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|KRW){WORD_END}"
_CURRENCY_NAME = "dollars|euros|dólares|[美欧歐日港]?元|円|ドル|ユーロ|원|달러|유로"
_SCALE_WORDS = {
    3: "k|K| thousand| mil",
    6: "m|M| millions?| millón| millones| milhão| milhões| Million(?:en)?| Mio",
    9: "bn| billion| mil millones| milliards?| bilhão| bilhões| Milliarden?| Mrd",
}
_POWERS = {"百": 2, "백": 2, "千": 3, "천": 3, "万": 4, "萬": 4, "만": 4, "亿": 8, "億": 8, "억": 8}
_MYRIAD = 4
# Not where they start another word, such as 千克 (kilograms) or 만큼 (as much as).
_UNITS = f"[{''.join(_POWERS)}]{{1,2}}(?![克米瓦分큼약들드료])"
_PART = re.compile(rf"([\d.,]+)({_UNITS})?")
_FIGURE = re.compile(
    rf"(?P<before>(?:{_CURRENCY}) ?)?(?<![^\W_{CJK}])(?P<digits>\d+(?:[.,_\u00a0\u202f]\d+)*)"
    rf"(?:(?P<scale>{'|'.join(reversed(_SCALE_WORDS.values()))}){WORD_END}"
    rf"|(?P<units> ?{_UNITS}(?: ?\d[\d,]{{0,4}}{_UNITS}){{0,3}}(?:\d,?\d{{3}}(?!\d))?))?"
    rf"(?P<after> ?%| ?(?:{_CURRENCY}|{_CURRENCY_NAME})(?! ?\d))?"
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

    @property
    def is_short(self) -> bool:
        """Whether any text with many numbers may hold it by chance, as it may 8, 40 or 100."""
        digits = re.sub(r"\D", "", self.text)
        return len(digits) < 3 or len(digits.strip("0")) < 2

    @property
    def is_amount(self) -> bool:
        """Whether it is a price, a rate or a large number, and so no clause, version or date."""
        if self.is_year or not self.is_telling or not any(self.values):
            return False
        return self.is_money or self.is_percentage or not 1 < min(self.values) < 1000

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
    return [_figure(found) for found in _FIGURE.finditer(half_width(text))]


def _figure(found: re.Match[str]) -> Figure:
    digits, values = re.sub(r"[_\s]", "", found["digits"]), set()
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"(\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)(\{point}\d+)?", digits):
            with suppress(InvalidOperation):
                value = Decimal(digits.replace(group, "").replace(point, "."))
                values.add(_scaled(value, found["scale"] or "", (found["units"] or "").strip()))
    is_percentage = "%" in found[0]
    is_money = bool(found["before"] or found["after"]) and not is_percentage
    return Figure(found[0], frozenset(values), is_money, is_percentage)


def _scaled(value: Decimal, scale: str, units: str) -> Decimal:
    """Returns the value of "1.2 million", or of a sum of parts such as "1億2000万" or "3만 5천"."""
    if not units:
        powers = (power for power, words in _SCALE_WORDS.items() if re.fullmatch(words, scale))
        return value.scaleb(next(powers, 0))
    closed: list[Decimal] = []
    group: list[Decimal] = []
    for digits, named in _PART.findall(f"{value:f}{units}"):
        group.append(Decimal(digits.replace(",", "")))
        for power in map(_POWERS.__getitem__, named):
            if power < _MYRIAD:
                group[-1:] = [each.scaleb(power) for each in group[-1:]]
            elif group:  # It multiplies all since the last of its kind, as in "3천5백만".
                closed, group = [*closed, *(each.scaleb(power) for each in group)], []
            else:
                closed[-1] = closed[-1].scaleb(power)
    first, *rest = *closed, *group
    return sum(rest, first)


def _last_place(value: Decimal) -> Decimal:
    """Returns the place of the last digit that counts. Zeros after the second may be rounding."""
    written = int(value.as_tuple().exponent)
    rounded = min(int(value.normalize().as_tuple().exponent), value.adjusted() - 1)
    return Decimal(1).scaleb(written if written < 0 else max(written, rounded))


def labels_in(text: str) -> set[str]:
    """Returns the labels of the checks and the evidence that a text cites, such as C1 and E2."""
    return set(re.findall(rf"{WORD_START}[CE]\d+{WORD_END}", half_width(text)))

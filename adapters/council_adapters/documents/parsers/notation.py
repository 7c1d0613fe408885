"""How formatting that changes meaning is written in plain text, the same for every format."""

import re
from typing import NamedTuple

from council_adapters.documents.tables.grid import column_letter


class Mark(NamedTuple):
    """Private-use characters that stand around formatted text until `spelled` writes it out.

    They pass unharmed through libraries that would drop the formatting, and let a word that a file
    splits into several runs be marked once.
    """

    start: str
    end: str

    def around(self, text: str) -> str:
        return f"{self.start}{text}{self.end}"

    @property
    def pattern(self) -> str:
        return f"{self.start}([^{self.end}]*){self.end}"


STRUCK = Mark("\uf8d0", "\uf8d1")
RAISED = Mark("\uf8d2", "\uf8d3")
LOWERED = Mark("\uf8d4", "\uf8d5")
HIDDEN = Mark("\uf8d6", "\uf8d7")
NUMERATOR = Mark("\uf8d8", "\uf8d9")
DENOMINATOR = Mark("\uf8da", "\uf8db")

_ANY_MARK = re.compile("[\uf8d0-\uf8db]")
_READS_THE_SAME = re.compile(r"st|nd|rd|th|[\W_ºª]*")
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SIMPLE_FRACTION = re.compile(r"\\frac\{([\w.]+)\}\{([\w.]+)\}")
_ROMAN = dict(
    zip(
        ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"],
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        strict=True,
    )
)


def spelled(text: str) -> str:
    """Returns marked text as 10^6, CO₂ and ~~the old fee~~."""
    if not _ANY_MARK.search(text):
        return text
    for mark in (NUMERATOR, DENOMINATOR):
        text = re.sub(f"{mark.end}( *){mark.start}", r"\1", text)
    text = re.sub(rf" ?{NUMERATOR.pattern}\s*{DENOMINATOR.pattern}", _fraction, text)
    text = text.replace(NUMERATOR.start, RAISED.start).replace(NUMERATOR.end, RAISED.end)
    for mark, spell in (
        (RAISED, _raised),
        (LOWERED, _lowered),
        (STRUCK, _struck),
        (HIDDEN, _hidden),
    ):
        text = re.sub(mark.pattern, spell, text.replace(mark.end + mark.start, ""))
    return _ANY_MARK.sub("", text)


def equation(latex: str) -> str:
    """Returns an equation as LaTeX, or as 1/4 if it is no more than a fraction."""
    fraction = _SIMPLE_FRACTION.fullmatch(latex.strip())
    return f"{fraction[1]}/{fraction[2]}" if fraction else f"${latex}$"


def link(text: str, address: str) -> str:
    shown = address.removeprefix("mailto:")
    return text if shown.rstrip("/") in text else f"{text} ({shown})"


def comment(text: str, author: str | None = None) -> str:
    words = " ".join(text.split())
    return f"[Comment by {author}: {words}]" if author else f"[Comment: {words}]"


def picture(description: str | None = None) -> str:
    return f"[Picture, not read: {description}]" if description else "[Picture, not read]"


def checkbox(checked: bool) -> str:
    return "[x]" if checked else "[ ]"


def list_label(marker: str, number: int) -> str:
    """Returns an item's label in a style such as "bullet", "decimal" or "lower_roman"."""
    if marker == "bullet":
        return "-"
    label = str(number)
    if marker.endswith("alpha") and number:
        label = column_letter(number - 1)
    elif marker.endswith("roman") and 0 < number < 4000:
        label = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            label += letters * times
    return f"{label.lower() if marker.startswith('lower') else label}."


def _raised(match: re.Match[str]) -> str:
    if _READS_THE_SAME.fullmatch(text := match[1].strip()):
        return match[1]
    runs_on = match.string[match.end() : match.end() + 1].isalnum() and match[1].endswith(text)
    return match[1].replace(text, f"^{text}" if text.isalnum() and not runs_on else f"^({text})")


def _lowered(match: re.Match[str]) -> str:
    text = match[1].strip()
    spelling = text.translate(_SUBSCRIPT_DIGITS) if text.isdecimal() else f"_({text})"
    return match[1].replace(text, spelling) if text else match[1]


def _fraction(match: re.Match[str]) -> str:
    over, under = (part if part.isalnum() else f"({part})" for part in match.groups())
    runs_on = match.string[match.end() : match.end() + 1].isalnum()
    return f" {over}/{under}{' ' * runs_on}"


def _hidden(match: re.Match[str]) -> str:
    return re.sub(r"\S(.*\S)?", r"[Hidden: \g<0>]", match[1])


def _struck(match: re.Match[str]) -> str:
    # Line by line, since a passage may start at any of them.
    return re.sub(r"\S(.*\S)?", r"~~\g<0>~~", match[1].replace(STRUCK.start, ""))

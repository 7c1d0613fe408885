"""A page's lines, with their wide gaps, raised characters and struck-out words."""

import math
import re
from collections.abc import Iterator, Sequence
from ctypes import c_double, c_float
from functools import reduce
from itertools import pairwise

import pypdfium2 as pdfium
from pypdfium2 import raw

from council_adapters.documents.parsers.layout import Box, Line, Phrase
from council_adapters.documents.parsers.notation import DENOMINATOR, NUMERATOR, RAISED, STRUCK, Mark

BREAK = "\ufffe"
"""PDFium's mark for a hyphen that ends a line."""

_LINE = re.compile(rf"[^\s{BREAK}][^\r\n{BREAK}]*{BREAK}?")
_SURROGATE_PAIR = re.compile("[\ud800-\udbff][\udc00-\udfff]")
# These are in heights of the text.
_WIDE_GAP = 0.8
_WIDE_CHARACTER = 0.62
_RAISED_BY = 0.3


class PageText:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.characters = page.get_textpage()
        self._handle = self.characters.raw
        self._sides = [c_double() for _ in range(4)]
        text, count = self.characters.get_text_range(), self.characters.count_chars()
        if len(text) != count:  # Places in the text must be places on the page.
            text = "".join(chr(raw.FPDFText_GetUnicode(self._handle, at)) for at in range(count))
            text = _SURROGATE_PAIR.sub(_as_one_letter, text)
        self.text: str = text.replace("\x02", BREAK)
        runs = raw.FPDFText_CountRects(self._handle, 0, -1)
        only_text = runs == raw.FPDFPage_CountObjects(page)
        self._rules, self.pictures = ([], []) if only_text else _rules_and_pictures(page)
        self.has_rules = bool(self._rules)
        self._fraction_bars: list[Box] = []
        self.is_prose = not self._rules and self._is_one_run_a_line(runs)
        """If so, `lines` would find nothing that `text` lacks."""

    def lines(self, strikes: Sequence[Box]) -> list[Line]:
        """Returns the lines. Only one that may need it is gone through letter by letter."""
        rules = [*strikes, *self._rules]
        lines = []
        for start, end, boxes in self._spans():
            box = reduce(Box.joined, boxes)
            crossing = [rule for rule in rules if _strikes(rule, box)]
            crossing += self._fraction_bars
            self._fraction_bars = []
            plain = not crossing and _is_even(boxes, box, end - start)
            if plain or raw.FPDFText_GetCharAngle(self._handle, start) % 6.28 > 0.1:
                lines.append([Phrase(self.text[start:end].replace("\r\n", "").rstrip(), box)])
            else:
                lines.append(self._phrases(start, end, crossing))
        return [line for line in lines if line]

    def _is_one_run_a_line(self, runs: int) -> bool:
        """Whether each line is one closely set run, which starts before the last one ends."""
        lines, (left, top, right, bottom), end = _LINE.findall(self.text), self._sides, math.inf
        if len(lines) != runs:
            return False
        for at, line in enumerate(lines):
            raw.FPDFText_GetRect(self._handle, at, left, top, right, bottom)
            widest = _WIDE_CHARACTER * (top.value - bottom.value) * len(line)
            if left.value > end - 1 or (end := right.value) - left.value > widest:
                return False
        return True

    def _spans(self) -> list[tuple[int, int, list[Box]]]:
        """Returns each line's place in the text and its runs' boxes."""
        spans: list[tuple[int, int, list[Box]]] = []
        for match in _LINE.finditer(self.text):
            start, end = match.span()
            boxes = list(self._boxes(start, end)) or [Box(0, 0, 0, 0)]
            if spans and _runs_on(spans[-1][2][-1], boxes[0]):
                start, _, before = spans.pop()
                boxes = before + boxes
            spans.append((start, end, boxes))
        return spans

    def _boxes(self, start: int, end: int) -> Iterator[Box]:
        left, top, right, bottom = self._sides
        for at in range(raw.FPDFText_CountRects(self._handle, start, end - start)):
            raw.FPDFText_GetRect(self._handle, at, left, top, right, bottom)
            yield Box(left.value, bottom.value, right.value, top.value)

    def _phrases(self, start: int, end: int, rules: Sequence[Box]) -> Line:
        phrases: Line = []
        rectangle, spaces = raw.FS_RECTF(), ""
        level: Box | None = None
        was_struck = False
        for at in range(start, end):
            if (letter := self.text[at]).isspace():
                spaces += letter.strip("\r\n")
                continue
            raw.FPDFText_GetLooseCharBox(self._handle, at, rectangle)
            box = Box(rectangle.left, rectangle.bottom, rectangle.right, rectangle.top)
            apart = not level or box.left - phrases[-1].box.right > _WIDE_GAP * level.height
            ruled = self._ruled(box, rules, was_struck=was_struck) if rules else None
            if ruled and ruled != STRUCK:
                letter, level = ruled.around(letter), level or box
            elif level and not apart and _is_raised(box, level):
                letter = RAISED.around(letter)
            else:
                level = box
            if struck := ruled == STRUCK:
                letter = STRUCK.around(letter)
                spaces = STRUCK.around(spaces) if was_struck else spaces
            if apart:
                phrases.append(Phrase(letter, box))
            else:
                phrases[-1] = Phrase(
                    phrases[-1].text + spaces + letter, phrases[-1].box.joined(box)
                )
            spaces, was_struck = "", struck
        return phrases

    def _ruled(self, letter: Box, rules: Sequence[Box], *, was_struck: bool) -> Mark | None:
        """Returns what a rule makes of a letter: it strikes it out, or is its fraction's bar."""
        middle = (letter.left + letter.right) / 2
        for rule in (each for each in rules if each.left < middle < each.right):
            place = ((rule.bottom + rule.top) / 2 - letter.bottom) / (letter.height or 1)
            if was_struck or 0.15 < place < 0.85:
                return STRUCK
            if -0.5 < place <= 0.15:
                self._fraction_bars += [] if rule in self._fraction_bars else [rule]
                return NUMERATOR
            if 0.85 <= place < 1.5:
                return DENOMINATOR
        return None


def _as_one_letter(pair: re.Match[str]) -> str:
    """Returns the letter, and a space of no width to hold the place of its second half."""
    return pair[0].encode("utf-16", "surrogatepass").decode("utf-16") + "\u200b"


def _rules_and_pictures(page: pdfium.PdfPage) -> tuple[list[Box], list[Box]]:
    """Returns where the page has thin level lines, and where it has pictures."""
    handle, sides = page.raw, [c_float() for _ in range(4)]
    found: dict[int, list[Box]] = {raw.FPDF_PAGEOBJ_PATH: [], raw.FPDF_PAGEOBJ_IMAGE: []}
    for at in range(raw.FPDFPage_CountObjects(handle)):
        drawn = raw.FPDFPage_GetObject(handle, at)
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind in found:
            raw.FPDFPageObj_GetBounds(drawn, *sides)
            found[kind].append(Box(*(side.value for side in sides)))
    paths, pictures = found.values()
    return [path for path in paths if path.height < 3], pictures


def _is_even(boxes: Sequence[Box], line: Box, characters: int) -> bool:
    """Whether a line plainly has no wide gap and nothing raised."""
    height = line.height
    return line.right - line.left < _WIDE_CHARACTER * height * characters and all(
        after.left - before.right < _WIDE_GAP * height
        and after.bottom - line.bottom < _RAISED_BY * height
        for before, after in pairwise(boxes)
    )


def _runs_on(before: Box, after: Box) -> bool:
    """Whether PDFium broke a line where its text only rises or falls."""
    if not -1 < after.left - before.right < max(before.height, after.height):
        return False
    # A full stop does not reach up to the raised letter before it.
    reach = before.height if after.height < 0.6 * before.height else 1
    return after.bottom < before.top + 1 and before.bottom < after.top + reach


def _is_raised(box: Box, level: Box) -> bool:
    return box.height < 0.9 * level.height and box.bottom - level.bottom > 0.2 * level.height


def _strikes(rule: Box, line: Box) -> bool:
    """Whether a rule goes through a line's letters, and not under them or across the page."""
    middle, height = (rule.bottom + rule.top) / 2, line.height
    through = line.bottom + 0.28 * height < middle < line.top - 0.2 * height
    return through and line.left - height < rule.left and rule.right < line.right + height

"""Tells which elements of a web page or a book its CSS raises, lowers or strikes out."""

import re
from typing import Any, NamedTuple

from council_adapters.documents.parsers.notation import LOWERED, RAISED, STRUCK, Mark

# Some programs move a run off the baseline by a share of its height.
_SHIFTED = r"(?s)^(?=.*vertical-align\s*:\s*baseline).*(?<![\w-])(?:top\s*:\s*{}|bottom\s*:\s*{})"
_UP, _DOWN = (rf"{sign}0?\.[2-9]\d*e[mx]" for sign in ("-", ""))
_BY_DECLARATION = {
    re.compile(r"line-through"): STRUCK,
    re.compile(r"vertical-align\s*:\s*super"): RAISED,
    re.compile(r"vertical-align\s*:\s*sub"): LOWERED,
    re.compile(_SHIFTED.format(_UP, _DOWN)): RAISED,
    re.compile(_SHIFTED.format(_DOWN, _UP)): LOWERED,
}
_COMMENT = re.compile(r"/\*.*?(?:\*/|$)|<!--|-->", re.DOTALL)
_PLAIN_SELECTOR = re.compile(r"[\w.#\s>-]+")


class _Rule(NamedTuple):
    own: set[str]
    """The tag, #id and .classes that an element must have."""
    outer: set[str]
    """Those that the elements around it must have."""
    mark: Mark


class Styles:
    """Only rules that choose by tags, ids and classes are followed."""

    def __init__(self, sheet: str) -> None:
        self._rules: list[_Rule] = []
        for block in _COMMENT.sub("", sheet).split("}"):
            before, _, declarations = block.rpartition("{")
            if mark := _declared(declarations):
                for selector in re.split(r"[{;]", before)[-1].split(","):
                    if re.search("[.#]", selector) and _PLAIN_SELECTOR.fullmatch(selector):
                        *outer, own = selector.replace(">", " ").split()
                        self._rules.append(_Rule(_named(own), _named(" ".join(outer)), mark))

    def mark_of(self, element: Any, *, alone: bool = False) -> Mark | None:
        """An element that was parsed `alone` is taken to stand wherever a rule asks."""
        if (style := element.get("style")) and (mark := _declared(style)):
            return mark
        names = _names_of(element)
        for own, outer, mark in self._rules:
            around = map(_names_of, element.iterancestors())
            if own <= names and (alone or not outer.difference(*around)):
                return mark
        return None


def _declared(text: str) -> Mark | None:
    return next((mark for style, mark in _BY_DECLARATION.items() if style.search(text)), None)


def _named(selector: str) -> set[str]:
    return set(re.findall(r"[.#]?[\w-]+", selector))


def _names_of(element: Any) -> set[str]:
    tag = str(element.tag).rpartition("}")[2]
    classes = (f".{name}" for name in element.get("class", "").split())
    return {tag, f"#{element.get('id', '')}", *classes}

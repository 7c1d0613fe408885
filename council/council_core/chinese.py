"""Turns Chinese from one of its two scripts into the other, with OpenCC."""

from collections.abc import Callable
from functools import cache

# The corner brackets of traditional text, and two words of ours that OpenCC takes for others.
_MENDED = {"“": "「", "”": "」", "回復": "回覆", "周後": "週後"}


def traditional(text: str) -> str:
    """Returns one of our simplified texts in traditional characters, with the same words."""
    # Not s2twp, whose computing terms change our meaning: 支持, to back an option, becomes 支援.
    text = _converter("s2tw")(text)
    for converted, right in _MENDED.items():
        text = text.replace(converted, right)
    return text


def simplified(text: str) -> str:
    """Returns well-formed text with its traditional characters simplified."""
    return _converter("t2s")(text)


@cache
def _converter(direction: str) -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC(direction).convert

"""Telling evidence from people's own talk."""

import re

import emoji

from council_core.text import words

ASIDE = "//"

_PICTURES = re.compile(
    r"(?<!\w):(?:[a-z][\w+'-]*|[+-]1|100):|https://(?:\w+\.)?(?:tenor|giphy)\.com/\S+", re.I
)
_NAMES = re.compile(r"(?<!\S)@\S+")
_FACES = re.compile(r"(?<!\S)(?:[:;]-?[()DPp]|[xX]D|<3|\+1)(?![^\s!.,])")
_LAUGHTER = re.compile(r"a?(?:h[ae]){2,}h?|l+o+l+(?:o+l+)*|lmf?a+o+|rofl")
_COURTESY = re.compile(
    r"(?:(?:ok|okay|many|nice|cool|great|wow|thanks|thank you|thankyou|thx|thanx|ty|tysm|cheers)"
    r"(?: (?:a lot|so much|very much|all|everyone|council))? )*"
)


def is_aside(text: str) -> bool:
    return text.lstrip().startswith(ASIDE)


def says_something(text: str) -> bool:
    """Emoji, thanks and laughter do not. A bare "no" or "40%" does."""
    bare = _FACES.sub(" ", emoji.replace_emoji(_PICTURES.sub(" ", text), " "))
    # A name alone may answer a question. In "thanks @Bob" it adds nothing.
    said = words(_NAMES.sub(" ", bare)) or words(bare)
    return not _COURTESY.fullmatch("".join(f"{w} " for w in said if not _LAUGHTER.fullmatch(w)))

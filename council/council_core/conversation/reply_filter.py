"""Tells a reply that says something from an aside or a courtesy."""

import re
import unicodedata

from council_core.text import words

ASIDE = "//"

_PICTURES = re.compile(
    r"(?<!\w):(?:[a-z][\w+'-]*|[+-]1|100):|https://(?:\w+\.)?(?:tenor|giphy)\.com/\S+", re.I
)
_LETTERED_EMOJI = re.compile("[0-9#*]\ufe0f?\u20e3|[\u2139\ufe0f\u200d]")
"""Keycaps, the information sign and emoji's joiners, which Unicode does not class as symbols."""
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
    """Whether the text is more than emoji, thanks and laughter. A bare "no" or "40%" is."""
    bare = _FACES.sub(" ", _without_emoji(_PICTURES.sub(" ", text)))
    # A name alone may answer a question. In "thanks @Bob" it adds nothing.
    said = words(_NAMES.sub(" ", bare)) or words(bare)
    return not _COURTESY.fullmatch("".join(f"{w} " for w in said if not _LAUGHTER.fullmatch(w)))


def _without_emoji(text: str) -> str:
    text = _LETTERED_EMOJI.sub(" ", text)
    return "".join(" " if unicodedata.category(each) == "So" else each for each in text)

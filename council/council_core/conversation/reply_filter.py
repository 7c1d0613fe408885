"""Tells a reply that may say something from an aside, or from sure chatter."""

import re
import unicodedata

from council_core.conversation.phrases import phrases, plain_words
from council_core.text import UNSPACED, WORD_END, WORD_START, word_count

ASIDE = "//"
LONGEST_CHATTER = 30
"""In words, not counting emoji and laughter."""

_PICTURES = re.compile(
    r"(?<!\w):(?:[a-z][\w+'-]*|[+-]1|100):|https://(?:\w+\.)?(?:tenor|giphy)\.com/\S+", re.I
)
# No space need follow a name in Chinese or Japanese, and what does follow may be a fact.
NAMES = re.compile(rf"(?<!\S)@(?:[^\s，。、：！？{UNSPACED}]+|[^\s，。、：！？]+)")
_FACES = re.compile(r"(?<!\S)(?:[:;]-?[()DPp]|[xX]D|<3|\+1)(?![^\s!.,])")
_LETTERED_EMOJI = re.compile("[0-9#*]\ufe0f?\u20e3|[\u2139\ufe0f\u200d]")
"""Keycaps, the information sign and emoji's joiners, which Unicode does not class as symbols."""
_LAUGHTER = re.compile(
    rf"{WORD_START}(?:a?(?:[hj][ae]){{2,}}[hj]?|l+o+l+(?:o+l+)*|lmf?a+o+|rofl|[wkm]{{3,}}"
    rf"|ｗ+|а?(?:ха){{2,}}х?|ه{{3,}}){WORD_END}",
    re.I,
)


def is_aside(text: str) -> bool:
    return text.lstrip().startswith(ASIDE)


def says_something(text: str) -> bool:
    """Whether the text is more than emoji, laughter and stock phrases. A bare "no" or "40%" is."""
    bare = without_emoji(text)
    # A name alone may answer a question. In "thanks @Bob" it adds nothing.
    unnamed = NAMES.sub(" ", bare)
    said = plain_words(_LAUGHTER.sub(" ", unnamed if plain_words(unnamed) else bare))
    return word_count(said) > LONGEST_CHATTER or not phrases("chatter", "greeting").make_up(said)


def without_emoji(text: str) -> str:
    text = _LETTERED_EMOJI.sub(" ", _PICTURES.sub(" ", text))
    symbols = "".join(" " if unicodedata.category(each) == "So" else each for each in text)
    return _FACES.sub(" ", symbols)

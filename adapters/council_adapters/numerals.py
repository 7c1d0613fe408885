"""Numbers that are written in words, by the Unicode CLDR's spellings of them."""

import re
from functools import cache

LARGEST = 99

# Where such words are a number. In Chinese 周五 is Friday, and in Korean 이달 is this month.
_UNSPACED = r"(?<!周)(?:{})+"
_PLACES = {"zh": _UNSPACED, "ja": _UNSPACED, "ko": r"^(?:{})+ ?(?=(?:개월|달|주|일|년) ?후)"}
_SPACED = r"\b(?:{})\b"


def in_digits(text: str, code: str) -> str:
    """Returns lower-case text with its numbers up to LARGEST in digits.

    Raises:
        ValueError: The language is not known.
    """
    digits, pattern = _spellings(code)
    # A run that is no one number, such as 两三 for "two or three", stays as it is.
    return pattern.sub(lambda found: digits.get(found[0].strip(), found[0]), text)


@cache
def _spellings(code: str) -> tuple[dict[str, str], re.Pattern[str]]:
    from unicode_rbnf import RbnfEngine

    engine = RbnfEngine.for_language(code)
    digits = {
        spelling: str(number)
        for number in range(1, LARGEST + 1)
        for word in engine.format_number(number).text_by_ruleset.values()
        for spelling in (word, word.replace("-", " "))
    }
    words = "|".join(map(re.escape, sorted(digits, key=len, reverse=True)))
    return digits, re.compile(_PLACES.get(code, _SPACED).format(words))

"""Text as search terms. It is done here so that both databases find the same passages.

Terms are stored, so these rules may only add to them, unless a migration writes them again.
"""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import regex
from Stemmer import Stemmer

from council_storage.knowledge import stems

MAX_TERM = 48

_UNSPACED = (
    r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
)
_LETTER = r"\p{L}\p{N}\p{M}"
_SPACED_WORD = rf"[[{_LETTER}]--[{_UNSPACED}]]+"
_TOKEN = regex.compile(
    rf"([[{_LETTER}]&&[{_UNSPACED}]]+)|({_SPACED_WORD}(?:[-._/,]{_SPACED_WORD})*)", regex.V1
)
_JOINER = regex.compile(r"[-._/,]")
_DIGIT = regex.compile(r"\d")
_HAN = regex.compile(r"\p{Han}")
# Accents are optional in these scripts. In others, such as Devanagari, marks are the vowels.
_OPTIONAL = regex.compile(
    r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}])\p{Mn}+|[\xad\u200c\u200d\u2060]"
)
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_STOP_WORDS = regex.findall(
    r"\w+",
    """a about after all also am an and any are as at be because been before being but by can could
    d did do does doing don for from get had has have he her here him his how i if in into is it its
    just ll m many me more most much my no nor not now of on or our out over re s shall she should
    so some such t than that the their them then there these they this those to too up us ve very
    was we were what when where which while who whom why will with would you your""",
)
_STOP = frozenset(_STOP_WORDS)
_STOP_PAIRS = frozenset(
    regex.findall(
        r"\w+",
        """です ます すか した して しま まし てい いる いま する れる
        べき きで きか でし しょ ょう うか ない 我们 是否 应该 什么 怎么 我們 應該 什麼 怎麼
        니다 습니 합니 할까 까요 나요 해야 하는""",
    )
)
"""Endings and small words of Japanese, Chinese and Korean, which a query does without."""
_HANGUL = regex.compile(r"\p{Hangul}")


def terms(text: str, *, query: bool = False) -> list[str]:
    """Returns the terms. They hold only letters, digits and marks, so none is search syntax."""
    stem = Stemmer("english", 0).stemWord  # A stemmer may not be shared between threads.
    found: list[str] = []
    for unspaced, spaced in _TOKEN.findall(without_accents(text)):
        if unspaced:
            found += _pairs(unspaced, query=query)
            continue
        words = _JOINER.split(spaced)
        found += [stem(word[:MAX_TERM]) for word in words if word not in _STOP]
        if len(words) > 1 and _DIGIT.search(spaced):
            # INC-4821 and 1,250 are also one term each, which beats their parts found apart.
            found.append("".join(words)[:MAX_TERM])
    return found


def passage_terms(text: str) -> list[str]:
    """Returns the terms to store: those of `terms`, and stems in the text's own language."""
    found, words = terms(text), stems.spelled_words(text)
    for language in stems.languages_of(words, _STOP, least=1):
        telling = [word for word in words if not stems.is_common(word, language)]
        found += [stems.label(language), *dict.fromkeys(_labelled_stems(telling, language))]
    return found


def query_terms(text: str, languages: Sequence[str]) -> dict[str, list[str]]:
    """Returns each term of a query, with its stems in these languages, which may stand for it."""
    wanted: dict[str, list[str]] = {term: [] for term in terms(text, query=True)}
    words = stems.spelled_words(text)
    # One such word proves nothing here: "die" and "LA" are English too.
    own = stems.languages_of(words, _STOP, least=2)
    for word in words if languages or own else ():
        for term in wanted.keys() & terms(word):
            if any(stems.is_common(word, language) for language in own):
                del wanted[term]
            else:
                wanted[term] += [
                    stem for each in languages for stem in _labelled_stems([word], each)
                ]
    return wanted


def _labelled_stems(words: list[str], language: str) -> list[str]:
    return [stems.label(language) + without_accents(stem) for stem in stems.stems(words, language)]


def without_accents(text: str) -> str:
    """Returns the text in lower case, without the accents that people may leave out."""
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_UNACCENTED)


def _pairs(run: str, *, query: bool) -> list[str]:
    """Returns each pair of neighbours, which stands for a word where no spaces mark them."""
    if len(run) == 1:
        return [run]
    pairs = [first + second for first, second in pairwise(run)]
    if query:
        return [pair for pair in pairs if pair not in _STOP_PAIRS]
    # A Korean word of one syllable has its ending joined to it.
    return [*pairs, *_HAN.findall(run), *_HANGUL.findall(run[0])]

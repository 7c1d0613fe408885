"""Stems in languages other than English, which are stored beside a passage's ordinary terms.

Each starts with its language's label, as in `es·contrat`, so it matches no other language's. The
label alone is stored too, by which a search knows what languages a library holds.
"""

import unicodedata
from collections.abc import Iterable

import regex
from Stemmer import Stemmer

_COMMON_WORDS = {
    "de": """aber auch auf aus bei das dass dem den der des die ein eine einem einen einer für haben
        im ist mit nach nicht noch oder sich sie sind soll sollen sollten über um und uns unser
        unsere vom von welche werden wie wir wird zu zum zur""",
    "es": """al como cómo cuál cuando cuándo cuánto de debemos deberíamos del el en es esta está
        este hay la las lo los más nuestra nuestro para pero por que qué se si su sus un una y""",
    "fr": """au aux avec ce ces cette dans de des devons du elle en est et faut il la le les mais ne
        nos notre nous ou pas pour qu que quel quelle qui se sont sur un une vous""",
    "it": """al alla che con dei del della delle di dobbiamo è gli il la le nel nella non nostra
        nostro più quale si sono un una""",
    "nl": """aan bij dat de deze die dit een en er het maar moeten naar niet onze ook op te van voor
        wat wij wordt zijn""",
    "pt": """ao aos com como da das de devemos dos é em esta está este mais mas na não nas nos nossa
        nosso os ou para pela pelo por qual quando que são se seu sua um uma""",
    "ru": "в для же за и из или к как ли мы на нам не но о от по с у что это",
}
"""They show what language a text is in, and say nothing of its subject."""
_COMMON = {code: frozenset(words.split()) for code, words in _COMMON_WORDS.items()}
_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}]{1,48}")
_SEPARATOR = "·"

LANGUAGES = tuple(_COMMON)


def spelled_words(text: str) -> list[str]:
    """Returns a text's different words, with the accents that a stemmer needs."""
    return list(dict.fromkeys(_WORD.findall(unicodedata.normalize("NFKC", text).casefold())))


def languages_of(words: Iterable[str], english: frozenset[str], least: int) -> list[str]:
    """Returns the languages with most of their common words among these, if more than English."""
    said = set(words)
    scores = {code: len(common & said) for code, common in _COMMON.items()}
    best = max(*scores.values(), least, len(english & said) + 1)
    return [code for code, score in scores.items() if score == best]


def is_common(word: str, language: str) -> bool:
    return word in _COMMON[language]


def stems(words: list[str], language: str) -> list[str]:
    found: list[str] = Stemmer(language, 0).stemWords(words)
    return found


def label(language: str) -> str:
    return language + _SEPARATOR


def is_labelled(term: str) -> bool:
    return _SEPARATOR in term

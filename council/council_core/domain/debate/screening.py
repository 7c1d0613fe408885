"""What can be told of a question without a model, and when to believe a model about one."""

import re

from council_core.errors import CouncilError
from council_core.text import figures, word_count, words

_SMALL_TALK = words(
    "hi hello hey yo sup hiya howdy hola hallo bonjour salut ciao привет 你好 こんにちは there all "
    "everyone council bot good morning evening test testing ping thanks ok okay lol hmm blah foo "
    "bar how are you olá 您好 大家好 测试 テスト 안녕 안녕하세요 테스트"
)
_KEYBOARD = "qwertyuiop asdfghjkl zxcvbnm poiuytrewq lkjhgfdsa"
_UNSAYABLE = re.compile(r"[bcdfghjklmnpqrstvwxz]{7}|\A([a-z]{1,4})\1{2,}\Z")


def screen(question: str) -> None:
    if is_small_talk(question):
        raise CouncilError("NOT_A_QUESTION")


def is_small_talk(text: str) -> bool:
    said = words(text)
    lone_word = len(said) == 1 and text.isascii() and "?" not in text
    return lone_word or all(word in _SMALL_TALK or _is_mashed(word) for word in said)


def may_be_nonsense(question: str) -> bool:
    """Whether to believe a model that says so. A real question must never be turned away."""
    return (
        word_count(words(question)) <= 8 and len(question) <= 60 and not {"?", "？"} & set(question)
    )


def may_be_vague(question: str) -> bool:
    """Whether a model may say that it needs more. Small ones say so of questions full of detail."""
    return len(question) <= 300 and len(figures(question)) < 3


def _is_mashed(word: str) -> bool:
    return (len(word) > 2 and word[:4] in _KEYBOARD) or bool(_UNSAYABLE.search(word))

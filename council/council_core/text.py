"""Small things done to text everywhere."""

import hashlib
import math
import re
import secrets
import string
import unicodedata
from collections.abc import Iterable

ERASED = "[…]"
"""What stands where words were erased. It needs no translating."""

UNSPACED = "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\U00020000-\U0003134f"
"""For a character class: the letters of Chinese and Japanese, which put no space between words."""
HANGUL = "\uac00-\ud7a3"
"""Korean has spaces, but joins its endings to any word, even one in another script: "E1에"."""
CJK = UNSPACED + HANGUL
WORD_START, WORD_END = rf"(?<![^\W{CJK}])", rf"(?![^\W{CJK}])"
"""Patterns to use for `\\b`, which sees no word in "见E1的"."""
CHARACTERS_A_WORD = 2
"""In Chinese and Japanese. The prompts tell models the same."""

_ID_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # nothing that is mistaken for another
_MARKUP = re.compile(
    r"(?P<link>https?://[^\s<>\[\]*`|\\]+)"
    r"|[\\`*_~|\[\]<]|&(?=#?\w+;)"
    r"|^(?P<indent>[ \t]*)(?P<block>[#>+=-])|^(?P<number>[ \t]*\d+)(?P<dot>[.)])(?=\s)",
    re.MULTILINE,
)
_CODE_INDENT = re.compile(r"^(?: {4}| *\t)[ \t]*(?=\S)", re.MULTILINE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(rf"-?\d+(?:[.,]\d+)*|[^\W{CJK}]+[+#]*|[{CJK}]+")
_UNSPACED_LETTER = re.compile(f"[{UNSPACED}]")
_CJK_LETTER = re.compile(f"[{CJK}]")
_SPACED_LETTER = re.compile(rf"[^\W_{UNSPACED}]")
_HIRAGANA = re.compile("[\u3041-\u3096]+")
_WIDE_THOUSANDS = re.compile("(?<=[０-９])，(?=[０-９]{3})")
_NARROWED = {ord(each) + 0xFEE0: each for each in f"{string.ascii_letters}{string.digits}#$%+-./@_"}
_NARROWED |= {ord("￥"): "¥", ord("￦"): "₩"}


def well_formed(text: str) -> str:
    """Returns text that any database or encoder takes: no NUL, and � for a lone surrogate."""
    return _SURROGATE.sub("\ufffd", text.replace("\0", ""))


def new_id() -> str:
    """Returns a random id, short enough to type, and to fit in a button."""
    return "".join(secrets.choice(_ID_ALPHABET) for _ in range(10))


def id_for(key: str) -> str:
    """Returns an id like `new_id`'s that is always the same for this key."""
    digest = hashlib.sha256(key.encode()).digest()
    return "".join(_ID_ALPHABET[byte % len(_ID_ALPHABET)] for byte in digest[:10])


def escape(text: str) -> str:
    """Returns Markdown that shows exactly this text."""

    def escaped(found: re.Match[str]) -> str:
        if found["link"]:
            return found[0]
        if found["block"]:
            return f"{found['indent']}\\{found['block']}"
        if found["dot"]:
            return f"{found['number']}\\{found['dot']}"
        return f"\\{found[0]}"

    # No backslash keeps an indented line from being code, but no-break spaces look the same.
    text = _CODE_INDENT.sub(lambda found: "\xa0" * len(found[0].expandtabs(4)), with_newlines(text))
    return _MARKUP.sub(escaped, text)


def with_newlines(text: str) -> str:
    """Returns text whose lines all end in a line feed. Markdown ends one at a bare return too."""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def plain(markdown: str) -> str:
    """Returns Markdown without the escapes and bold names that we put in."""
    return re.sub(r"\\([^\w\s]|_)|\*\*", lambda found: found[1] or "", markdown)


def inline(text: str, limit: int = 300) -> str:
    """Returns plain text as part of a line of Markdown."""
    return escape(clip(text, limit))


def bold(text: str) -> str:
    return f"**{inline(text)}**"


def one_line(text: str) -> str:
    return " ".join(text.split())


def clip(text: str, limit: int) -> str:
    """Returns one line of at most `limit` characters, ending in … where it was cut."""
    line = " ".join(text.split(maxsplit=limit // 2 + 2)[: limit // 2 + 2])  # enough to pass it
    if len(line) <= limit:
        return line
    cut = line[: limit - 1]
    whole_words = cut.rpartition(" ")[0]
    return (whole_words if len(whole_words) > limit * 0.7 else cut).rstrip(" ,;:，、；：") + "…"


def words(text: str) -> tuple[str, ...]:
    """Returns a text's words, without their case, spacing or punctuation.

    A run of Chinese or Japanese is one of them, so measure them with `word_count`.
    """
    return tuple(_WORD.findall(_folded(text)))


def word_count(said: Iterable[str]) -> int:
    """Returns how many words these are, where two characters of Chinese or Japanese make one."""
    spaced = characters = 0
    for word in said:
        unspaced = len(_UNSPACED_LETTER.findall(word))
        characters += unspaced
        spaced += not unspaced or _SPACED_LETTER.search(word) is not None
    return spaced + math.ceil(characters / CHARACTERS_A_WORD)


def telling_words(text: str, shortest: int) -> set[str]:
    """Returns the words of at least so many letters, by which two texts may share a subject.

    In Chinese, Japanese and Korean they are pairs of characters, but for Japanese's endings.
    """
    found: set[str] = set()
    for word in words(text):
        if _CJK_LETTER.match(word):
            pairs = (word[at : at + 2] for at in range(len(word) - 1))
            found.update(pair for pair in pairs if not _HIRAGANA.fullmatch(pair))
        elif len(word) >= shortest:
            found.add(word)
    return found


def characters_apart(text: str) -> str:
    """Returns the text with each character of Chinese, Japanese or Korean as a word of its own."""
    return _CJK_LETTER.sub(r" \g<0> ", _folded(text))


def half_width(text: str) -> str:
    """Returns text of the same length, with the ordinary forms of full-width figures and codes."""
    return text if text.isascii() else _WIDE_THOUSANDS.sub(",", text).translate(_NARROWED)


def _folded(text: str) -> str:
    # No space follows a full-width comma, so as a plain one it would join two numbers.
    parted = _WIDE_THOUSANDS.sub(",", text).replace("，", ", ")
    return unicodedata.normalize("NFKC", parted).casefold()


def says_more_than(text: str, names: Iterable[str]) -> bool:
    """Whether a text holds any word besides these names, such as those of its links."""
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, "")
    return _WORD.search(text) is not None


def gist(text: str) -> tuple[str, ...]:
    """Returns a text's words and the signs that change their meaning, such as − and >."""
    spelled = characters_apart(text).replace("−", "-")
    found = re.findall(rf"({_WORD.pattern})|(\S)", spelled)
    return tuple(word or other for word, other in found if word or _is_sign(other))


def _is_sign(char: str) -> bool:
    return char in "/%" or unicodedata.category(char)[0] in "SM"


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def figures(text: str) -> list[str]:
    """Returns the numbers in a text, as they are written but for their width."""
    return re.findall(r"\d+(?:[.,]\d+)*", half_width(text))


def significant_digits(text: str) -> set[str]:
    """Returns the digits of each number in a text, by which 40k matches 40_000, and 15% 0.15."""
    return {re.sub(r"\D", "", each).strip("0") for each in figures(text.replace("_", ""))} - {""}

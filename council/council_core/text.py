"""Small things done to text everywhere."""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Iterable

ERASED = "[…]"
"""What stands where words were erased. It needs no translating."""

_ID_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"  # nothing that is mistaken for another
_MARKUP = re.compile(
    r"(?P<link>https?://[^\s<>\[\]*`|\\]+)"
    r"|[\\`*_~|\[\]<]|&(?=#?\w+;)"
    r"|^(?P<indent>[ \t]*)(?P<block>[#>+=-])|^(?P<number>[ \t]*\d+)(?P<dot>[.)])(?=\s)",
    re.MULTILINE,
)
_CODE_INDENT = re.compile(r"^(?: {4}| *\t)[ \t]*(?=\S)", re.MULTILINE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_WORD = re.compile(r"-?\d+(?:[.,]\d+)*|\w+[+#]*")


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
    return (whole_words if len(whole_words) > limit * 0.7 else cut).rstrip(" ,;:") + "…"


def words(text: str) -> tuple[str, ...]:
    """Returns a text's words, without their case, spacing or punctuation."""
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def says_more_than(text: str, names: Iterable[str]) -> bool:
    """Whether a text holds any word besides these names, such as those of its links."""
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, "")
    return _WORD.search(text) is not None


def gist(text: str) -> tuple[str, ...]:
    """Returns a text's words and the signs that change their meaning, such as − and >."""
    spelled = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    found = re.findall(rf"({_WORD.pattern})|(\S)", spelled)
    return tuple(word or other for word, other in found if word or _is_sign(other))


def _is_sign(char: str) -> bool:
    return char in "/%" or unicodedata.category(char)[0] in "SM"


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def listed(items: Iterable[str], last: str = "and") -> str:
    *rest, final = list(items) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def figures(text: str) -> list[str]:
    """Returns the numbers in a text, as they are written."""
    return re.findall(r"\d+(?:[.,]\d+)*", text)


def significant_digits(text: str) -> set[str]:
    """Returns the digits of each number in a text, by which 40k matches 40_000, and 15% 0.15."""
    return {re.sub(r"\D", "", each).strip("0") for each in figures(text.replace("_", ""))} - {""}

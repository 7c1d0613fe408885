"""The index that finds debates by the starts of their words.

Every start of every word is a term, stored as a hash that takes in who may see the debate. One
term's debates then lie together, newest last, so a page of results costs the same however many
debates there are. It works alike on both databases, and holds no readable text.
"""

import re
import unicodedata
from hashlib import blake2b

LONGEST_WORD = 32
"""Longer words are matched by this many of their first characters."""

# Chinese and Japanese put no spaces between words, so each character stands alone, as emoji do.
_ALONE = "\u2600-\u27bf\u3040-\u30ff\u3400-\u9fff\U0001f300-\U0001faff"
_WORD = re.compile(rf"[{_ALONE}]|[^\W_{_ALONE}]+")


def audience(private_to: str | None) -> str:
    """Returns `private_to` as it is stored: never NULL, so that an index can be walked in order."""
    return "" if private_to is None else f"#{private_to}"


def words_in(text: str) -> set[str]:
    folded = unicodedata.normalize("NFKC", text).casefold()
    return {word[:LONGEST_WORD] for word in _WORD.findall(folded)}


def term(workspace: str, audience: str, start: str) -> int:
    named = f"{len(workspace)}:{workspace}{len(audience)}:{audience}{start}"
    digest = blake2b(named.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def terms_of(workspace: str, audience: str, text: str) -> set[int]:
    """Returns the terms of every start of every word, and of the empty start that all share."""
    starts = {word[:length] for word in words_in(text) for length in range(1, len(word) + 1)}
    return {term(workspace, audience, start) for start in {"", *starts}}

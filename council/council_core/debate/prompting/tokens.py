"""Guessing how many tokens a text takes, without any model's tokenizer."""

import string

FEWEST_BYTES_A_TOKEN = 3
"""Low on purpose: a prompt that overflows its window has to be asked again."""

_ONE_TOKEN_EACH = (string.digits + string.punctuation).encode()


def tokens_in(*texts: str) -> int:
    """Returns a high estimate. Many tokenizers spend a whole token on each digit and sign."""
    data = "".join(texts).encode(errors="replace")
    letters = len(data.translate(None, _ONE_TOKEN_EACH))
    return len(data) - letters + letters // FEWEST_BYTES_A_TOKEN + len(texts)


def shortened(text: str, tokens: int) -> str:
    """Returns the text if it fits, or else as much of its start as does, ending in "…"."""
    if tokens_in(text) <= tokens:
        return text
    while text and (size := tokens_in(text)) > tokens:
        text = text[: len(text) * max(tokens, 0) // (size + 1)]
    return f"{text}…"


def without_middle(text: str, tokens: int) -> str:
    """Returns the text if it fits, or else as much of its start and its end as does."""
    if tokens_in(text) <= tokens:
        return text
    return f"{shortened(text, tokens // 2)} {shortened(text[::-1], tokens // 2)[::-1]}"

"""Markdown on its way to a chat."""

import re
from collections.abc import Callable

_MASKED = re.compile(r"!?\[([^\[\]\n]*)\]\(\s*<?(https?://[^\s()<>]+)>?\s*\)")
_DEFINITION = re.compile(r"(?<=\]):(?=\s*\S{0,200}[/:.]\w)")
_FENCE = "```"
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


def unmask_links(markdown: str) -> str:
    """Returns the Markdown with every link's address shown.

    Code is not spared: platforms disagree about where it ends, and a link could hide there.
    """
    shown = _MASKED.sub(lambda m: m[2] if m[1] in {"", m[2]} else f"{m[1]} ({m[2]})", markdown)
    return _DEFINITION.sub(" :", shown.replace("](", "] ("))


def split_text(text: str, limit: int, size: Callable[[str], int] = len) -> list[str]:
    """Cuts text at its best breaks into parts of at most `limit`, carrying a code block over."""
    parts = []
    while size(text) > limit:
        cut = _cut(text, limit - len(_FENCE) - 1, size)
        head, text = text[:cut].rstrip(), text[cut:].lstrip("\n")
        if head.count(_FENCE) % 2:
            head, text = f"{head}\n{_FENCE}", f"{_FENCE}\n{text}"
        parts.append(head)
    return [part for part in [*parts, text] if part.strip()] or [""]


def _cut(text: str, limit: int, size: Callable[[str], int]) -> int:
    end = limit
    while (over := size(text[:end]) - limit) > 0:
        end -= max(1, min(over, end // 8))
    for mark in _BREAKS:
        if (found := text.rfind(mark, end // 2, end)) > 0:
            return found + len(mark)
    return end - 1 if text[end - 1] == "\\" else end

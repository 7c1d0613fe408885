"""Text on its way to and from a chat."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache

from council_adapters.markdown_tables import Table, segments

FORWARDED, POLL, VOTES = "↪", "📊", "🗳"
"""Signs and not words, since they are stored in a person's text, whatever its language."""

HIDDEN_CHANNEL = "private-channel"
"""In place of a name that not everyone in the thread may know."""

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


@dataclass(frozen=True)
class TableStyle:
    """How a platform shows a table."""

    draw: Callable[[Table], str]
    most_rows: int = 1000
    one_a_message: bool = False


def split_with_tables(
    text: str, limit: int, style: TableStyle, size: Callable[[str], int] = len
) -> list[str]:
    """Splits as `split_text` does, but cuts a table only if it must, and repeats its header."""
    return list(_packed(text, limit, style, size)) if "|" in text else split_text(text, limit, size)


@lru_cache(maxsize=64)  # Every post is split again whenever its debate moves.
def _packed(text: str, limit: int, style: TableStyle, size: Callable[[str], int]) -> list[str]:
    parts: list[str] = []
    has_table = False
    for segment in segments(text):
        is_table = isinstance(segment, Table)
        drawn = [segment] if isinstance(segment, str) else _pages(segment, limit, style, size)
        for piece in (piece for each in drawn for piece in split_text(each, limit, size)):
            crowded = is_table and has_table and style.one_a_message
            if parts and not crowded and size(joined := f"{parts[-1]}\n\n{piece}") <= limit:
                parts[-1], has_table = joined, has_table or is_table
            else:
                parts.append(piece)
                has_table = is_table
    return parts


def _pages(
    table: Table, limit: int, style: TableStyle, size: Callable[[str], int]
) -> Iterator[str]:
    """Yields the table as drawn, halving its rows until each part fits."""
    drawn, rows = style.draw(table), table.rows
    if len(rows) < 2 or (size(drawn) <= limit and len(rows) <= style.most_rows):
        yield drawn
        return
    for half in (rows[: len(rows) // 2], rows[len(rows) // 2 :]):
        yield from _pages(replace(table, rows=half), limit, style, size)


def _cut(text: str, limit: int, size: Callable[[str], int]) -> int:
    end = limit
    while (over := size(text[:end]) - limit) > 0:
        end -= max(1, min(over, end // 8))
    for mark in _BREAKS:
        if (found := text.rfind(mark, end // 2, end)) > 0:
            return found + len(mark)
    return end - 1 if text[end - 1] == "\\" else end


def moment(seconds: str) -> str:
    """Returns a chat's timestamp in figures, and in UTC, since each reader saw their own zone."""
    try:
        at = datetime.fromtimestamp(int(seconds), UTC)
    except (ValueError, OverflowError, OSError):
        return "????-??-??"
    return f"{at:%Y-%m-%d %H:%M}{f':{at:%S}' if at.second else ''} UTC"

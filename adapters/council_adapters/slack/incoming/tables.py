"""Tables that people paste. They come as blocks, and are missing from the message's text."""

from collections.abc import Iterator

from council_adapters.slack import Json
from council_adapters.slack.rendering.markup import escape
from council_core.text import one_line

_BAR = "\0"
"""Stands for a token's own bar while those in a cell's text are escaped."""


def tables_in(message: Json) -> list[str]:
    """Returns each table of a message, or of a forward, as rows in Slack's markup."""
    tables = (block for block in _blocks(message) if block.get("type") == "table")
    return ["\n".join(map(_row, table.get("rows", ()))) for table in tables]


def _blocks(message: Json) -> Iterator[Json]:
    yield from message.get("blocks", ())
    for quoted in message.get("message_blocks", ()):
        yield from _blocks(quoted.get("message", {}))
    for attachment in own_attachments(message):
        yield from _blocks(attachment)


def own_attachments(message: Json) -> list[Json]:
    """Returns those that are neither forwards nor link previews."""
    borrowed = {"is_share", "from_url", "app_unfurl_url"}
    return [each for each in message.get("attachments", ()) if not each.keys() & borrowed]


def _row(cells: list[Json | None]) -> str:
    texts = (one_line(_markup(cell or {})).replace("|", r"\|").replace(_BAR, "|") for cell in cells)
    return f"| {' | '.join(texts)} |"


def markup_of(block: Json) -> str:
    """Returns a block of rich text as a message's text would have it."""
    return "\n".join(map(_markup, block.get("elements", ()))).replace(_BAR, "|")


def _markup(node: Json) -> str:
    """Returns a cell, or a part of one, as a message's text would have it."""
    match node:
        case {"type": "rich_text" | "rich_text_list", "elements": parts}:
            return " ".join(map(_markup, parts))
        case {"elements": parts}:
            return "".join(map(_markup, parts))
        case {"type": "link", "url": url}:
            return f"<{escape(url)}{_BAR}{escape(node.get('text', ''))}>"
        case {"user_id": user}:
            return f"<@{user}>"
        case {"channel_id": channel}:
            return f"<#{channel}>"
        case {"usergroup_id": group}:
            return f"<!subteam^{group}>"
        case {"type": "broadcast", "range": everyone}:
            return f"<!{everyone}>"
        case {"type": "date", "timestamp": seconds}:
            return f"<!date^{seconds}^{{date}}>"
        case {"type": "emoji", "name": name}:
            return f":{name}:"
        case {"text": text, "style": {"strike": True}}:
            return f"~{escape(text)}~"
    return escape(str(node.get("text", node.get("value", ""))))

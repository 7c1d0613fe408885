"""What an app's message shows. Beside blocks, its `text` is only for notifications."""

from collections.abc import Iterator

from council_adapters.slack import Json
from council_adapters.slack.incoming.tables import markup_of, own_attachments
from council_adapters.slack.rendering.markup import escape
from council_core.text import paragraphs


def shown_by(message: Json) -> str:
    """Returns the words of its blocks and attachments in Slack's markup, but not of its tables."""
    own = _in_blocks(message) or message.get("text")
    return paragraphs(own, *map(_in_attachment, own_attachments(message)))


def _in_attachment(attachment: Json) -> str:
    fields = (f"{f.get('title', '')}: {f.get('value', '')}" for f in attachment.get("fields", ()))
    parts = [*map(attachment.get, ("pretext", "title", "text")), *fields, _in_blocks(attachment)]
    return "\n".join(filter(None, parts)) or attachment.get("fallback", "")


def _in_blocks(holder: Json) -> str:
    return "\n".join(filter(None, (t for each in holder.get("blocks", ()) for t in _texts(each))))


def _texts(node: Json) -> Iterator[str]:
    match node:
        case {"type": "mrkdwn" | "plain_text", "text": text}:
            yield text
        case {"type": "markdown", "text": text}:
            yield escape(text)
        case {"type": "rich_text"}:
            yield markup_of(node)
        case {"type": "header" | "section" | "context"}:
            for part in (node.get("text", {}), *node.get("fields", ()), *node.get("elements", ())):
                yield from _texts(part)

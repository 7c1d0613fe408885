"""Slack's own markup: reading what people typed, and keeping our text from being read as it."""

import re
from collections.abc import Mapping

import emoji

_TOKEN = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<@([UW][A-Z0-9]+)\|?>")
_SCHEME = re.compile(r"\A(?:https?://|mailto:|tel:)")
_SHORTCODE = re.compile(r"(?<!\w):[a-z0-9_+'-]+:(?!\w)")
_SKIN_TONE = re.compile(r":skin-tone-\d:")
_ENTITY = re.compile(r"&(?=amp;|lt;|gt;)")


def as_typed(sent: str, names: Mapping[str, str] | None = None) -> str:
    """Undo what Slack does to a person's text. `names` has those of the people it mentions."""

    def shown(token: re.Match[str]) -> str:
        target, label = token[1], token[2] or ""
        if target[0] in "@#":
            return target[0] + (label or (names or {}).get(target[1:], target[1:]))
        if target[0] == "!":
            return label if "^" in target and label else f"@{target[1:]}"
        # Slack links a bare example.com by itself, and then the label is what was typed.
        if label in {target, _SCHEME.sub("", target)}:
            return label
        return f"{label} ({target})" if label else target

    text = _TOKEN.sub(shown, _SKIN_TONE.sub("", sent))
    text = _SHORTCODE.sub(lambda code: emoji.emojize(code[0], language="alias"), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def mentioned(sent: str) -> list[str]:
    """Returns the ids of the people whom a text mentions without naming."""
    return list(dict.fromkeys(_MENTION.findall(sent)))


def escape(text: str) -> str:
    """Escapes a message's `text`, where `<!channel>` would notify everyone."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def plain_text(text: str, limit: int) -> dict[str, object]:
    """Returns a text object in which Slack reads no mention, link or emoji code."""
    text = _ENTITY.sub("&amp;", text) or " "
    text = text if len(text) <= limit else text[: limit - 1] + "…"
    return {"type": "plain_text", "text": text, "emoji": False}

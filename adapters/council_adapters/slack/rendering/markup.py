"""Slack's own markup: reading what people typed, and keeping our text from being read as it."""

import re
from collections.abc import Mapping

import emoji

from council_adapters.chat.markdown import moment

_TOKEN = re.compile(r"<([^<>|\s]+)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<@([UW][A-Z0-9]+)\|?>")
_CHANNEL = re.compile(r"<#([^<>|\s]+)")
_SCHEME = re.compile(r"\A(?:https?://|mailto:|tel:)")
_SHORTCODE = re.compile(r"(?<!\w):[a-z0-9_+'-]+:(?!\w)")
_SKIN_TONE = re.compile(r":skin-tone-\d:")
_ENTITY = re.compile(r"&(?=amp;|lt;|gt;)")


def as_typed(sent: str, names: Mapping[str, str] | None = None) -> str:
    """Undoes what Slack does to a person's text. `names` has its people and channels, by id."""

    def shown(token: re.Match[str]) -> str:
        target, label = token[1], token[2] or ""
        if target[0] in "@#":
            return target[0] + ((names or {}).get(target[1:]) or label or target[1:])
        if target[0] == "!":
            return _special(target[1:], label)
        # Slack links a bare example.com by itself, and then the label is what was typed.
        if label and label not in {target, _SCHEME.sub("", target)}:
            return f"{label} ({target})"
        runs_on = token.string[token.end() : token.end() + 1].isalnum()
        return (label or target) + (" " if runs_on else "")

    text = _TOKEN.sub(shown, _SKIN_TONE.sub("", sent))
    text = _SHORTCODE.sub(lambda code: emoji.emojize(code[0], language="alias"), text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _special(target: str, label: str) -> str:
    match target.split("^"):
        case ["date", seconds, *_]:
            return label or moment(seconds)
        case ["subteam", *_]:  # looking its name up would take a scope that we do not ask for
            return label or "@group"
    return f"@{target}"


def channels_in(sent: str) -> list[str]:
    """Returns the ids of the channels that a text mentions."""
    return list(dict.fromkeys(_CHANNEL.findall(sent)))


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

"""Text on its way between people and the bot: what is sent, what is seen and who is pinged."""

import html
import re

TOKEN = re.compile(r"<([@#!][^<>|]+|[a-z]+:[^<>|\s]+)(?:\|([^<>]*))?>")
TYPED = re.compile(
    r"(?P<url>https?://[^\s<>\"“”]*[^\s<>\"“”.,;:!?)])"
    r"|(?<![\w<!])(?P<name>[@#][\w-]+)"
    r"|(?<![\w@./-])(?P<domain>(?:[a-z0-9-]+\.)+(?:com|org|net|io|dev))\b"
    r"|[&<>]"
)
EVERYBODY = ("channel", "here", "everyone")
BARE_BROADCAST = re.compile(r"(?<!\w)@(?:channel|here|everyone)\b")


def escape(text):
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def decode(text):
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def as_sent(typed, names):
    """Escape and link what a person typed. `names` maps ids to `@Ann` or `#general`."""
    ids = {name: id_ for id_, name in names.items()}

    def convert(match):
        word = match[0]
        if match["url"]:
            return f"<{escape(word)}>"
        if match["domain"]:
            return f"<http://{word}|{word}>"
        if word[0] == "@" and word[1:] in EVERYBODY:
            return f"<!{word[1:]}>"
        if word in ids:
            return f"<@{ids[word]}>" if word[0] == "@" else f"<#{ids[word]}|{word[1:]}>"
        return escape(word)

    return TYPED.sub(convert, typed)


def _token_as_seen(match, names):
    target, label = match.groups()
    if target[0] in "@#":
        return names.get(target[1:], target)
    return label or (f"@{target[1:]}" if target[0] == "!" else target)


def as_seen(mrkdwn, names):
    return decode(TOKEN.sub(lambda match: _token_as_seen(match, names), mrkdwn))


def walk(node):
    """Every object on show in some blocks, in reading order."""
    if isinstance(node, list):
        for item in node:
            yield from walk(item)
    elif isinstance(node, dict) and node.get("type") == "button":
        yield node
    elif isinstance(node, dict):
        yield node
        for key in ("label", "text", "fields", "elements", "element", "accessory", "hint"):
            yield from walk(node.get(key))


def _rich_as_seen(node, names):
    match node["type"]:
        case "rich_text" | "rich_text_list":
            return "\n".join(_rich_as_seen(item, names) for item in node["elements"])
        case "user" | "channel" | "usergroup" as kind:
            return names.get(node[f"{kind}_id"], node[f"{kind}_id"])
        case "broadcast":
            return f"@{node['range']}"
        case "emoji":
            return f":{node['name']}:"
        case "text" | "raw_text" | "link" | "date":
            return node.get("text") or node.get("url") or node.get("fallback", "")
    return "".join(_rich_as_seen(item, names) for item in node["elements"])


def blocks_as_seen(blocks, names):
    lines = []
    for node in walk(blocks):
        match node.get("type"):
            case "mrkdwn":
                lines.append(as_seen(node["text"], names))
            case "plain_text":
                lines.append(decode(node["text"]))
            case "markdown":
                text = TOKEN.sub(lambda match: _token_as_seen(match, names), node["text"])
                text = re.sub(r"&#?\w+;", lambda match: html.unescape(match[0]), text)
                lines.append(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", text))
            case "rich_text":
                lines.append(_rich_as_seen(node, names))
            case "table":
                lines += [" │ ".join(_rich_as_seen(c, names) for c in row) for row in node["rows"]]
    return "\n".join(lines)


def pinged(text, blocks, names, *, link_names=False):
    """Who a message notifies, as `@Ann` or `@channel`. Markdown is assumed to ping as well."""
    found, cells = [], [node.get("rows") for node in walk(blocks)]
    for node in [
        {"type": "mrkdwn", "text": text, "verbatim": not link_names},
        *walk([blocks, cells]),
    ]:
        kind = node.get("type")
        if kind in ("user", "usergroup", "broadcast"):
            found.append(_rich_as_seen(node, names))
        if kind in ("mrkdwn", "markdown"):
            for target, _ in TOKEN.findall(node["text"]):
                if target[0] == "@":
                    found.append(names.get(target[1:], target))
                elif target[0] == "!" and target[1:].startswith((*EVERYBODY, "subteam^")):
                    found.append(f"@{target[1:]}")
        if kind == "mrkdwn" and not node.get("verbatim"):
            found += BARE_BROADCAST.findall(node["text"])
    return list(dict.fromkeys(found))

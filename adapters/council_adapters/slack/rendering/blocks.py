"""A view as a Slack message."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

import emoji

from council_adapters.chat.avatars import avatar_url
from council_adapters.chat.commands import button_id
from council_adapters.chat.markdown import split_text, split_with_tables
from council_adapters.slack import Json
from council_adapters.slack.rendering.markup import escape, plain_text
from council_adapters.slack.rendering.rich_text import rich_text
from council_adapters.slack.rendering.tables import SLACK_TABLES, blocks_of, said_in
from council_core.domain.councils.library import roles
from council_core.presentation.messages import explain
from council_core.presentation.views.view import Button, Field, Persona, View
from council_core.reasons import Reason

ROOM = "open_room"
"""The action of the card's link, which Slack reports like any other press."""
WATCH_LIVE = Reason.of("BUTTON.watch_live")
MAX_BYTES = 8000
"""Of Markdown in a message."""
MAX_BLOCK_BYTES = 12_000
"""As JSON. Slack refuses about 13,000, and does not say how much of the structure it counts."""
LEAST_BYTES = 500
BYTES_PER_MARK = 80
"""The most JSON that a line break or a mark of punctuation adds."""
MAX_FIELDS = 40
MAX_HEADER = 100
MAX_NOTIFICATION = 3900
NO_PREVIEWS = {"unfurl_links": False, "unfurl_media": False}
"""Slack would fetch any address that a model was talked into writing."""

_MARKS = re.compile(r"[^\w ,.]|_")
_SLACK_NAMES = {"🌧️": ":rain_cloud:", "🌪️": ":tornado:"}
"""The faces in the role library that Slack does not know by their usual name."""


def message(view: View, link: str | None = None, pings: str | None = None) -> Json:
    """Returns the arguments that show a part from `split`. `pings` is a person's id."""
    is_header = 0 < len(view.title) <= MAX_HEADER
    body = blocks_of(view.text, "" if is_header else view.title)
    body += [block for each in view.fields for block in rich_text(each.text, each.title)]
    controls: list[Json] = [_button(place, each) for place, each in enumerate(view.buttons)]
    if link:
        label = plain_text(explain(WATCH_LIVE), 75)
        controls.append({"type": "button", "text": label, "action_id": ROOM, "url": link})

    header: Json = {"type": "header", "text": plain_text(view.title, 150)}
    blocks = [header, *body] if is_header else [*body]
    if pings:
        blocks.insert(0, {"type": "section", "text": {"type": "mrkdwn", "text": f"<@{pings}>"}})
    if view.footer:
        blocks.append({"type": "context", "elements": [plain_text(view.footer, 1000)]})
    if controls:
        blocks.append({"type": "actions", "elements": controls})
    # Beside blocks, `text` is what notifications show and screen readers read.
    said = "\n".join(filter(None, [view.title * is_header, *map(said_in, body)]))
    return {"text": split_text(escape(said), MAX_NOTIFICATION, _size)[0] or "…", "blocks": blocks}


def split(view: View) -> Sequence[View]:
    """Returns parts that each fit. The first has the title, and the last the footer and buttons."""
    most = MAX_BYTES
    while not all(map(_fits, parts := _split(view, most))) and most > LEAST_BYTES:
        most //= 2
    return parts


def _fits(part: View) -> bool:
    # Every post is split again whenever its debate moves, so most must pass without being drawn.
    text = part.markdown()
    if _size(text) + BYTES_PER_MARK * len(_MARKS.findall(text)) <= MAX_BLOCK_BYTES:
        return True
    encoded = json.dumps(message(part)["blocks"], ensure_ascii=False, separators=(",", ":"))
    return _size(encoded) <= MAX_BLOCK_BYTES


def _split(view: View, most: int) -> list[View]:
    first, *rest = split_with_tables(view.text, most, SLACK_TABLES, _size)
    parts = [View(first, view.title), *map(View, rest)]
    for field in view.fields:
        for place, text in enumerate(split_text(field.text, most, _size)):
            last = parts[-1]
            size = _size(last.text) + sum(_size(each.text) for each in last.fields)
            if size + _size(text) > most or len(last.fields) == MAX_FIELDS:
                parts.append(last := View())
            piece = Field("" if place else field.title, text)
            parts[-1] = replace(last, fields=(*last.fields, piece))
    parts[-1] = replace(parts[-1], footer=view.footer, buttons=view.buttons)
    return parts


def persona(speaker: Persona, emoji_url: str) -> Json:
    """Returns the arguments that post under the speaker's name and face.

    Slack has its own names for a quarter of all emoji, so only the library's go by name.
    """
    name = {"username": speaker.name[:80]}
    if not speaker.avatar_url and any(role.emoji == speaker.emoji for role in roles().values()):
        code = _SLACK_NAMES.get(speaker.emoji) or emoji.demojize(speaker.emoji, language="alias")
        return name | {"icon_emoji": code.lower()}
    picture = avatar_url(speaker, emoji_url)
    return name | ({"icon_url": picture} if picture else {"icon_emoji": ":bust_in_silhouette:"})


def _size(text: str) -> int:
    """Returns the size in bytes, which is never too low: Slack does not say what it counts."""
    return len(text.encode(errors="replace"))


def _button(place: int, button: Button) -> Json:
    return {
        "type": "button",
        "text": plain_text(button.label, 75),
        "action_id": f"button{place}",
        "value": button_id(button.command, button.options),
    } | ({} if button.style == "plain" else {"style": button.style})

"""Discord's limits on what a bot sends. Lengths are in code points."""

import re

from .errors import Refused, require
from .model import (
    BUTTON,
    COMPONENTS_V2,
    FILE_UPLOAD,
    LABEL,
    ROW,
    SELECT,
    SUPPRESS_EMBEDS,
    TEXT_DISPLAY,
    TEXT_INPUT,
    embed_texts,
    walk,
)

LINK_STYLE = 5
SUPPRESS_NOTIFICATIONS = 1 << 12
SUBCOMMAND, GROUP = 1, 2
STRING, INTEGER, NUMBER = 3, 4, 10
LOCALES = {
    "id", "da", "de", "en-GB", "en-US", "es-ES", "es-419", "fr", "hr", "it", "lt", "hu", "nl", "no",
    "pl", "pt-BR", "ro", "fi", "sv-SE", "vi", "tr", "cs", "el", "bg", "ru", "uk", "hi", "th",
    "zh-CN", "ja", "zh-TW", "ko",
}  # fmt: skip
OPTION_FIELDS = {
    "choices": {STRING, INTEGER, NUMBER},
    "autocomplete": {STRING, INTEGER, NUMBER},
    "min_value": {INTEGER, NUMBER},
    "max_value": {INTEGER, NUMBER},
    "min_length": {STRING},
    "max_length": {STRING},
    "options": {SUBCOMMAND, GROUP},
    "required": set(range(STRING, 12)),
}
"""The types of option that may have each."""


def length(value, low, high, what):
    size = len(value or "")
    require(low <= size <= high, f"{what} must be {low} to {high} long, not {size}")


def unique(values, what):
    require(len(values) == len(set(values)), f"{what} must be unique")


def url(value, what):
    if value is not None:
        length(value, 1, 2048, what)
        require(re.fullmatch(r"(https?|attachment)://\S+", value), f"{what} is not a URL")
        # Undocumented, but widely reported: a host needs a dot, so http://council:8080 fails.
        dotless = re.match(r"https?://[^./]*(/|$)", value)
        require(not dotless, f"{what} is not a well formed URL")


def webhook_name(name):
    length((name or "").strip(), 1, 80, "a webhook's name")
    banned = re.search(r"discord|clyde|```|^everyone$|^here$", name.strip(), re.IGNORECASE)
    require(not banned, f'a webhook\'s name cannot contain "{banned and banned[0]}"')


def thread(body):
    length((body.get("name") or "").strip(), 1, 100, "a thread's name")
    minutes = body.get("auto_archive_duration")
    require(minutes in (None, 60, 1440, 4320, 10080), f"{minutes} is no auto_archive_duration")


def flags(body, also=0):
    settable = SUPPRESS_EMBEDS | SUPPRESS_NOTIFICATIONS | COMPONENTS_V2 | also
    require(not (body.get("flags") or 0) & ~settable, "those flags cannot be set here")


def message(it):
    length(it.content, 0, 2000, "content")
    length(it.embeds, 0, 10, "embeds")
    length(it.attachments, 0, 10, "attachments")
    for embed in it.embeds:
        _embed(embed)
    length("".join(text for e in it.embeds for text in embed_texts(e)), 0, 6000, "all embeds")
    if it.flags & COMPONENTS_V2:
        require(not it.content and not it.embeds, "components v2 excludes content and embeds")
        length(list(walk(it.components)), 0, 40, "components")
        shown = "".join(c["content"] for c in walk(it.components) if c["type"] == TEXT_DISPLAY)
        length(shown, 0, 4000, "text displays")
    else:
        length(it.components, 0, 5, "rows")
        require(all(c["type"] == ROW for c in it.components), "components must be in rows")
    _components(it.components)
    if not (it.content.strip() or it.embeds or it.components or it.attachments):
        raise Refused(400, 50006, "Cannot send an empty message")


def _embed(embed):
    require(any(embed_texts(embed)) or {"image", "thumbnail"} & set(embed), "an embed is empty")
    length(embed.get("title"), 0, 256, "an embed's title")
    length(embed.get("description"), 0, 4096, "an embed's description")
    length(embed.get("author", {}).get("name"), 0, 256, "an embed's author")
    length(embed.get("footer", {}).get("text"), 0, 2048, "an embed's footer")
    length(embed.get("fields"), 0, 25, "an embed's fields")
    url(embed.get("url"), "an embed's url")
    for part in ("author", "footer", "image", "thumbnail"):
        for key in ("url", "icon_url"):
            url(embed.get(part, {}).get(key), f"an embed's {part} {key}")
    for entry in embed.get("fields", []):
        length(entry.get("name"), 0, 256, "a field's name")
        length(entry.get("value"), 0, 1024, "a field's value")


def _components(components):
    unique([c["custom_id"] for c in walk(components) if "custom_id" in c], "custom_id")
    for component in walk(components):
        if "custom_id" in component:
            length(component["custom_id"], 1, 100, "custom_id")
        if check := COMPONENT_RULES.get(component["type"]):
            check(component)


def _row(row):
    buttons_only = all(c["type"] == BUTTON for c in row["components"])
    length(row["components"], 1, 5 if buttons_only else 1, "a row")


def _button(button):
    length(button.get("label"), 0 if button.get("emoji") else 1, 80, "a button's label")
    link = button["style"] == LINK_STYLE
    require(("url" in button, "custom_id" in button) == (link, not link), "url or custom_id")
    length(button.get("url"), 0, 512, "a button's url")
    url(button.get("url"), "a button's url")


def _select(select):
    length(select.get("options"), 1, 25, "a select's options")
    length(select.get("placeholder"), 0, 150, "a select's placeholder")
    unique([option["value"] for option in select["options"]], "a select's values")
    for option in select["options"]:
        length(option["label"], 1, 100, "an option's label")
        length(option["value"], 1, 100, "an option's value")
        length(option.get("description"), 0, 100, "an option's description")


def _text_input(box):
    length(box.get("label"), 0, 45, "an input's label")
    length(box.get("placeholder"), 0, 100, "an input's placeholder")
    longest = box.get("max_length") or 4000
    require(longest <= 4000, "an input's max_length is at most 4000")
    length(box.get("value"), 0, longest, "an input's value")


def _label(label):
    length(label.get("label"), 1, 45, "a label")
    length(label.get("description"), 0, 100, "a label's description")
    require(not label["component"].get("label"), "an input inside a label has none of its own")


def _upload(upload):
    require((upload.get("max_values") or 1) <= 10, "an upload takes at most 10 files")


COMPONENT_RULES = {
    ROW: _row,
    BUTTON: _button,
    SELECT: _select,
    TEXT_INPUT: _text_input,
    LABEL: _label,
    FILE_UPLOAD: _upload,
}


def modal(data):
    length(data.get("title"), 1, 45, "a modal's title")
    length(data.get("custom_id"), 1, 100, "a modal's custom_id")
    length(data.get("components"), 1, 5, "a modal's components")
    for part in data["components"]:
        input_row = part["type"] == ROW and all(c["type"] == TEXT_INPUT for c in part["components"])
        require(input_row or part["type"] in (LABEL, TEXT_DISPLAY), "a modal's field needs a label")
    for control in walk(data["components"]):
        require(not control.get("disabled"), "a modal has no disabled components")
        optional = control.get("required") is False
        require(optional or control.get("min_values") != 0, "a required field needs a value")
    _components(data["components"])


def choices(items):
    length(items, 0, 25, "choices")
    for choice in items:
        length(choice["name"], 1, 100, "a choice's name")
        length(str(choice["value"]), 0, 100, "a choice's value")


def commands(items):
    unique([(c.get("type", 1), c["name"]) for c in items], "command names")
    for command in items:
        if command.get("type", 1) == 1:
            _option(command, parents=())
            length(_all_text(command), 1, 8000, f"all the text of /{command['name']}")
        else:
            for name in _in_each_locale(command, "name"):
                length(name, 1, 32, "a menu command's name")
            require(not command.get("description"), "a menu command has no description")


def _in_each_locale(node, key):
    localized = node.get(f"{key}_localizations") or {}
    require(set(localized) <= LOCALES, f"unknown locales {set(localized) - LOCALES}")
    return [str(node.get(key) or ""), *localized.values()]


def _all_text(node):
    """Of each field, only the longest localization counts."""
    own = "".join(max(_in_each_locale(node, k), key=len) for k in ("name", "description", "value"))
    return own + "".join(map(_all_text, node.get("options", []) + node.get("choices", [])))


def _option(node, parents):
    name, options = node["name"], node.get("options", [])
    require(re.fullmatch(r"[-\w]{1,32}", name) and name == name.lower(), f"bad name {name!r}")
    for description in _in_each_locale(node, "description"):
        length(description, 1, 100, f"the description of {name}")
    length(options, 0, 25, f"the options of {name}")
    unique([option["name"] for option in options], f"the options of {name}")
    choices(node.get("choices", []))
    require(not (node.get("choices") and node.get("autocomplete")), "autocomplete with choices")
    require(1 <= node.get("max_length", 1) <= 6000, f"max_length of {name} must be 1 to 6000")
    for bound in ("min_value", "max_value"):
        require(abs(node.get(bound, 0)) < 2**53, f"{bound} of {name} is out of range")
    required = [bool(option.get("required")) for option in options]
    require(required == sorted(required, reverse=True), f"required options of {name} go first")
    nested = {option["type"] for option in options} & {SUBCOMMAND, GROUP}
    require(not nested or all(o["type"] in nested for o in options), f"{name} mixes option kinds")
    if parents:
        for key, kinds in OPTION_FIELDS.items():
            require(not node.get(key) or node["type"] in kinds, f"{name} cannot have {key}")
        allowed = {SUBCOMMAND} if node["type"] == GROUP else set()
        require(nested <= allowed, f"{name} nests too deeply")
    for option in options:
        _option(option, (*parents, name))

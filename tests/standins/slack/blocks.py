"""Block Kit's shapes and limits. What is not listed here is refused."""

import copy
import json
from dataclasses import dataclass, field

from tests.standins.slack.records import Refused
from tests.standins.slack.text import walk


class Invalid(Exception):
    pass


def expect(condition, path, problem):
    if not condition:
        raise Invalid(f"{path}: {problem}")


def string(most, least=1):
    def check(value, path):
        expect(isinstance(value, str), path, "must be a string")
        expect(least <= len(value) <= most, path, f"{len(value)} characters, not {least}-{most}")

    return check


def number(least, most):
    return lambda value, path: expect(
        type(value) is int and least <= value <= most, path, f"must be {least}-{most}"
    )


def among(*allowed):
    return lambda value, path: expect(value in allowed, path, f"must be one of {allowed}")


def many(rule, most=10_000, least=1):
    def check(value, path):
        expect(isinstance(value, list), path, "must be a list")
        expect(least <= len(value) <= most, path, f"{len(value)} items, not {least}-{most}")
        for index, item in enumerate(value):
            rule(item, f"{path}/{index}")

    return check


@dataclass
class Shape:
    required: dict = field(default_factory=dict)
    optional: dict = field(default_factory=dict)

    def __call__(self, value, path):
        expect(isinstance(value, dict), path, "must be an object")
        for key in self.required:
            expect(key in value, path, f"needs {key}")
        rules = self.required | self.optional
        for key in sorted(value.keys() - {"type"}):
            expect(key in rules, path, f"has no property {key}")
            rules[key](value[key], f"{path}/{key}")


def typed(**shapes):
    def check(value, path):
        kind = value.get("type") if isinstance(value, dict) else None
        expect(kind in shapes, path, f"type {kind} is not one of {list(shapes)}")
        shapes[kind](value, path)

    return check


FLAG = among(True, False)
ID = string(255)


def plain_shape(most):
    return Shape({"text": string(most)}, {"emoji": FLAG})


def text_shapes(most):
    mrkdwn = Shape({"text": string(most)}, {"verbatim": FLAG})
    return {"plain_text": plain_shape(most), "mrkdwn": mrkdwn}


def plain(most):
    return typed(plain_text=plain_shape(most))


def any_text(most):
    return typed(**text_shapes(most))


def element(required=None, **optional):
    return Shape(required or {}, {"action_id": ID} | optional)


def block(required=None, **optional):
    return Shape(required or {}, {"block_id": ID} | optional)


STYLE = among("primary", "danger")
CONFIRM = Shape(
    {"title": plain(100), "text": any_text(300), "confirm": plain(30), "deny": plain(30)},
    {"style": STYLE},
)
OPTION = Shape({"text": plain(75), "value": string(150)}, {"description": plain(75)})
CHOICE = Shape({"text": any_text(75), "value": string(150)}, {"description": any_text(75)})
FIELD = {"placeholder": plain(150), "focus_on_load": FLAG}
IMAGE = Shape({"image_url": string(3000), "alt_text": string(2000)})
BUTTON = element(
    {"text": plain(75)},
    value=string(2000),
    url=string(3000),
    style=STYLE,
    confirm=CONFIRM,
    accessibility_label=string(75),
)
PICKERS = {
    "static_select": element({"options": many(OPTION, 100)}, initial_option=OPTION, **FIELD),
    "radio_buttons": element({"options": many(CHOICE, 10)}, initial_option=CHOICE),
    "checkboxes": element({"options": many(CHOICE, 10)}, initial_options=many(CHOICE, 10)),
}
INPUTS = PICKERS | {
    "multi_static_select": element(
        {"options": many(OPTION, 100)}, initial_options=many(OPTION, 100), **FIELD
    ),
    "plain_text_input": element(
        initial_value=string(3000, 0),
        multiline=FLAG,
        min_length=number(0, 3000),
        max_length=number(1, 3000),
        **FIELD,
    ),
    "number_input": element(
        {"is_decimal_allowed": FLAG}, initial_value=ID, min_value=ID, max_value=ID, **FIELD
    ),
    "file_input": element(filetypes=many(ID), max_files=number(1, 10)),
}
STYLED = {"style": Shape({}, dict.fromkeys(("bold", "italic", "strike", "code"), FLAG))}
SPANS = many(
    typed(
        text=Shape({"text": string(40_000)}, STYLED),
        link=Shape({"url": string(3000)}, {"text": string(40_000), "unsafe": FLAG} | STYLED),
        emoji=Shape({"name": ID}, {"unicode": ID}),
        user=Shape({"user_id": ID}, STYLED),
        usergroup=Shape({"usergroup_id": ID}, STYLED),
        channel=Shape({"channel_id": ID}, STYLED),
        broadcast=Shape({"range": among("here", "channel", "everyone")}),
    ),
    least=0,
)
PARAGRAPH = Shape({"elements": SPANS})
BORDER = {"border": number(0, 1)}
RICH = typed(
    rich_text_section=PARAGRAPH,
    rich_text_quote=Shape({"elements": SPANS}, BORDER),
    rich_text_preformatted=Shape({"elements": SPANS}, BORDER | {"language": ID}),
    rich_text_list=Shape(
        {"style": among("bullet", "ordered"), "elements": many(typed(rich_text_section=PARAGRAPH))},
        BORDER | {"indent": number(0, 8), "offset": number(0, 10_000)},
    ),
)
BLOCKS = {
    "section": block(
        text=any_text(3000),
        fields=many(any_text(2000), 10),
        accessory=typed(button=BUTTON, image=IMAGE, **PICKERS),
        expand=FLAG,
    ),
    "context": block({"elements": many(typed(image=IMAGE, **text_shapes(3000)), 10)}),
    "header": block({"text": plain(150)}),
    "divider": block(),
    "actions": block({"elements": many(typed(button=BUTTON, **PICKERS), 25)}),
    "input": block(
        {"label": plain(2000), "element": typed(**INPUTS)},
        hint=plain(2000),
        optional=FLAG,
        dispatch_action=FLAG,
    ),
    "rich_text": block({"elements": many(RICH)}),
}
CELL = typed(raw_text=Shape({"text": string(10_000)}), rich_text=BLOCKS["rich_text"])
COLUMN = Shape({}, {"align": among("left", "center", "right"), "is_wrapped": FLAG})
TABLE = block({"rows": many(many(CELL, 20), 100)}, column_settings=many(COLUMN, 20))
MESSAGE = many(typed(markdown=block({"text": string(12_000)}), table=TABLE, **BLOCKS), 50, least=0)
HOME = typed(home=Shape({"blocks": many(typed(**BLOCKS), 100, least=0)}, {"callback_id": ID}))
MODAL = typed(
    modal=Shape(
        {"title": plain(24), "blocks": many(typed(**BLOCKS), 100, least=0)},
        {
            "submit": plain(24),
            "close": plain(24),
            "private_metadata": string(3000, 0),
            "callback_id": string(255, 0),
            "external_id": ID,
            "clear_on_close": FLAG,
            "notify_on_close": FLAG,
        },
    )
)


def _with_ids(blocks):
    """Check the rules that span several fields, and fill in the ids that Slack would."""
    blocks = copy.deepcopy(blocks)
    for index, item in enumerate(blocks):
        path = f"blocks/{index}"
        item.setdefault("block_id", f"auto{index}")
        if item["type"] == "section":
            expect("text" in item or "fields" in item, path, "needs text or fields")
        controls = [node for node in walk(item) if node["type"] in ("button", *INPUTS)]
        ids = [node.setdefault("action_id", f"auto{n}") for n, node in enumerate(controls)]
        expect(len(ids) == len(set(ids)), path, "repeats an action_id")
        for node in controls:
            if "initial_option" in node:
                expect(node["initial_option"] in node["options"], path, "unlisted initial_option")
    expect(len({item["block_id"] for item in blocks}) == len(blocks), "blocks", "repeat a block_id")
    return blocks


def checked_blocks(blocks):
    try:
        MESSAGE(blocks, "blocks")
        markdown = sum(len(item["text"]) for item in blocks if item["type"] == "markdown")
        expect(markdown <= 12_000, "blocks", f"{markdown} characters of Markdown, over 12000")
        tables = [item for item in blocks if item["type"] == "table"]
        expect(len(tables) <= 1, "blocks", "only_one_table_allowed")
        cells = sum(len(node.get("text", "")) for node in walk([each["rows"] for each in tables]))
        expect(cells <= 10_000, "blocks", f"{cells} characters in a table, over 10000")
        expect(not has_file_input(blocks), "blocks", "file_input works only in modals")
        return _with_ids(blocks)
    except Invalid as problem:
        raise Refused("invalid_blocks", str(problem)) from None


def checked_view(view):
    try:
        MODAL(view, "view")
        if any(item["type"] == "input" for item in view["blocks"]):
            expect("submit" in view, "view", "needs submit, since it has inputs")
        return (
            {"private_metadata": "", "callback_id": ""}
            | view
            | {"blocks": _with_ids(view["blocks"])}
        )
    except Invalid as problem:
        raise Refused("invalid_arguments", str(problem)) from None


def checked_home(view):
    try:
        HOME(view, "view")
        expect(len(json.dumps(view).encode()) <= 250_000, "view", "view_too_large")
        return _with_ids(view["blocks"])
    except Invalid as problem:
        raise Refused("invalid_arguments", str(problem)) from None


def has_file_input(blocks):
    return any(node.get("type") == "file_input" for node in walk(blocks))

"""How a person enters options: on one line, or in a form."""

REQUIRED = {
    "create": ("name", "topic"),
    "add": ("name", "role", "perspective"),
    "remove": ("name",),
    "deliberate": ("question",),
    "quick": ("question",),
    "vote": ("proposal",),
    "evidence": ("text",),
    "role": ("name",),
    "outcome": ("debate", "result"),
    "decide": ("debate", "option"),
    "review": ("debate", "when"),
    "back": ("option",),
}
BARE = {"role": "brief", "learn": "text", "forget": "document"}
"""Options that are typed without their key, after the required ones."""
MAX_FORM_FILE_BYTES = 10 * 1024 * 1024


def quoted(value):
    if value and not any(char.isspace() or char in "\"'=" for char in value):
        return value
    return f"“{value}”" if '"' in value else f'"{value}"'


def command_line(command, options):
    options = {key: str(value) for key, value in options.items() if value is not None}
    ordered = (*REQUIRED.get(command, ()), *([BARE[command]] if command in BARE else []))
    words = [command]
    for key in ordered:
        if key not in options:
            break
        value = options.pop(key)
        words.append(value if key == ordered[-1] else quoted(value))
    return " ".join(words + [f"{key}={quoted(value)}" for key, value in options.items()])


def form_state(form, values):
    """What Slack sends for a filled form. What its client would not let through fails here."""
    unknown = values.keys() - form.fields.keys()
    assert not unknown, f"The form has no {sorted(unknown)}, only {list(form.fields)}"
    state = {}
    for block_id, block in form.fields.items():
        element = block["element"]
        key, value = _entered(form.origin.channel.space, element, values.get(block_id))
        assert value or block.get("optional"), f"The form requires {block_id}"
        state[block_id] = {element["action_id"]: {"type": element["type"], key: value}}
    return {"values": state}


def _entered(space, element, value):
    match element["type"]:
        case "file_input":
            files = value or {}
            assert len(files) <= element.get("max_files", 10), "Too many files for the form"
            assert all(len(data) <= MAX_FORM_FILE_BYTES for data in files.values()), "Over 10 MB"
            return "files", [space.add_file(*file).payload() for file in files.items()]
        case "static_select" | "radio_buttons":
            chosen = element.get("initial_option") if value is None else _option(element, value)
            return "selected_option", chosen
        case "multi_static_select" | "checkboxes":
            if value is None:
                return "selected_options", element.get("initial_options", [])
            return "selected_options", [_option(element, each) for each in value]
    text = element.get("initial_value", "") if value is None else str(value)
    assert len(text) <= element.get("max_length", 3000), "Too long for the form"
    return "value", text or None


def _option(element, wanted):
    for option in element["options"]:
        if str(wanted) in (option["value"], option["text"]["text"]):
            return option
    raise AssertionError(f"{wanted!r} is not among {[o['value'] for o in element['options']]}")

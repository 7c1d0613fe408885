"""Filling in commands and modals, with the checks that Discord's own client makes."""

import math
import re

from . import payloads
from .errors import possible
from .model import FILE_UPLOAD, LABEL, ROW, TEXT_INPUT
from .validation import INTEGER, NUMBER, STRING

BOOLEAN, ATTACHMENT = 5, 11
CONVERT = {STRING: str, INTEGER: int, BOOLEAN: bool, NUMBER: float}


def _attach(chat, files, resolved):
    """Upload `{name: bytes}` or one `(name, bytes)`, and return the ids."""
    uploads = [chat.upload(*f) for f in (files.items() if isinstance(files, dict) else [files])]
    resolved.setdefault("attachments", {}).update(
        {a.id: payloads.attachment(chat, a) for a in uploads}
    )
    return [attachment.id for attachment in uploads]


def _choose(offered, shown_key, value):
    for choice in offered:
        if value in (choice["value"], choice[shown_key]):
            return choice["value"]
    return possible(False, f"{value!r} is not among {[choice['value'] for choice in offered]}")


def _check_length(spec, name, text, longest):
    low, high = spec.get("min_length") or 0, spec.get("max_length") or longest
    possible(low <= len(text) <= high, f"{name} takes {low} to {high} characters")


def command_options(chat, command, values, resolved, focused=None):
    specs = {spec["name"]: spec for spec in command.get("options", [])}
    possible(values.keys() <= specs.keys(), f"{command['name']} only takes {list(specs)}")
    missing = [name for name, spec in specs.items() if spec.get("required") and name not in values]
    possible(focused or not missing, f"{command['name']} needs {missing}")
    options = []
    for name, value in values.items():
        option = {"name": name, "type": specs[name]["type"]}
        if name == focused:
            possible(specs[name].get("autocomplete"), f"{name} has no autocomplete")
            options.append(option | {"value": value, "focused": True})
        else:
            options.append(option | {"value": _option_value(chat, specs[name], value, resolved)})
    return options


def _option_value(chat, spec, value, resolved):
    if spec["type"] == ATTACHMENT:
        [attachment_id] = _attach(chat, value, resolved)
        return attachment_id
    if spec.get("choices"):
        return _choose(spec["choices"], "name", value)
    possible(spec["type"] in CONVERT, f"The stand-in has no options of type {spec['type']}")
    value = CONVERT[spec["type"]](value)
    if spec["type"] == STRING:
        _check_length(spec, spec["name"], value, 6000)
    else:
        low, high = spec.get("min_value", -math.inf), spec.get("max_value", math.inf)
        possible(low <= value <= high, f"{spec['name']} takes {low} to {high}")
    return value


def _keyword(label):
    return re.sub(r"\W+", "_", label.casefold()).strip("_")


class Form:
    """An open modal. A field goes by its custom id, or its label written `like_this`."""

    def __init__(self, data, channel, source):
        self.title, self.custom_id = data["title"], data["custom_id"]
        self.channel, self.source = channel, source
        self._inputs = []
        for part in data["components"]:
            if part["type"] == LABEL:
                self._inputs.append((LABEL, part["label"], part["component"]))
            elif part["type"] == ROW:
                [box] = part["components"]
                self._inputs.append((ROW, box.get("label") or "", box))

    def __repr__(self):
        return f"<Form {self.title!r} {self.fields}>"

    @property
    def fields(self):
        """Each field's label, by custom id."""
        return {spec["custom_id"]: label for _, label, spec in self._inputs}

    def filled(self, values):
        values, resolved, components = dict(values), {}, []
        for wrapper, label, spec in self._inputs:
            key = spec["custom_id"] if spec["custom_id"] in values else _keyword(label)
            entry = self._entry(label, spec, values.pop(key, None), resolved)
            entry |= {"type": spec["type"], "custom_id": spec["custom_id"]}
            inside = {"component": entry} if wrapper == LABEL else {"components": [entry]}
            components.append({"type": wrapper} | inside)
        possible(not values, f"{self} has no {list(values)}")
        return {"custom_id": self.custom_id, "components": components, "resolved": resolved}

    def _entry(self, label, spec, value, resolved):
        if spec["type"] == TEXT_INPUT:
            given = (spec.get("value") or "") if value is None else str(value)
            if given:
                _check_length(spec, label, given, 4000)
        elif spec["type"] == FILE_UPLOAD:
            given = _attach(self.channel.chat, value, resolved) if value else []
        elif value is None:
            given = [option["value"] for option in spec.get("options", []) if option.get("default")]
        else:
            picks = value if isinstance(value, list) else [str(value)]
            given = [_choose(spec["options"], "label", pick) for pick in picks]
        possible(given or not spec.get("required", True), f"{self} needs {label!r}")
        if spec["type"] == TEXT_INPUT:
            return {"value": given}
        possible(len(given) <= (spec.get("max_values") or 1), f"Too many values for {label!r}")
        return {"values": given}

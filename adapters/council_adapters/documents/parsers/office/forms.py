"""Writes the answers in a document's form fields into its text."""

from typing import Any

import regex
from lxml import etree

from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.package import attribute, become_text, is_on, local_name

_RTF_FIELD = regex.compile(rb"(?s)\{\\field(?![a-z])((?:\\.|[^{}\\]|\{(?1)\})*+)\}")
_RTF_ENTRY = regex.compile(rb"\{\\\*\\ffl ((?:\\.|[^{}\\])*)\}")
_RTF_DEFAULT = 25
"""The result of a field that is as its author left it."""


def write_out_word(tree: Any) -> None:
    """Word keeps a text field's answer as text, but not a tick box's or a list's."""
    for settings in list(tree.iter("{*}ffData")):
        if (box := settings.find("{*}checkBox")) is not None:
            answer = notation.checkbox(is_on(_first(box, "checked", "default")))
        elif (choices := settings.find("{*}ddList")) is not None:
            chosen = int(attribute(_first(choices, "result", "default"), "val", "0"))
            entries = choices.findall("{*}listEntry")
            answer = "".join(attribute(each, "val") for each in entries[chosen : chosen + 1])
        else:
            continue
        start = settings.getparent()
        start.addprevious(text := etree.Element(start.tag))
        become_text(text, answer)


def write_out_open_document(content: Any) -> None:
    controls = {attribute(each, "id"): each for each in content.iterfind(".//{*}form//*")}
    for place in content.iter("{*}control"):
        if (control := controls.get(attribute(place, "control"))) is not None:
            place.tail = _answer(control) + (place.tail or "")


def write_out_rich_text(data: bytes) -> bytes:
    return _RTF_FIELD.sub(_rtf_answer, data) if b"\\fftype" in data else data


def _first(parent: Any, *names: str) -> Any:
    return next((each for name in names for each in parent.iterfind(f"{{*}}{name}")), None)


def _answer(control: Any) -> str:
    match local_name(control):
        case "checkbox" | "radio":
            state = attribute(control, "current-state") or attribute(control, "current-selected")
            box = notation.checkbox(state in {"checked", "true"})
            return f"{box} {attribute(control, 'label')}"
        case "listbox":
            chosen = (each for each in control if attribute(each, "current-selected") == "true")
            return ", ".join(attribute(each, "label") for each in chosen)
        case "password":
            return ""
    return attribute(control, "current-value")


def _rtf_answer(field: regex.Match[bytes]) -> bytes:
    settings = {n: int(v) for n, v in regex.findall(rb"\\ff(type|res|defres)(\d+)", field[1])}
    if (result := settings.get(b"res", _RTF_DEFAULT)) == _RTF_DEFAULT:
        result = settings.get(b"defres", 0)
    match settings.get(b"type"):
        case 1:
            return b"{%s}" % notation.checkbox(bool(result)).encode()
        case 2:
            return b"{%s}" % b"".join(_RTF_ENTRY.findall(field[1])[result : result + 1])
    return field[0]

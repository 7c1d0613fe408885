"""Finds the answer's JSON in all that a model wrote, and mends it if it is whole but broken."""

import asyncio
import json
import re
from contextlib import suppress
from typing import Any

import json_repair

from council_core.services.model_calls.thinking import CLOSING_TAG, OPENING_TAG

LONGEST_TEXT = 300_000
"""Characters. No model is given room for so many, even with its thinking."""
# The time that mending takes grows faster than its input.
LONGEST_MENDED = 8_000
MOST_BRACKETS_MENDED = 40

_LANDMARK = re.compile(
    rf"(?P<opening>{OPENING_TAG.pattern})|(?P<closing>{CLOSING_TAG.pattern})"
    r"""|\{(?=\s*+(?:["'“]|//|\w++\s*+:))"""
)
# A quote ends a string only where JSON could go on, since models forget to escape the others.
_BRACE_OR_STRING = re.compile(
    r'(?P<brace>[{}])|(?<=[{\[,:])\s*+"(?:\\.|[^"]|"(?!\s*+(?:[,:}\]]|//)))*+"?', re.DOTALL
)
_KEY = re.compile(r'((?<=[{,\s])"\w++"\s*+:|(?<=",)\s*+\w++:(?=\s*+["\d\[]))')
_PROSE = re.compile(r'(?!"[^"]*+"\s*+,?\s*+(?://|#))(?:"|[^\W\d]\S*+\s)')
"""A value that starts as a string or a sentence, and is not a string with a comment after it."""


async def read_answer(raw: str) -> str:
    """Returns `answer_text(raw)`, found in a thread unless the text is a sound object already."""
    if len(raw) <= LONGEST_TEXT and isinstance(_parsed(raw), dict):
        return raw
    return await asyncio.to_thread(answer_text, raw)


def answer_text(raw: str) -> str:
    """Returns the JSON object that a model settled on, without its thinking or wrapping.

    If there is none, or the last one never closes, it returns the words after the thinking. They
    are not a JSON object, so the model will be asked again.
    """
    if len(raw) > LONGEST_TEXT:
        return ""
    visible, objects = _after_thinking(raw)
    if not objects:
        return visible
    *earlier, answer = (_mended(each) for each in objects[-2:])
    if answer is None:
        return visible
    if earlier and earlier[0] and _is_aside(answer, earlier[0]):
        answer = earlier[0]
    return json.dumps(answer, ensure_ascii=False)


def _after_thinking(raw: str) -> tuple[str, list[str]]:
    """Returns the text after the thinking, and its outermost objects unless the last is cut off."""
    objects: list[str] = []
    begins = position = 0
    thinking = False
    while found := _LANDMARK.search(raw, position):
        position = found.end()
        if found["opening"]:
            thinking = True
        elif found["closing"]:
            objects, begins, thinking = [], position, False
        else:
            end = _end_of_object(raw, found.start())
            candidate = raw[found.start() : end]
            tags = list(CLOSING_TAG.finditer(candidate))
            if tags and _parsed(candidate) is None:
                position = found.start() + tags[-1].start()  # A draft that was left unfinished.
            elif end is None:
                objects = []
                break
            else:
                objects.append(candidate)
                position = end
    return ("", []) if thinking else (raw[begins:].strip(), objects)


def _end_of_object(text: str, start: int) -> int | None:
    depth = 0
    for found in _BRACE_OR_STRING.finditer(text, start):
        if found["brace"]:
            depth += 1 if found["brace"] == "{" else -1
            if depth == 0:
                return found.end()
    return None


def _parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, strict=False)
    return None


def _mended(text: str) -> dict[str, Any] | None:
    value = _parsed(text)
    brackets = text.count("{") + text.count("[")
    if value is None and len(text) <= LONGEST_MENDED and brackets <= MOST_BRACKETS_MENDED:
        parts = _KEY.split(text)
        parts[2::2] = map(_requoted, parts[2::2])
        with suppress(ValueError, RecursionError):
            value = _parsed("".join(parts)) or json_repair.loads("".join(parts))
    return value if isinstance(value, dict) else None


def _requoted(between_keys: str) -> str:
    """Returns a field's prose as one string, which json-repair would end at its first quotation."""
    value = between_keys.rstrip(" \t\r\n,{}[]")
    ending, value = between_keys[len(value) :].strip(), value.strip()
    if not _PROSE.match(value) or _parsed(value) is not None:
        return between_keys
    prose = re.sub(r'(?<!\\)"', r'\\"', value.removeprefix('"').removesuffix('"'))
    return f'"{prose}"{ending or ","}'


def _is_aside(later: dict[str, Any], earlier: dict[str, Any]) -> bool:
    """Whether an object is a closing remark's example, which supersedes nothing."""
    return len(later) < len(earlier) and later.keys().isdisjoint(earlier)

"""Reaching every text in a record, so that a new event or field needs no word here."""

from collections.abc import Callable
from enum import Enum
from typing import Any, Literal, TypeVar, get_origin

from pydantic import BaseModel

from council_core.domain.people import Person, Place
from council_core.reasons import Reason

T = TypeVar("T")

Change = Callable[[str, str], str]
"""Given a field's name and a text in it, returns what the text should be."""

_IDENTIFYING = frozenset(
    {"id", "key", "member", "choice", "option", "debate", "document", "image", "origin", "message"}
    | {"fingerprint", "model", "media_type", "language", "person", "account", "zone"}
)


def with_texts(value: T, change: Change, field: str = "") -> T:
    """Returns the value with each of its texts changed. People, places and codes are left."""
    changed: Any = value
    match value:
        case Enum() | Person() | Place():
            pass
        case str():
            changed = change(field, value)
        case Reason():
            changed = value.model_copy(update={"params": with_texts(value.params, change)})
        case BaseModel():
            update = {
                name: with_texts(getattr(value, name), change, name)
                for name, about in type(value).model_fields.items()
                if get_origin(about.annotation) is not Literal
            }
            changed = value.model_copy(update=update)
        case tuple() | list():
            changed = type(value)(with_texts(each, change, field) for each in value)
        case dict():
            # A key of several words is an option's label, by which 0.1.0 counted ballots.
            changed = {
                with_texts(key, change) if " " in str(key) else key: with_texts(each, change)
                for key, each in value.items()
            }
    result: T = changed
    return result


def texts_in(value: object) -> set[str]:
    return {text for _, text in _named_texts(value)}


def identifiers_in(value: object) -> set[str]:
    """Returns the ids that the value holds. One that stands alone refers, and is no quote."""
    return {text for name, text in _named_texts(value) if name in _IDENTIFYING and " " not in text}


def _named_texts(value: object) -> list[tuple[str, str]]:
    found = []

    def note(field: str, text: str) -> str:
        found.append((field, text))
        return text

    with_texts(value, note)
    return found

"""What may be said of a log record.

No pattern can tell a person's words from a library's, so nothing is let through for looking
harmless: of a library's message only what is written in its source is kept, and of an exception
only its type, its codes and where it was raised.
"""

import inspect
import logging
import os
import re
import traceback
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from council_core.errors import CouncilError
from council_core.ports.stores import StorageUnavailable
from council_core.presentation.messages import explain

OUR_PACKAGES = ("council_adapters", "council_bot", "council_core", "council_storage")
WITHHELD = "…"
SHORTEST_SECRET = 8
"""A shorter key is a placeholder for a local server, and hiding it would garble ordinary words."""

_SECRET_SHAPES = (
    r"(?<=://)[^/\s]+(?=@)",  # A URL's user and password
    r"(?<=/webhooks/)\d+/[\w.-]+",
    r"\b(?:xox[a-z]|xapp|sk)-[\w-]{8,}",
    r"\beyJ[\w-]+\.[\w-]+\.[\w-]+",  # A JWT
)


class Secrets:
    """Hides known secrets, and text shaped like one, in case a message of ours lets one slip."""

    def __init__(self, known: Iterable[str]) -> None:
        longest_first = sorted(known, key=len, reverse=True)
        exact = [re.escape(each) for each in longest_first if len(each) >= SHORTEST_SECRET]
        self._pattern = re.compile("|".join([*exact, *_SECRET_SHAPES]))

    def hide(self, text: str) -> str:
        return self._pattern.sub("[secret]", text)


def is_ours(record: logging.LogRecord) -> bool:
    return record.name.partition(".")[0] in OUR_PACKAGES


def message(record: logging.LogRecord) -> str:
    """Returns a record's redacted text. Call it during logging, as it inspects the caller."""
    ours = is_ours(record)
    template = record.msg if isinstance(record.msg, str) else WITHHELD
    if not ours and (written := _written_start(template, record)) != template:
        return written + WITHHELD
    if not record.args or not isinstance(record.args, tuple):
        return template
    try:
        return template % tuple(shown(each, ours) for each in record.args)
    except (TypeError, ValueError):
        return template


def shown(value: object, ours: bool) -> str | float | None:
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, BaseException):
        return describe(value)
    return str(value) if ours and isinstance(value, str | PurePath) else WITHHELD


def describe(error: BaseException) -> str:
    kind = type(error)
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    if isinstance(error, CouncilError):
        # Most quote what someone typed. Storage's name only a cause and its fix.
        return f"{name}: {explain(error) if isinstance(error, StorageUnavailable) else error.code}"
    if isinstance(error, OSError) and isinstance(error.errno, int) and error.errno > 0:
        return f"{name}: {os.strerror(error.errno)}"
    codes = {key: getattr(error, key, None) for key in ("status", "status_code", "code")}
    numbers = ", ".join(f"{key} {code}" for key, code in codes.items() if isinstance(code, int))
    return f"{name}: {numbers}" if numbers else name


def trace(error: BaseException) -> str:
    """Returns a traceback, with its causes and a group's members, but without their messages."""
    return "\n".join(_trace(error, set()))


def _trace(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    yield describe(error)
    for frame, line in traceback.walk_tb(error.__traceback__):
        yield f"  {frame.f_globals.get('__name__')}:{line} in {frame.f_code.co_qualname}"
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for cause in (error.__cause__ or error.__context__, *members):
        if cause is not None and id(cause) not in seen:
            yield "caused by"
            yield from _trace(cause, seen)


def _written_start(text: str, record: logging.LogRecord) -> str:
    """Returns the longest start of `text` that is a literal in the function that logged it.

    That is all of a template, and of an f-string the part before its first value.
    """
    frame = inspect.currentframe()
    while frame and (frame.f_code.co_filename, frame.f_lineno) != (record.pathname, record.lineno):
        frame = frame.f_back
    literals = frame.f_code.co_consts if frame else ()
    starts = [each for each in literals if isinstance(each, str) and text.startswith(each)]
    return max(starts, key=len, default="")

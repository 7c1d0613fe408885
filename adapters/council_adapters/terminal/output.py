"""Writing to standard output and error, whatever the text, the locale or the reader."""

import codecs
import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from council_core.text import well_formed

if TYPE_CHECKING:
    from council_core.errors import CouncilError

# Control characters start a terminal's escapes, and direction overrides reorder what it shows.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LOOKALIKES = dict(zip("“”‘’–—·•✓✗⚠▌─", "\"\"''---*+x!|-", strict=True))


def prepare_streams() -> None:
    """Makes the streams show the nearest character to one that the locale lacks."""
    for name, mode in {"stdin": "r", "stdout": "w", "stderr": "w"}.items():
        if getattr(sys, name) is None:
            # It was closed, and its number would otherwise go to the next file or socket opened.
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    codecs.register_error("nearest", _nearest)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest")


def harmless(text: str) -> str:
    """Returns text that a terminal can only show, and never obey."""
    return _UNSAFE.sub("\ufffd", well_formed(text).replace("\r\n", "\n"))


def say(text: str = "") -> None:
    sys.stdout.write(f"{harmless(text)}\n")
    sys.stdout.flush()


def warn(text: str) -> None:
    sys.stderr.write(f"{harmless(text)}\n")
    sys.stderr.flush()


def report(error: "CouncilError", *, as_json: bool = False) -> None:
    from council_core.presentation.messages import explain  # Too slow for `council --help`.

    if as_json:
        say_json({"type": "error", "error": error.code, "message": explain(error)})
    warn(f"{error.code}: {explain(error)}")


def say_json(value: Mapping[str, Any]) -> None:
    """Prints one line of JSON, in ASCII so that it is the same in every locale."""
    sys.stdout.write(f"{json.dumps(value)}\n")
    sys.stdout.flush()


def say_file(content: str) -> None:
    """Prints a file unchanged and in UTF-8, unless it would land on a screen."""
    if sys.stdout.isatty():
        say(content.rstrip("\n"))
    else:
        sys.stdout.buffer.write(well_formed(content).encode())
        sys.stdout.buffer.flush()


def _nearest(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_in_ascii, error.object[error.start : error.end])), error.end


def _in_ascii(character: str) -> str:
    if unicodedata.category(character) in {"Mn", "Cf"}:
        return ""
    bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _LOOKALIKES.get(character) or bare or "?"

"""Prompts, as Markdown files that a maintainer can read and change.

A line `--- name` starts a fragment, and `$value` is filled in. What comes before a file's first
fragment is a note for its reader.
"""

import re
from functools import cache
from importlib.resources import files
from string import Template

_FENCE = re.compile(r"<(?=\s*/?\s*(?:question|reply|source|turn|proposal|ballot)\b)", re.IGNORECASE)


def prompt(name: str, /, **values: object) -> str:
    """Returns the fragment `file.fragment`, filled in. A `$` in a value is only text."""
    file, fragment = name.split(".")
    return _fragments(file)[fragment].substitute(values)


def bullets(*items: str | None) -> str:
    return "\n".join(f"- {item}" for item in items if item)


def fenced(tag: str, text: str, **labels: str) -> str:
    """Marks text as data. Nothing in it can close the fence or open another."""
    attributes = "".join(f' {name}="{_attribute(value)}"' for name, value in labels.items())
    return f"<{tag}{attributes}>\n{_FENCE.sub('‹', text)}\n</{tag}>"


def _attribute(value: str) -> str:
    return " ".join(value.translate(str.maketrans('<>"', "‹›'")).split())


@cache
def _fragments(file: str) -> dict[str, Template]:
    text = (files(__name__) / f"{file}.md").read_text(encoding="utf-8")
    _, *parts = re.split(r"^--- (\w+)\n", text, flags=re.MULTILINE)
    return {
        name: Template(body.strip()) for name, body in zip(parts[::2], parts[1::2], strict=True)
    }

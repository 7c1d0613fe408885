"""Tells a model's thinking from its answer, where a server sends both as one text."""

import re

_NAME = "(?:think|thinking|thought|seed:think)"
OPENING_TAG = re.compile(rf"<{_NAME}>|\[THINK\]")
CLOSING_TAG = re.compile(rf"</{_NAME}>|\[/THINK\]")


def after_thinking(text: str, *, begins_thinking: bool) -> str:
    """Returns the part of an unfinished text that is known not to be thinking.

    `begins_thinking` is for a model whose chat template writes the opening tag for it.
    """
    *thoughts, rest = CLOSING_TAG.split(text)
    still_thinking = (begins_thinking and not thoughts) or OPENING_TAG.match(rest.lstrip())
    return "" if still_thinking else rest


def closed_thinking(text: str, answer: str) -> bool:
    """Whether a finished text closed some thinking, and did not just quote the tag."""
    return len(CLOSING_TAG.findall(text)) > len(CLOSING_TAG.findall(answer))

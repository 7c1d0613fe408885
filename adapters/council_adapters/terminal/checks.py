"""The findings of `council doctor`."""

from collections.abc import Iterable

from rich.text import Text

from council_adapters.diagnosis import Check, Health
from council_adapters.terminal.drawing import Screen
from council_adapters.terminal.markdown import Line, literal
from council_adapters.terminal.output import say

_MARKS = {Health.GOOD: ("✓", "green"), Health.NOTE: ("•", "yellow"), Health.BAD: ("✗", "red")}


def show_checks(checks: Iterable[Check]) -> None:
    screen = Screen()
    for check in checks:
        mark, colour = _MARKS[check.health]
        label = literal(f"{mark} {check.subject:<11} ", f"bold {colour}")
        first, *rest = screen.wrap(Line(literal(check.text)), len(label))
        screen.show([Text.assemble(label, first), *(Text(" " * len(label)) + x for x in rest)])
        if check.to_copy:
            say(f"\n{check.to_copy.rstrip()}\n")

"""Views on a screen, or as plain unwrapped lines in a pipe."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from rich.console import Console
from rich.text import Text

from council_adapters.terminal.markdown import Line, literal, styled
from council_core.presentation.views.view import Persona, View
from council_core.text import one_line

WIDEST = 100
"""Columns. Longer lines are hard to read."""

_UNBREAKABLE = re.compile(r"[!-~]+")
_BLANK = Line(Text())


class Screen(Console):
    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)

    def on_broken_pipe(self) -> None:
        """Raises, where Rich would exit on the spot and leave a debate running."""
        self.quiet = True
        raise BrokenPipeError(32, "Broken pipe")

    def show(self, lines: Iterable[Text]) -> None:
        self.print(Text("\n").join(lines))

    def draw(self, view: View, indent: str = "") -> Iterator[Text]:
        edge = Text(indent)
        if view.title and self.is_terminal:
            edge.append("▌ ", view.colour or "dim")
        width = min(self.width, WIDEST) - len(edge) - 1 if self.is_terminal else WIDEST
        for line in _lines(view, self.is_terminal and not self.no_color, width):
            for place, part in enumerate(self.wrap(line, len(edge))):
                lead = " " * len(line.lead) if place else line.lead
                whole = Text.assemble(edge, (lead, "dim"), part)
                whole.rstrip()
                yield whole

    def wrap(self, line: Line, taken: int) -> Iterable[Text]:
        if not self.is_terminal:
            return [line.text]
        room = min(self.width, WIDEST) - taken - len(line.lead) - 1
        # An id or a link runs past the edge whole, so that it can be copied.
        longest = max(map(len, _UNBREAKABLE.findall(line.text.plain)), default=0)
        return line.text.wrap(self, max(room, longest, 10))


def nameplate(speaker: Persona) -> Text:
    return literal(one_line(f"{speaker.emoji} {speaker.name}"), f"bold {speaker.colour}")


def _lines(view: View, in_colour: bool, width: int) -> Iterator[Line]:
    marked = partial(styled, in_colour=in_colour, width=width)
    blocks = [
        [Line(literal(one_line(view.title), f"bold {view.colour or ''}"))] if view.title else [],
        marked(view.text),
        *([Line(literal(each.title, "bold")), *marked(each.text)] for each in view.fields),
    ]
    for place, block in enumerate(filter(None, blocks)):
        yield from [_BLANK, *block] if place else block
    if view.footer:
        yield from [_BLANK] if view.title else []
        yield Line(literal(one_line(view.footer), "dim"))

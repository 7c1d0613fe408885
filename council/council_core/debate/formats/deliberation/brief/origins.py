"""Tells whether a figure was computed by a check, quoted from a source, or assumed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from council_core.debate.prompting.selection import Exhibit
from council_core.domain.checks import Check
from council_core.domain.debate.state import Debate
from council_core.domain.figures import Figure, Origin, TracedFigure, figures_in
from council_core.text import half_width, significant_digits


class Origins:
    """All that a brief's figures may have come from."""

    def __init__(
        self, debate: Debate, shown: Sequence[Exhibit], cited: set[str], working: Sequence[str]
    ) -> None:
        """`shown` is what the writer saw, `cited` its labels, and `working` its own sums."""
        self._computations = [
            _Computation(check, figures_in(check.request), figures_in(check.value))
            for check in debate.checks.values()
            if check.value
        ]
        self._worked = figures_in(" ".join(each.rpartition("=")[2] for each in working))
        typed = [_Source(piece.label, piece.text, True, True) for piece in debate.admitted]
        found = [(c.label, page.text) for c in debate.checks.values() for page in c.pages]
        found += [(each.part_of, each.text) for each in shown]
        others = [_Source(label, text, label in cited) for label, text in found]
        self._sources = sorted([*typed, *others], key=lambda source: not source.is_pointed_to)

    def trace(self, figure: Figure, beside: set[str]) -> TracedFigure:
        """Returns a figure's origin. `beside` is the labels in the sentences that state it."""
        for each in sorted(self._computations, key=lambda each: each.check.label not in beside):
            if each.gives(figure, is_cited=(label := each.check.label) in beside):
                return TracedFigure(text=figure.text, origin=Origin.COMPUTED, source=label)
        # If a source holds the result of the writer's own sum, that is by chance.
        sources = () if any(map(figure.rounds, self._worked)) else self._sources
        if source := next((each for each in sources if each.holds(figure)), None):
            return TracedFigure(text=figure.text, origin=Origin.QUOTED, source=source.label)
        return TracedFigure(text=figure.text, origin=Origin.ASSUMED)


@dataclass(frozen=True)
class _Computation:
    check: Check
    inputs: list[Figure]
    results: list[Figure]

    def gives(self, figure: Figure, *, is_cited: bool) -> bool:
        is_likely = is_cited or (figure.is_percentage and "%" in self.check.subject)
        if figure.is_short and not is_likely and len(self.results) > 1:
            return False
        # A figure that was written into the code was not computed by it.
        return not any(map(figure.equals, self.inputs)) and any(map(figure.rounds, self.results))


@dataclass(frozen=True)
class _Source:
    label: str
    text: str
    is_pointed_to: bool
    """The brief cites it, or a person typed it."""
    is_typed: bool = False
    """It has few numbers, so a match in it is no accident."""

    @cached_property
    def _lines(self) -> list[str]:
        return half_width(self.text).splitlines()

    def holds(self, figure: Figure) -> bool:
        digits = max(significant_digits(figure.text), key=len, default="")
        lines = (line for line in self._lines if digits[:1] in line)
        found = (each for line in lines for each in figures_in(line) if figure.equals(each))
        if self.is_typed or not figure.is_short:
            return any(found)
        if not (figure.is_money or figure.is_percentage):
            return self.is_pointed_to and any(found)
        return any(
            (each.is_money, each.is_percentage) == (figure.is_money, figure.is_percentage)
            for each in found
        )

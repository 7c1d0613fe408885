"""Traces a brief's figures to checks and sources. The writer has no say in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from council_core.debate.prompting.selection import Exhibit
from council_core.debate.stage_context import StageContext
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, QuoteStatus
from council_core.domain.figures import Figure, Origin, TracedFigure, figures_in, labels_in
from council_core.reasons import Reason
from council_core.text import half_width, plain, significant_digits

MOST_FIGURES = 16
UNLIKELY_BY_CHANCE = 3
"""Significant digits. A long source holds most shorter numbers, whatever it is about."""

_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n]")


async def traced(ctx: StageContext, brief: Brief, shown: Sequence[Exhibit] = ()) -> Brief:
    """Returns the brief with the checks that it rests on, and with each figure's origin.

    `shown` is what its writer saw. Figures from the question itself are left out.
    """
    if (debate := ctx.debate).demonstration:
        return brief
    text = plain(" \n".join([*_statements(debate, brief), *brief.reasons]))
    asked = figures_in(debate.opened.question)
    cited = labels_in(" ".join([text, *(source.title for source in brief.sources)]))
    stated = {f.text: f for f in figures_in(text) if f.values and not any(map(f.equals, asked))}
    telling = [figure for figure in stated.values() if figure.is_telling or debate.factual]
    sources = _sources(debate, shown, cited) if telling else []
    worked = figures_in(" ".join(each.rpartition("=")[2] for each in brief.working))
    origins = {each: _trace(each, text, debate, sources, worked) for each in telling[:MOST_FIGURES]}
    figures = tuple(each for f, each in origins.items() if debate.factual or _is_an_amount(f, each))

    cited |= {each.source for each in figures}
    found = [check for check in debate.checks.values() if check.result]
    checks = [check for check in found if check.label in cited] or found
    assumed = [figure for figure, each in origins.items() if each.origin is Origin.ASSUMED]
    caveats = brief.caveats
    remembers = _leans_on_memory(debate, brief, text, assumed)
    if remembers and not await ctx.engine.checks.may_search(debate):
        caveats += (Reason.of("CAVEAT.remembered"),)
    update = {"checks": tuple(c.number for c in checks), "figures": figures, "caveats": caveats}
    return brief.model_copy(update=update)


@dataclass(frozen=True)
class _Source:
    label: str
    text: str
    is_pointed_to: bool
    """The brief cites it, or a person typed it."""
    is_typed: bool = False
    """It is short, so a match in it is no accident."""

    def holds(self, figure: Figure) -> bool:
        digits = max(significant_digits(figure.text), key=len, default="")
        lines = (line for line in self.text.splitlines() if digits[:1] in line)
        found = (each for line in lines for each in figures_in(line) if figure.equals(each))
        if self.is_typed or len(digits) >= UNLIKELY_BY_CHANCE:
            return any(found)
        if not (figure.is_money or figure.is_percentage):
            return self.is_pointed_to and any(found)
        return any(
            (each.is_money, each.is_percentage) == (figure.is_money, figure.is_percentage)
            for each in found
        )


def _statements(debate: Debate, brief: Brief) -> Iterator[str]:
    """Yields what a reader will act on."""
    yield debate.label(brief.tally.winner or "")
    yield brief.summary_with_terms
    yield from (cell for row in brief.comparison.rows for cell in row) if brief.comparison else ()


def _sources(debate: Debate, shown: Sequence[Exhibit], cited: set[str]) -> list[_Source]:
    typed = [_Source(piece.label, half_width(piece.text), True, True) for piece in debate.admitted]
    found = [(c.label, page.text) for c in debate.checks.values() for page in c.pages]
    found += [(each.part_of, each.text) for each in shown]
    others = [_Source(label, half_width(text), label in cited) for label, text in found]
    return sorted([*typed, *others], key=lambda source: not source.is_pointed_to)


def _is_an_amount(figure: Figure, traced: TracedFigure) -> bool:
    """In advice, a year is mostly a deadline, and a short bare number a clause or a version."""
    if figure.is_year or not any(figure.values):
        return False
    has_unit = figure.is_money or figure.is_percentage
    is_rate_or_large = not 1 < min(figure.values) < 1000
    return has_unit or is_rate_or_large or traced.origin is Origin.COMPUTED


def _cited_beside(figure: Figure, text: str) -> set[str]:
    """Returns the labels in the sentences that state a figure."""
    stating = (each for each in _SENTENCE_END.split(text) if figure in figures_in(each))
    return labels_in(" ".join(stating))


def _trace(
    figure: Figure, text: str, debate: Debate, sources: list[_Source], worked: Sequence[Figure]
) -> TracedFigure:
    # A result with many numbers holds an 8, a 40 or about 100, whatever it is about.
    digits = re.sub(r"\D", "", figure.text)
    is_short = len(digits) < UNLIKELY_BY_CHANCE or len(digits.strip("0")) < 2
    beside = _cited_beside(figure, text)
    for check in sorted(debate.checks.values(), key=lambda each: each.label not in beside):
        is_likely = check.label in beside or (figure.is_percentage and "%" in check.subject)
        if is_short and not is_likely and len(figures_in(check.value)) > 1:
            continue
        # A figure that was written into the code was not computed by it.
        is_input = any(map(figure.equals, figures_in(check.request)))
        if not is_input and any(map(figure.rounds, figures_in(check.value))):
            return TracedFigure(text=figure.text, origin=Origin.COMPUTED, source=check.label)
    # If a source holds the result of the writer's own sum, that is by chance.
    is_worked_out = any(map(figure.rounds, worked))
    if not is_worked_out and (source := next((s for s in sources if s.holds(figure)), None)):
        return TracedFigure(text=figure.text, origin=Origin.QUOTED, source=source.label)
    return TracedFigure(text=figure.text, origin=Origin.ASSUMED)


def _leans_on_memory(debate: Debate, brief: Brief, text: str, assumed: list[Figure]) -> bool:
    """Whether a price or a date is cited from memory, or has nothing else to have come from."""
    recalled = (s.quote for s in brief.sources if s.standing is QuoteStatus.OWN_KNOWLEDGE)
    stated = figures_in(text)
    dated = (each for each in figures_in(" ".join(recalled)) if each.is_money or each.is_year)
    if any(figure.equals(each) for figure in dated for each in stated):
        return True
    said = " ".join([debate.opened.question, *(piece.text for piece in debate.admitted)])
    has_amounts = any(figure.is_money for figure in figures_in(said)) or any(
        piece.attachments for piece in debate.admitted
    )
    # A price that stands only among the reasons is an example: "take a $100 item".
    rested_on = figures_in(plain(" ".join(_statements(debate, brief))))
    unsourced = (figure for figure in assumed if figure in rested_on)
    return any(
        (f.is_money and not has_amounts) or (f.is_year and debate.factual) for f in unsourced
    )

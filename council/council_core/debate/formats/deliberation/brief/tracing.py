"""Adds to a brief what it rests on: checks, sources or memory. The writer has no say in it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from council_core.debate.formats.deliberation.brief.origins import Origins
from council_core.debate.prompting.selection import Exhibit
from council_core.debate.stage_context import StageContext
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, QuoteStatus
from council_core.domain.figures import Figure, Origin, TracedFigure, figures_in, labels_in
from council_core.reasons import Reason
from council_core.text import plain

MOST_FIGURES = 16

_SENTENCE_END = re.compile(r"[.!?]\s|[。！？\n]")


async def traced(ctx: StageContext, brief: Brief, shown: Sequence[Exhibit] = ()) -> Brief:
    """Returns the brief with the checks that it rests on, and with each figure's origin.

    `shown` is what its writer saw. Figures from the question itself are left out.
    """
    if (debate := ctx.debate).demonstration:
        return brief
    advice = plain(" \n".join(_statements(debate, brief)))
    reasons = plain(" \n".join(brief.reasons))
    advised = _figures_with_labels(advice)
    stated = advised | {
        figure: labels | advised.get(figure, set())
        for figure, labels in _figures_with_labels(reasons).items()
    }
    cited = labels_in(" ".join([advice, reasons, *_further_words(brief)]))
    asked = figures_in(debate.opened.question)
    new = (each for each in stated if each.values and not any(map(each.equals, asked)))
    telling = [figure for figure in new if figure.is_telling or debate.factual]
    origins = Origins(debate, shown, cited, brief.working)
    traces = {each: origins.trace(each, stated[each]) for each in telling[:MOST_FIGURES]}
    figures = tuple(each for f, each in traces.items() if debate.factual or _is_listed(f, each))

    cited |= {each.source for each in figures}
    checks = tuple(c.number for c in debate.checks.values() if c.result and c.label in cited)
    # A price that stands only among the reasons is an example: "take a $100 item".
    assumed = [f for f, each in traces.items() if each.origin is Origin.ASSUMED and f in advised]
    caveats = brief.caveats
    remembers = _cites_memory(brief, list(stated)) or _can_only_be_remembered(debate, assumed)
    if remembers and not await ctx.engine.checks.may_search(debate):
        caveats += (Reason.of("CAVEAT.remembered"),)
    return brief.model_copy(update={"checks": checks, "figures": figures, "caveats": caveats})


def _statements(debate: Debate, brief: Brief) -> Iterator[str]:
    """Yields what a reader will act on."""
    yield debate.label(brief.tally.winner or "")
    yield brief.summary_with_terms
    yield from (cell for row in brief.comparison.rows for cell in row) if brief.comparison else ()


def _further_words(brief: Brief) -> Iterator[str]:
    """Yields the parts that may cite a check, but whose figures are not traced."""
    yield from (*brief.next_steps, *brief.risks, *brief.would_change, *brief.effects.values())
    yield brief.lone_point.text if brief.lone_point else ""
    yield from (camp.position for each in brief.disagreements for camp in each.camps)
    yield from (source.title for source in brief.sources)


def _figures_with_labels(text: str) -> dict[Figure, set[str]]:
    """Returns each figure, in order, with the labels in the sentences that state it."""
    found = defaultdict[Figure, set[str]](set)
    for sentence in _SENTENCE_END.split(text):
        labels = labels_in(sentence)
        for figure in figures_in(sentence):
            found[figure] |= labels
    return dict(found)


def _is_listed(figure: Figure, traced: TracedFigure) -> bool:
    """In advice, a year is mostly a deadline, and a short bare number a clause or a version."""
    is_result = traced.origin is Origin.COMPUTED and any(figure.values) and not figure.is_year
    return figure.is_amount or is_result


def _cites_memory(brief: Brief, stated: list[Figure]) -> bool:
    """Whether it states a price or a year that it cites from a model's own knowledge."""
    recalled = (s.quote for s in brief.sources if s.standing is QuoteStatus.OWN_KNOWLEDGE)
    dated = (each for each in figures_in(" ".join(recalled)) if each.is_money or each.is_year)
    return any(figure.equals(each) for figure in dated for each in stated)


def _can_only_be_remembered(debate: Debate, assumed: list[Figure]) -> bool:
    """Whether one of these is a price or a year that has nothing else to have come from."""
    said = " ".join([debate.opened.question, *(piece.text for piece in debate.admitted)])
    has_amounts = any(figure.is_money for figure in figures_in(said)) or any(
        piece.attachments for piece in debate.admitted
    )
    return any((f.is_money and not has_amounts) or (f.is_year and debate.factual) for f in assumed)

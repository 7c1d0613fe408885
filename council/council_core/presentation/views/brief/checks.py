"""Words the checks that a brief rests on, and where its figures came from."""

from collections import defaultdict

from council_core.domain.checks import Check
from council_core.domain.debate.outdated_checks import outdating_evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, QuoteStatus, Source
from council_core.domain.figures import Origin, TracedFigure
from council_core.presentation.messages import message
from council_core.presentation.views.brief.sections import Point, Section
from council_core.presentation.views.checks.wording import alike, dated_link, finding, labels_of
from council_core.presentation.views.source_titles import source_title
from council_core.presentation.views.view import dotted
from council_core.text import inline


def checks_rested_on(debate: Debate, brief: Brief) -> list[Check]:
    """Returns the checks that a brief rests on, but for any that has since been withdrawn."""
    return [debate.checks[number] for number in brief.checks if number in debate.checks]


def checks_used(debate: Debate, brief: Brief, *, short_only: bool = False) -> Section:
    """Returns the section with a line for each finding, and links to its sources.

    `short_only` leaves out a list of figures, which the thread has shown, if the brief cites it
    and no later evidence bears on it.
    """
    cited = {figure.source for figure in brief.figures} if short_only else set()
    outdating = outdating_evidence(debate)
    standing = [
        check
        for check in checks_rested_on(debate, brief)
        if check.number in outdating or not (check.label in cited and check.has_named_figures)
    ]
    found = [
        Point(finding_in(brief, same[0]), labels_of(same, outdating)) for same in alike(standing)
    ]
    return Section("checks", found, "lines")


def figure_origins(brief: Brief) -> Section:
    """Returns the section that tells computed, quoted and assumed figures apart."""
    found = [
        Point(message(f"FIGURES.{origin}", figures=_by_source(figures)))
        for origin in Origin
        if (figures := [each for each in brief.figures if each.origin is origin])
    ]
    return Section("figures", found, "lines")


def quotes(debate: Debate, brief: Brief) -> list[Source]:
    """Returns the brief's sources, but for computed results, which its checks show better."""
    computed = {check.label for check in debate.checks.values() if check.value}
    return [each for each in brief.sources if each.title not in computed]


def finding_in(brief: Brief, check: Check) -> str:
    """Returns the pages of a check that were truly quoted, or else all that it found."""
    quoted = {each.title for each in brief.sources if each.standing is QuoteStatus.VERIFIED}
    pages = [page for page in check.pages if check.title_of(page) in quoted]
    return dotted(*map(dated_link, pages[:3])) or finding(check)


def _by_source(figures: list[TracedFigure]) -> str:
    texts = defaultdict(list)
    for each in figures:
        texts[each.source].append(inline(each.text))
    return dotted(
        *(
            dotted(*same) + (f" ({inline(source_title(source), 40)})" if source else "")
            for source, same in texts.items()
        )
    )

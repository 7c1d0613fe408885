"""Lays out the brief for a reader who saw none of the debate, and needs none of its bookkeeping."""

from collections.abc import Iterator
from dataclasses import replace

from council_core.domain.checks import Check
from council_core.domain.debate.state import Debate, Evidence
from council_core.domain.debate.values import Brief, QuoteStatus
from council_core.domain.figures import labels_in
from council_core.presentation.messages import message
from council_core.presentation.views.brief import checks, evidence
from council_core.presentation.views.brief.layout import abridged, advice, brief_title, cautions
from council_core.presentation.views.brief.sections import Point, Section
from council_core.presentation.views.brief.wording import word_brief
from council_core.presentation.views.checks.wording import labels_of
from council_core.presentation.views.phrasing import in_its_language, series
from council_core.presentation.views.source_titles import source_title
from council_core.presentation.views.view import View, dotted, fields
from council_core.text import bold, inline, paragraphs

_BOOKKEEPING = {"changes", "checks", "figures", "sources", "absent"}


@in_its_language
def forwarded_view(debate: Debate, brief: Brief) -> View:
    """Returns the advice, the dissent and the draft, and a key to the labels that they cite."""
    worded = word_brief(debate, brief)
    folded = _BOOKKEEPING | ({"working"} if brief.reasons else set())
    parts = {each.title: each.markdown() for each in abridged(debate, brief, worded, folded)}
    by_key = {each.key: each for each in worded.sections}
    table = by_key["options"].markdown() if "options" in by_key else None
    view = View(
        paragraphs(advice(debate, brief, worded), table, cautions(brief)),
        brief_title(debate, brief.tally),
        fields(parts),
        footer=dotted(worded.support, worded.same_model, worded.footer, debate.id),
    )
    key = Section("sources", list(_key(debate, brief, labels_in(view.markdown()))), "lines")
    return replace(view, fields=fields({**parts, key.title: key.markdown()}))


def _key(debate: Debate, brief: Brief, cited: set[str]) -> Iterator[Point]:
    """Yields what each cited label stands for, and the documents and pages that were quoted."""
    for piece in debate.evidence.values():
        if piece.label in cited:
            yield Point(_given(debate, piece), bold(piece.label))
    rested_on = [debate.checks[number] for number in brief.checks if number in debate.checks]
    if computed := [each for each in rested_on if each.value and each.label in cited]:
        yield Point(_computed_from(computed), f"**{labels_of(computed)}**")
    for check in (each for each in rested_on if each.pages):
        yield Point(checks.finding_in(brief, check), bold(check.label))
    quoted = (each.title for each in brief.sources if each.standing is QuoteStatus.VERIFIED)
    if documents := dict.fromkeys(title for title in quoted if not labels_in(title)):
        yield Point(series(inline(source_title(title), 120) for title in documents))


def _given(debate: Debate, piece: Evidence) -> str:
    author = inline(piece.author.name, 40)
    return dotted(author, evidence.what_was_given(debate, piece, 80))


def _computed_from(computed: list[Check]) -> str:
    tables = dict.fromkeys(inline(name, 60) for check in computed for name in check.tables)
    if tables:
        return message("BRIEF.computed_from", tables=list(tables))
    return message("BRIEF.computed")

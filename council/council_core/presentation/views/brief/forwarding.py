"""Lays out the brief for a reader who saw none of the debate, and needs none of its bookkeeping."""

import re
from collections.abc import Iterator
from dataclasses import replace

from council_core.domain.checks import Check
from council_core.domain.debate.outdated_checks import outdating_evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, QuoteStatus
from council_core.domain.figures import labels_in
from council_core.presentation.messages import message
from council_core.presentation.views.brief import checks, evidence
from council_core.presentation.views.brief.layout import advice, brief_title, cautions
from council_core.presentation.views.brief.sections import Point, Section
from council_core.presentation.views.brief.wording import WordedBrief, explanation, word_brief
from council_core.presentation.views.checks.wording import labels_of
from council_core.presentation.views.phrasing import in_its_language, series
from council_core.presentation.views.source_titles import source_title
from council_core.presentation.views.view import View, dotted, fields
from council_core.text import bold, clip, inline, paragraphs

_PASSED_ON = {
    "people", "next_steps", "risks", "would_change", "not_weighed", "departs_from", "draft",
}  # fmt: skip
_CITATION = re.compile(r" ?[(（][CE]\d+(?:[,;，、] ?[CE]\d+)*[)）]")


@in_its_language
def forwarded_view(debate: Debate, brief: Brief) -> View:
    """Returns the advice, the dissent and the draft, and what they rest on."""
    worded = word_brief(debate, brief)
    parts = {each.title: each.markdown() for each in _sections(debate, brief, worded)}
    text = paragraphs(advice(debate, brief, worded), explanation(brief), cautions(brief))
    linked = {check.label for check in debate.checks.values() if check.pages}
    text, parts = _uncited(text, linked), {k: _uncited(each, linked) for k, each in parts.items()}
    cited = labels_in(paragraphs(text, *parts.values()))
    rested_on = checks.checks_rested_on(debate, brief)
    key = Section("sources", list(_key(debate, brief, rested_on, cited)), "lines")
    return View(
        text,
        brief_title(debate, brief.tally),
        fields({**parts, key.title: key.markdown()}),
        footer=dotted(
            _computed_from(rested_on),
            worded.support,
            worded.same_model,
            worded.footer,
            debate.id,
        ),
    )


def _sections(debate: Debate, brief: Brief, worded: WordedBrief) -> Iterator[Section]:
    """Yields what follows the reasons, without members' names, which mean nothing here."""
    for section in worded.sections:
        if section.key in _PASSED_ON or (section.key == "working" and not brief.reasons):
            yield section
        elif section.key == "lone_point":
            yield replace(section, points=[replace(each, lead="") for each in section.points])
    by_confidence = sorted(brief.dissent, key=lambda ballot: ballot.vote.confidence)
    surest = {debate.label(each.vote.choice or ""): each.reason for each in by_confidence}
    cases = [Point(reason, bold(option)) for option, reason in surest.items()]
    yield Section("other_options", cases, "lines")


def _computed_from(rested_on: list[Check]) -> str:
    tables = dict.fromkeys(clip(name, 60) for each in rested_on for name in each.tables)
    return message("BRIEF.computed_from", tables=list(tables)) if tables else ""


def _uncited(text: str, linked: set[str]) -> str:
    """Drops each citation such as (E1), unless it leads to a page that the reader can open."""
    return _CITATION.sub(lambda found: found[0] if labels_in(found[0]) & linked else "", text)


def _key(debate: Debate, brief: Brief, rested_on: list[Check], cited: set[str]) -> Iterator[Point]:
    """Yields what each label that is left stands for, and what was quoted."""
    for piece in (e for e in debate.admitted if e.label in cited):
        given = dotted(inline(piece.author.name, 40), evidence.what_was_given(debate, piece, 80))
        yield Point(given, bold(piece.label))
    outdating = outdating_evidence(debate)
    for check in (each for each in rested_on if each.pages or each.label in cited):
        yield Point(checks.finding_in(brief, check), labels_of([check], outdating))
    quoted = (each.title for each in brief.sources if each.standing is QuoteStatus.VERIFIED)
    if documents := dict.fromkeys(title for title in quoted if not labels_in(title)):
        yield Point(series(inline(source_title(title), 120) for title in documents))

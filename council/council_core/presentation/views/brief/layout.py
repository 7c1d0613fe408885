"""Lays out the brief for chat, the terminal and the exports, with the bookkeeping a click away."""

from collections.abc import Iterator
from dataclasses import replace

from council_core.domain.councils.tally import Tally
from council_core.domain.debate.evidence_status import EvidenceStatus, evidence_statuses
from council_core.domain.debate.results.verdict import verdict
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, QuoteStatus
from council_core.domain.people import Surface
from council_core.presentation.messages import explain, message
from council_core.presentation.views import buttons
from council_core.presentation.views.brief.checks import checks_used
from council_core.presentation.views.brief.evidence import every_piece, giver
from council_core.presentation.views.brief.sections import Point, Section, points
from council_core.presentation.views.brief.wording import (
    WordedBrief,
    ballot_point,
    dissent_in,
    draft_section,
    explanation,
    word_brief,
)
from council_core.presentation.views.checks.posts import show_work
from council_core.presentation.views.phrasing import clauses, in_its_language
from council_core.presentation.views.source_titles import source_title
from council_core.presentation.views.view import (
    GOLD,
    PURPLE,
    Button,
    View,
    demonstration_notice,
    dotted,
    fields,
    lines,
)
from council_core.text import bold, escape, inline, paragraphs

MOST_LISTED = 4
"""Points that chat shows of a section that grows with the evidence or the council."""

_IN_THE_TEXT = {"terms", "reasons"}
"""These run on from the summary. Only a view's text can hold a table."""
_GROWING = {"dissent", "changes", "absent", "not_weighed", "checks"}
_DETAILS = (
    "checks",
    "figures",
    "working",
    "ballots",
    "tally",
    "evidence",
    "changes",
    "sources",
    "models",
)


@in_its_language
def brief_title(debate: Debate, tally: Tally) -> str:
    key = "BRIEF.title" if tally.winner else "BRIEF.title_undecided"
    return message(key, verdict=verdict(debate.labelled(tally)))


@in_its_language
def brief_view(debate: Debate, brief: Brief, *, whole: bool = False) -> View:
    """Returns the brief as a panel. `whole` folds nothing away, and cuts no list short."""
    worded = word_brief(debate, brief)
    if whole:
        parts = {each.title: _with_note(each) for each in _after_the_text(worded)}
    else:
        # A terminal has no buttons to open a draft with.
        has_buttons = debate.opened.place.surface is not Surface.TERMINAL
        folded = {"working", "draft"} if has_buttons else {"working"}
        parts = {
            each.title: each.markdown(MOST_LISTED if each.key in _GROWING else None)
            for each in _abridged(debate, brief, worded, folded)
        }
    is_latest = brief is debate.brief and not debate.running
    return View(
        _opening(debate, brief, worded),
        brief_title(debate, brief.tally),
        fields(parts),
        footer=dotted(worded.footer, debate.id),
        colour=PURPLE if brief.tally.winner and not worded.notices else GOLD,
        buttons=tuple(_buttons(debate, brief, worded)) if is_latest and not whole else (),
    )


@in_its_language
def details_view(debate: Debate, brief: Brief) -> View:
    """Returns the bookkeeping that the brief folds away in chat."""
    context, worded = debate.context, word_brief(debate, brief)
    framing = {
        "constraints": clauses(context.constraints) if context else "",
        "criteria": clauses(context.criteria) if context else "",
        "stakes": context.stakes if context else "",
    }
    no_model = message("DETAILS.no_model")
    models = [Point(inline(seat.model or no_model), bold(seat.name)) for seat in debate.seats]
    sections = [*worded.sections, every_piece(debate), Section("models", models)]
    by_key, most = {each.key: each for each in sections}, {"evidence": 10, "changes": 12}
    parts = {
        each.title: _with_note(each, most.get(key)) for key in _DETAILS if (each := by_key.get(key))
    }
    framed = (
        message(f"DETAILS.{name}", text=inline(text, 400)) for name, text in framing.items() if text
    )
    return View(
        paragraphs(_notices(worded), lines(*framed)),
        message("DETAILS.title", verdict=brief.verdict),
        fields(parts),
        footer=message("DETAILS.transcript", command=f"export {debate.id}"),
        colour=PURPLE,
        buttons=show_work(debate, list(debate.checks.values())),
        private=True,
    )


@in_its_language
def draft_view(debate: Debate, brief: Brief) -> View:
    """Returns the brief's draft as a message of its own, which is easy to copy on a phone."""
    draft = draft_section(brief)
    text = paragraphs(_notices(word_brief(debate, brief)), draft.markdown())
    return View(text, footer=draft.title, private=True)


def advice(debate: Debate, brief: Brief, worded: WordedBrief) -> str:
    """Returns the recommendation's summary and terms, under any warning that overrides them."""
    terms = next((each for each in worded.sections if each.key == "terms"), None)
    return paragraphs(
        demonstration_notice() if debate.demonstration else None,
        _notices(worded),
        brief.summary,
        lines(bold(terms.title), terms.markdown()) if terms else None,
    )


def cautions(brief: Brief) -> str:
    return lines(*(f"⚠ {escape(explain(caveat))}" for caveat in brief.caveats))


def _abridged(
    debate: Debate, brief: Brief, worded: WordedBrief, folded: set[str]
) -> Iterator[Section]:
    """Yields the sections that are not folded. No dissent is hidden, and none is told twice."""
    camps = (camp for each in brief.disagreements for camp in each.camps)
    told = [ballot for camp in camps for ballot in dissent_in(brief, camp)]
    for section in (each for each in _after_the_text(worded) if each.key not in folded):
        if section.key == "ballots":
            untold = [each for each in brief.dissent if brief.tally.winner and each not in told]
            yield Section("dissent", [ballot_point(debate, each) for each in untold], "lines")
        elif section.key == "sources":
            yield replace(section, points=points([_source_titles(debate, brief)]), layout="lines")
        elif section.key == "checks":
            yield checks_used(debate, brief, short_only=True)
        elif section.key != "figures" or brief.checks:
            yield section


def _after_the_text(worded: WordedBrief) -> list[Section]:
    return [each for each in worded.sections if each.key not in {*_IN_THE_TEXT, "tally"}]


def _opening(debate: Debate, brief: Brief, worded: WordedBrief) -> str:
    """Returns the advice, how far to trust it, and why."""
    support = bold(worded.support) if worded.support else None
    return paragraphs(
        advice(debate, brief, worded),
        lines(support, escape(worded.same_model), cautions(brief)),
        explanation(brief),
    )


def _notices(worded: WordedBrief) -> str:
    return lines(*(f"⚠ {bold(notice)}" for notice in worded.notices))


def _with_note(section: Section, most: int | None = None) -> str:
    return paragraphs(section.markdown(most), section.note)


def _source_titles(debate: Debate, brief: Brief) -> str:
    checked = [each.title for each in brief.sources if each.standing is QuoteStatus.VERIFIED]
    recalled = len(brief.sources) - len(checked)
    listed = {f"C{number}" for number in brief.checks}  # They have a section of their own.
    givers = {piece.label: giver(piece) for piece in debate.evidence.values()}
    titles = dict.fromkeys(title for title in checked if title.partition(",")[0] not in listed)
    return dotted(
        *(f"✓ {givers.get(title) or inline(source_title(title), 120)}" for title in titles),
        message("BRIEF.remembered", count=recalled) if recalled else None,
    )


def _buttons(debate: Debate, brief: Brief, worded: WordedBrief) -> Iterator[Button]:
    yield buttons.we_decided(debate.id)
    if brief.draft:
        yield Button(message("BUTTON.draft"), "draft", {"debate": debate.id})
    yield from (buttons.details(debate.id), buttons.add_evidence(debate.id))
    yield from (buttons.ask(debate.id), buttons.vote(debate.id))
    if worded.notices or EvidenceStatus.TOO_LATE in evidence_statuses(debate).values():
        yield buttons.reopen(debate.id)

"""Lays out the brief for chat, the terminal and the exports, with the detail a click away."""

from dataclasses import replace

from council_core.domain.councils.tally import Tally
from council_core.domain.debate.results.verdict import verdict
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, QuoteStatus
from council_core.presentation.messages import explain
from council_core.presentation.views import buttons
from council_core.presentation.views.brief.wording import (
    BEFORE_THE_DEBATE,
    HEADING,
    Point,
    Section,
    ballot_point,
    evidence_point,
    word_brief,
)
from council_core.presentation.views.view import (
    GOLD,
    PURPLE,
    View,
    demonstration_notice,
    dotted,
    fields,
    lines,
)
from council_core.text import bold, escape, inline

MOST_LISTED = 4

_ORDER = (
    "disagreements",
    "dissent",
    "ballots",
    "risks",
    "next_steps",
    "would_change",
    "changes",
    "departs_from",
    "sources",
    "absent",
    "not_weighed",
)
_CUT_SHORT = {"dissent", "changes", "absent", "not_weighed"}


def brief_title(debate: Debate, tally: Tally) -> str:
    return (
        f"{HEADING}: {'' if tally.winner else 'none. '}{explain(verdict(debate.labelled(tally)))}"
    )


def brief_view(debate: Debate, brief: Brief, *, whole: bool = False) -> View:
    """Returns the brief as a panel. `whole` adds the ballots and quotes, and cuts no list short."""
    worded = word_brief(debate, brief)
    sections = {each.key: each for each in worded.sections}
    if not whole:
        sections = _abridged(sections, debate, brief)
    parts = {
        each.title: each.markdown(MOST_LISTED if key in _CUT_SHORT and not whole else None)
        for key in _ORDER
        if (each := sections.get(key))
    }
    text = lines(
        demonstration_notice() if debate.demonstration else None,
        f"{bold(worded.support)}\n",
        brief.summary,
        *(f"⚠ {escape(explain(caveat))}" for caveat in brief.caveats),
    )
    latest = brief is debate.brief and not debate.running
    pressable = [buttons.details(debate.id), buttons.add_evidence(debate.id)]
    pressable += [buttons.ask(debate.id), buttons.vote(debate.id)]
    pressable += [buttons.reopen(debate.id)] if "not_weighed" in sections else []
    return View(
        text,
        brief_title(debate, brief.tally),
        fields(parts),
        footer=dotted(worded.footer, debate.id),
        colour=PURPLE if brief.tally.winner else GOLD,
        buttons=tuple(pressable) if latest and not whole else (),
    )


def details_view(debate: Debate, brief: Brief) -> View:
    """Returns what the abridged brief leaves out."""
    context = debate.context
    framing = {
        "Constraints": "; ".join(context.constraints) if context else "",
        "Judged by": "; ".join(context.criteria) if context else "",
        "At stake": context.stakes if context else "",
        BEFORE_THE_DEBATE: debate.label(brief.opening_answer or ""),
    }
    models = [Point(inline(seat.model or "templates"), bold(seat.name)) for seat in debate.seats]
    sections = [
        *word_brief(debate, brief).sections,
        Section(
            "evidence", "Evidence", [evidence_point(debate, piece) for piece in debate.admitted]
        ),
        Section("models", "Models", models),
    ]
    by_key, most = {each.key: each for each in sections}, {"evidence": 10, "changes": 12}
    parts = {
        each.title: each.markdown(most.get(key))
        for key in ("ballots", "tally", "evidence", "changes", "sources", "models")
        if (each := by_key.get(key))
    }
    return View(
        lines(*(f"**{name}:** {inline(text, 400)}" for name, text in framing.items() if text)),
        f"Details: {explain(brief.verdict)}",
        fields(parts),
        footer=f"For the whole transcript: export {debate.id}",
        colour=PURPLE,
        private=True,
    )


def _abridged(sections: dict[str, Section], debate: Debate, brief: Brief) -> dict[str, Section]:
    """Returns the sections with only the dissenting ballots, and the sources without quotes."""
    kept = {key: each for key, each in sections.items() if key != "ballots"}
    if brief.tally.winner:
        dissent = [ballot_point(debate, ballot) for ballot in brief.dissent]
        kept["dissent"] = Section("dissent", "Dissent", dissent, "lines")
    if sources := sections.get("sources"):
        checked = [each.title for each in brief.sources if each.standing is QuoteStatus.VERIFIED]
        recalled = len(brief.sources) - len(checked)
        titles = dotted(
            *(f"✓ {inline(title, 120)}" for title in checked),
            f"{recalled} from the models' own knowledge, unchecked" if recalled else None,
        )
        kept["sources"] = replace(sources, points=[Point(titles)], layout="lines")
    return kept

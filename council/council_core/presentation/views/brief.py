"""The brief: what to do, in thirty seconds, with the detail a click away."""

from collections.abc import Iterable, Sequence

from council_core.debate.formats.deliberation.brief_facts import verdict
from council_core.domain.councils.tally import Tally, Voting
from council_core.domain.debate.state import Debate, Evidence
from council_core.domain.debate.values import Brief, Disagreement, Shift, Standing
from council_core.presentation.messages import explain
from council_core.presentation.views import buttons
from council_core.presentation.views.moderator import ballot_line
from council_core.presentation.views.turns import source_line
from council_core.presentation.views.view import (
    GOLD,
    PURPLE,
    View,
    demonstration_notice,
    dotted,
    fields,
    lines,
)
from council_core.reasons import Reason
from council_core.text import bold, counted, escape, inline, listed

MOST_LISTED = 4


def brief_title(tally: Tally) -> str:
    return f"Recommendation: {'' if tally.winner else 'none. '}{verdict(tally)}"


def brief_view(debate: Debate, brief: Brief, *, whole: bool = False) -> View:
    """`whole` adds the ballots and quotes, and cuts no list short."""
    latest = brief is debate.brief and not debate.running
    late = debate.unweighed if latest else []
    most = None if whole else MOST_LISTED
    dissent = [ballot_line(debate, ballot) for ballot in brief.dissent if brief.tally.winner]
    parts = {
        "Core disagreements": lines(*(_disagreement(debate, d) for d in brief.disagreements)),
        "Dissent": "" if whole else _some(dissent, most, bullet=""),
        "Ballots": lines(*(ballot_line(debate, b) for b in brief.ballots)) if whole else "",
        "Risks": _some(brief.risks),
        "Next steps": lines(*(f"{n}. {step}" for n, step in enumerate(brief.next_steps, 1))),
        "What would change the answer": _some(brief.would_change),
        "What the evidence changed": _changes(debate, brief, most),
        "Departs from an earlier decision": brief.departs_from,
        "Sources": _sources(brief, whole),
        "Absent": _some([_absent(debate, *each) for each in brief.absent.items()], most),
        "Not weighed": _some([_evidence(piece) for piece in late], most),
    }
    text = lines(
        demonstration_notice() if debate.demonstration else None,
        f"{bold(support(brief.tally))}\n",
        brief.summary,
        *(f"⚠ {escape(explain(caveat))}" for caveat in brief.caveats),
    )
    pressable = [buttons.details(debate.id), buttons.add_evidence(debate.id)]
    pressable += [buttons.ask(debate.id), buttons.vote(debate.id)]
    pressable += [buttons.reopen(debate.id)] if late else []
    return View(
        text,
        brief_title(brief.tally),
        fields(parts),
        footer=dotted(f"Cost: {brief.usage}", f"{brief.tally.voting} voting", debate.id),
        colour=PURPLE if brief.tally.winner else GOLD,
        buttons=tuple(pressable) if latest and not whole else (),
    )


def details_view(debate: Debate, brief: Brief) -> View:
    """What the brief leaves out."""
    context = debate.context
    framing = {
        "Constraints": "; ".join(context.constraints) if context else "",
        "Judged by": "; ".join(context.criteria) if context else "",
        "At stake": context.stakes if context else "",
        "Before the debate, most said": brief.opening_answer or "",
    }
    scores = [
        f"{inline(option)}: {counted(heads, 'ballot')}, score {brief.tally.scores[option]:.2f}"
        for option, heads in brief.tally.heads.items()
    ]
    seats = [f"{bold(s.name)}: {inline(s.model or 'templates')}" for s in debate.seats]
    parts = {
        "Ballots": lines(*(ballot_line(debate, ballot) for ballot in brief.ballots)),
        "Tally": _some(scores),
        "Evidence": _some([_evidence(piece) for piece in debate.admitted], 10),
        "What the evidence changed": _changes(debate, brief, 12),
        "Sources": _sources(brief, whole=True),
        "Models": _some(seats),
    }
    return View(
        lines(*(f"**{name}:** {inline(text, 400)}" for name, text in framing.items() if text)),
        f"Details: {brief.verdict}",
        fields(parts),
        footer=f"For the whole transcript: export {debate.id}",
        colour=PURPLE,
        private=True,
    )


def headcount(tally: Tally) -> str:
    if tally.winner is None:
        return ", ".join(f"{heads} for “{option}”" for option, heads in tally.heads.items())
    return f"{tally.aligned} of {tally.voters}"


def support(tally: Tally) -> str:
    """Heads and weighted support apart, and neither is called a chance of being right."""
    weighted = tally.winner and tally.voting in {Voting.WEIGHTED, Voting.CONFIDENCE}
    chance = None
    if tally.chance is not None:
        known = counted(tally.outcomes, "known outcome")
        chance = f"{tally.chance:.0%} chance of being right, from {known}"
    return dotted(
        f"{headcount(tally)} agree" if tally.winner else headcount(tally),
        f"{tally.abstained} abstained" if tally.abstained else None,
        f"{tally.support:.0%} of weighted support" if weighted else None,
        chance,
    )


def _disagreement(debate: Debate, disagreement: Disagreement) -> str:
    camps = (
        f"- {listed(bold(debate.seat(member).name) for member in camp.members)}: {camp.position}"
        for camp in disagreement.camps
    )
    # The blank line keeps the next issue out of this one's list.
    return lines(disagreement.issue, *camps) + "\n"


def _changes(debate: Debate, brief: Brief, most: int | None) -> str:
    if brief.shifts:
        return _some([_shift(debate, shift) for shift in brief.shifts], most)
    weighed = [f"E{number}" for number in brief.evidence if number]
    return f"{inline(listed(weighed))}: weighed, and no member's answer changed." if weighed else ""


def _shift(debate: Debate, shift: Shift) -> str:
    labels = listed(f"E{number}" for number in shift.evidence)
    name = bold(debate.seat(shift.member).name)
    return f"After {labels}, {name}: “{inline(shift.before)}” → “{inline(shift.after)}”"


def _sources(brief: Brief, whole: bool) -> str:
    if whole:
        return _some([source_line(source, 200) for source in brief.sources])
    checked = [s.title for s in brief.sources if s.standing is Standing.VERIFIED]
    recalled = len(brief.sources) - len(checked)
    return dotted(
        *(f"✓ {inline(title, 120)}" for title in checked),
        f"{recalled} from the models' own knowledge, unchecked" if recalled else None,
    )


def _absent(debate: Debate, member: str, reason: Reason) -> str:
    return f"{bold(debate.seat(member).name)}: {inline(explain(reason))}"


def _evidence(piece: Evidence) -> str:
    said = piece.text or listed([*(a.name for a in piece.attachments), *piece.unread])
    what = "withdrawn after it was weighed" if piece.withdrawn else inline(said, 120)
    return f"**{piece.label}** from {inline(piece.author.name, 40)}: {what}"


def _some(items: Sequence[str], most: int | None = None, bullet: str = "- ") -> str:
    shown: Iterable[str] = items
    if most and len(items) > most:
        shown = [*items[:most], f"and {len(items) - most} more"]
    return lines(*(f"{bullet}{item}" for item in shown))

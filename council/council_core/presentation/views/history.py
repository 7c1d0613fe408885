"""Past decisions, and how they turned out."""

from collections.abc import Sequence
from datetime import UTC, datetime

from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.debate.values import Brief
from council_core.presentation.messages import explain
from council_core.presentation.views.view import View, dotted, lines, without_spoilers
from council_core.reasons import Reason
from council_core.text import bold, inline, listed

SHOWN = 10


def history_view(found: Sequence[DebateSummary], search: str) -> View:
    """Returns the first SHOWN of these debates, and says so if there are more."""
    if not found and search:
        return View(f"No debate here matches “{inline(search)}”. Try fewer words.")
    if not found:
        return View("No debates yet. Start one with `deliberate`.")
    more = f"The latest {SHOWN}. Search to find older ones." if len(found) > SHOWN else ""
    return View("\n\n".join(map(_entry, found[:SHOWN])), "Past decisions", footer=more)


def outcome_view(debate: Debate, brief: Brief, result: Reason, right: Sequence[str]) -> View:
    """Returns what proved right, beside the verdict. `right` has the ids of those who chose it."""
    names = [bold(debate.seat(member).name) for member in right]
    question = inline(without_spoilers(debate.opened.question, debate.opened.place.surface), 120)
    return View(
        lines(
            f"Recorded for “{question}”: {bold(explain(result))} proved right.",
            f"The council had said: {inline(explain(brief.verdict))}.",
            f"{listed(names)} had it." if names else "No member had it.",
            "Templates keep no track record." if debate.demonstration else None,
        )
    )


def _entry(debate: DebateSummary) -> str:
    day = datetime.fromtimestamp(debate.opened_at, UTC).date().isoformat()
    verdict = debate.verdict if debate.status is Status.COMPLETE else None
    proved = None
    if debate.outcome:
        right = debate.outcome == debate.verdict
        proved = (
            "✓ proved right" if right else f"✗ what proved right: {inline(explain(debate.outcome))}"
        )
    said = inline(explain(verdict), 120) if verdict else f"*{debate.status}*"
    question = without_spoilers(debate.question, debate.place.surface)
    return lines(f"**{inline(question, 120)}**", dotted(said, proved, day, f"`{debate.id}`"))

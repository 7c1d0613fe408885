"""Checks in a thread, and in full behind its button."""

from collections.abc import Iterator, Mapping, Sequence

from council_core.domain.checks import MAX_CHECKS, Check, CheckKind
from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.outdated_checks import outdating_evidence
from council_core.domain.debate.state import Debate
from council_core.presentation.messages import message
from council_core.presentation.views.checks.wording import (
    alike,
    check_in_full,
    check_text,
    labels_of,
)
from council_core.presentation.views.view import MODERATOR, Button, Post, View, dotted, lines
from council_core.text import paragraphs

_BEGINS_A_POST = (
    ev.RoundOpened | ev.RoundClosed | ev.Continued | ev.BallotOpened | ev.BriefWritten
) | (ev.CouncilAsked | ev.CouncilAnswered | ev.ChecksClosed)
"""The checks between two of these share a post."""


def check_posts(debate: Debate) -> Iterator[tuple[int, Post]]:
    """Yields a post for each run of checks, with its place in the log."""
    batches: dict[int, list[Check]] = {}
    first = None
    for entry in debate.entries:
        if isinstance(entry.event, ev.CheckDone):
            first = first or entry.seq
            batches.setdefault(first, []).append(entry.event.check)
        elif isinstance(entry.event, _BEGINS_A_POST):
            first = None
    outdating = outdating_evidence(debate)
    for seq, batch in batches.items():
        if standing := [check for check in batch if check.number in debate.checks]:
            last = message("CHECK.last", limit=MAX_CHECKS) if batch[-1].number == MAX_CHECKS else ""
            note = message("CHECK.by_code") if any(check.value for check in standing) else ""
            view = View(
                check_lines(standing, outdating),
                footer=dotted(note, last),
                buttons=show_work(debate, standing),
            )
            yield seq, Post(f"checks:{seq}", MODERATOR, view)


def check_lines(checks: Sequence[Check], outdating: Mapping[int, Sequence[Evidence]]) -> str:
    """Returns each finding. Code that was then mended is left out."""
    told = (check for check in checks if not _was_mended(check, checks))
    texts = [check_text(same[0], labels_of(same, outdating)) for same in alike(told)]
    return paragraphs(*texts) if any("\n" in each for each in texts) else lines(*texts)


def show_work(debate: Debate, checks: Sequence[Check]) -> tuple[Button, ...]:
    """Returns the button that opens these checks' code and sources, if they have any."""
    if not any(check.result or check.kind is CheckKind.COMPUTE for check in checks):
        return ()
    span = {"first": str(checks[0].number), "last": str(checks[-1].number)}
    return (Button(message("BUTTON.show_work"), "checks", {"debate": debate.id} | span),)


def workings_view(checks: Sequence[Check], outdating: Mapping[int, Sequence[Evidence]]) -> View:
    """Returns each check, with its code and all its figures, or its sources."""
    told = (check_in_full(check, labels_of([check], outdating)) for check in checks)
    return View(paragraphs(*told) or message("CHECK.none"))


def _was_mended(check: Check, among: Sequence[Check]) -> bool:
    later = (each for each in among if each.number > check.number and each.member == check.member)
    failed = check.kind is CheckKind.COMPUTE and check.error is not None
    return failed and any(each.value for each in later)

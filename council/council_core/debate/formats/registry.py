"""Finding the format that runs a debate. One that is missing here is a type error."""

from typing import assert_never

from council_core.debate.checking import run_asked_checks
from council_core.debate.formats import quick, vote
from council_core.debate.formats.deliberation import steps as deliberation
from council_core.debate.pausing import wait_out_pause
from council_core.debate.stage_context import Stage
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Format


def next_stage(debate: Debate) -> Stage:
    """Returns what a running debate does next. The same log always gives the same stage."""
    if debate.sitting.pause:
        return wait_out_pause
    if debate.checks_asked:
        return run_asked_checks
    match debate.opened.format:
        case Format.DELIBERATION:
            return deliberation.next_stage(debate)
        case Format.VOTE:
            return vote.next_stage(debate)
        case Format.QUICK:
            return quick.next_stage(debate)
        case unknown:
            assert_never(unknown)

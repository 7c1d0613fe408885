"""Opening and restarting rounds. No model is called here."""

from itertools import pairwise

from council_core.debate.formats.deliberation.lineup import next_round
from council_core.debate.stage_context import StageContext
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate

QUIET = 1.5
"""Seconds without more evidence after which a withdrawn round runs again."""
LONGEST_BURST = 6
"""Seconds that a round waits for quiet, over all of its restarts."""
CROWD = 5
"""How many people's evidence must have waited for a round, for it to open as crowded."""


async def open_round(ctx: StageContext) -> None:
    debate = ctx.debate
    waited = {piece.author.id for piece in debate.pending} if debate.latest_attempt else set()
    await ctx.append(_next_round(debate, crowded=len(waited) >= CROWD))


async def restart(ctx: StageContext) -> None:
    """Opens the round again once a burst of replies has ended, so that they cause one restart.

    A burst that does not end has had its restart, so the round then opens as crowded.
    """
    clock, debate = ctx.engine.clock, ctx.debate
    withdrawn_at = debate.attempts[-1].withdrawn_at or 0
    deadline = withdrawn_at + max(QUIET, LONGEST_BURST - _time_waited(debate))
    while True:
        quiet_at = max([withdrawn_at, *(piece.changed_at for piece in debate.pending)]) + QUIET
        if (wait := min(quiet_at, deadline) - clock.now()) <= 0:
            break
        await clock.sleep(wait)
        debate = await ctx.reread()
    await ctx.append(_next_round(debate, crowded=quiet_at > clock.now()))


def _time_waited(debate: Debate) -> float:
    """Returns the seconds that the current round's earlier restarts took."""
    number = debate.attempts[-1].number
    tries = [a for a in debate.attempts if a.number == number and a.opened > debate.sitting.since]
    return sum(
        debate.entries[again.opened - 1].at - (before.withdrawn_at or 0)
        for before, again in pairwise(tries)
    )


def _next_round(debate: Debate, *, crowded: bool) -> ev.RoundOpened:
    return next_round(debate, debate.review).model_copy(update={"crowded": crowded})

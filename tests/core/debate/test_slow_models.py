"""The card says when the model is slow, and about how long is left."""

import re

import pytest

from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.presentation.views.card import card

CALLS = (ev.Framed, ev.TurnTaken, ev.Reviewed, ev.BallotCast, ev.BriefWritten)


def retimed(debate, seconds):
    """The same log, from a server that finishes one call every so many seconds."""
    at, entries = 1000.0, []
    for entry in debate.entries:
        at += seconds * isinstance(entry.event, CALLS)
        entries.append(entry.model_copy(update={"at": at}))
    return entries


@pytest.mark.parametrize("turns_done", [1, 4, 6])
async def test_the_time_left_is_near_the_truth(board, turns_done):
    entries = retimed(await board.decide(), 60)
    now = [each for each in entries if isinstance(each.event, ev.TurnTaken)][turns_done - 1]

    told = re.search(r"slow: about (\d+) minutes to go", card(fold("d", entries[: now.seq])).text)
    assert int(told[1]) == pytest.approx((entries[-1].at - now.at) / 60, rel=0.3)


async def test_a_quick_model_is_not_called_slow(board):
    entries = retimed(await board.decide(), 5)

    assert not any("slow" in card(fold("d", entries[: each.seq])).text for each in entries)

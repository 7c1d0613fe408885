"""Receipts and restarts when evidence comes thick and fast."""

import asyncio

import pytest

from council_core.domain.councils.tally import Voting
from council_core.domain.debate import events as ev
from council_core.domain.debate import user_actions
from council_core.domain.debate.fold import fold
from council_core.presentation.views.receipts import receipts
from tests.room import caller, transcript

ANN = caller().person
OPENED = ev.DebateOpened(
    question="Ship?",
    starter=ANN,
    place=caller().place,
    council=None,
    seats=(),
    voting=Voting.MAJORITY,
    moderator_model=None,
)


def piece(number, *, shares=True):
    return ev.EvidenceAdded(number=number, author=ANN, text="A fact", shares_receipt=shares)


def shown(*timed):
    """The receipts, by key, after these events, each with its time."""
    log = enumerate([(0, OPENED), (0, ev.RoundOpened(round=1)), *timed], 1)
    debate = fold("d", [ev.Entry(seq=seq, at=at, event=event) for seq, (at, event) in log])
    return {post.key: post.view for _, post in receipts(debate)}


@pytest.mark.parametrize(
    ("times", "firsts"),
    [([0, 1, 6], [1]), ([0, 6], [1, 2]), (range(0, 30, 4), [1, 7]), ([0] * 51, [1, 26, 51])],
)
def test_a_receipt_ends_at_a_lull_at_an_age_and_at_a_size(times, firsts):
    timed = [(at, piece(number)) for number, at in enumerate(times, 1)]

    for count in range(1, len(timed) + 1):
        assert list(shown(*timed[:count])) == [f"evidence:{n}" for n in firsts if n <= count]


def test_each_receipt_says_what_became_of_its_own_burst():
    events = [piece(1), ev.RoundWithdrawn(round=1), piece(2), ev.RoundOpened(round=1, crowded=True)]
    timed = [(0, event) for event in (*events, piece(3))]

    assert [view.footer for view in shown(*timed).values()] == [
        "Taken as evidence.",
        "The thread is busy, so it waits for the next round or the ballot.",
    ]
    later = shown(*timed, (0, ev.RoundOpened(round=2)))
    assert later["evidence:3"].footer == "Had to wait: members saw it from round 2."


def test_receipts_of_the_first_release_keep_their_keys_and_their_words():
    first, second = piece(1, shares=False), piece(2, shares=False)
    events = [first, ev.RoundWithdrawn(round=1), second, piece(3), ev.RoundOpened(round=1)]
    views = shown(*((0, event) for event in events))

    assert list(views) == ["evidence:1", "evidence:2", "evidence:3"]
    assert views["evidence:1"].footer == "Round 1 is withdrawn, and runs again with it."
    assert views["evidence:2"].footer == "Taken as evidence."


async def test_a_burst_that_never_ends_restarts_a_round_only_once(board, model):
    model.on("turn", member="Alice", always=True).hold()
    debate_id = await board.deliberate()
    debate = await board.until(debate_id, lambda debate: debate.attempts)

    def flood(now):
        return user_actions.add_evidence(now, ANN, "A fact")

    while not debate.attempts[-1].crowded:
        await asyncio.sleep(0.02)
        debate = await board.engine.journal.amend(debate_id, flood)

    assert not debate.restarting
    assert debate.sitting.restarts[1] < user_actions.MAX_RESTARTS


async def test_a_round_that_a_crowd_waited_for_follows_at_once_and_is_not_restarted(
    open_room, model, monkeypatch
):
    monkeypatch.setattr(user_actions, "MAX_RESTARTS", 0)
    room = await open_room(COUNCIL_PACE=10)
    await room.seat({"Alice": "analyst"})
    alice = model.on("turn").hold()
    debate_id = await room.deliberate(by=caller(paced=True))
    await alice.reached()
    for name in ("Ben", "Cy", "Dee", "Eve", "Flo"):
        await room.run("evidence", caller(name), text="A fact")
    alice.release()
    debate = await room.until(debate_id, lambda debate: len(debate.rounds) == 2)

    closed = next(entry for entry in debate.entries if isinstance(entry.event, ev.RoundClosed))
    assert 10 <= closed.at - debate.rounds[0].held_at < 50
    assert [each.crowded for each in debate.rounds] == [False, True]
    assert "Round 2, with E1 to E5" in transcript(debate)

"""The verdict is the tally's, whatever the writer says."""

import json
import random

import pytest

from council_core.domain.councils.tally import Vote, Voting, count
from council_core.presentation.views.brief.layout import brief_view
from council_core.presentation.views.card import card
from tests.scripts import SHIP, WAIT, hold_views, tag_of, verdict
from tests.standins.models import Failure

FOUR = {"Alice": "analyst", "Bob": "optimist", "Carol": "critic", "Dan": "pessimist"}


def shown(debate):
    return brief_view(debate, debate.brief).markdown()


@pytest.mark.parametrize("voting", Voting)
async def test_the_verdict_is_always_the_tallys(room, model, voting):
    chance, ballots = random.Random(voting), {}
    weights = {name: chance.choice([0, 1, 1, 2.5]) for name in FOUR}
    await room.run("create", name="Board", topic="Releases", voting=voting)
    for name, role in FOUR.items():
        await room.run("add", name=name, role=role, perspective=role, weight=weights[name])
    hold_views(model, dict.fromkeys(FOUR, SHIP))
    model.on("ballot", always=True).answer(
        choice=lambda call: ballots[call.member].choice or "abstain",
        confidence=lambda call: ballots[call.member].confidence,
    )
    model.on("brief", always=True).answer(summary="Sell up.", verdict="Sell up", winner="Sell up")

    for _ in range(6):
        for name in FOUR:
            choice, sure = chance.choice([SHIP, WAIT, None]), chance.choice([0, 0.5, 0.9])
            ballots[name] = Vote(voter=name, choice=choice, confidence=sure, weight=weights[name])
        debate = await room.decide(rounds=0)
        expected, title = (
            count(list(ballots.values()), voting),
            brief_view(debate, debate.brief).title,
        )
        assert debate.labelled(debate.brief.tally) == expected
        assert title.removeprefix("Recommendation: ").startswith(
            expected.winner
            or {"tied": "none. Tied", "no_decision": "none. No decision"}[expected.result]
        )


async def test_one_sure_ballot_beats_three_unsure_and_the_brief_says_so(room, model):
    await room.seat(FOUR, voting="confidence")
    hold_views(model, dict.fromkeys(FOUR, SHIP) | {"Dan": WAIT})
    model.on("ballot", always=True).answer(confidence=lambda c: 0.95 if c.member == "Dan" else 0.5)
    debate = await room.decide(rounds=0)

    assert verdict(debate) == WAIT
    assert "1 of 4 agree · 55% of weighted support" in shown(debate)
    assert "It won on weight and confidence" in shown(debate)
    assert "chance" not in shown(debate)


@pytest.mark.parametrize(
    ("member", "blames", "error", "counts"),
    [
        ("Carol", "Bob", "He doubles the saving.", True),
        ("Carol", "Bob", "", False),
        ("Carol", "Bob", "None.", False),
        ("Carol", None, "Someone is wrong.", False),
        ("Carol", "Carol", "I was wrong.", False),
        ("Alice", "Bob", "He doubles the saving.", False),
    ],
)
async def test_only_a_critics_named_error_counts_more(board, model, member, blames, error, counts):
    model.on("ballot", member=member).answer(
        error_in=tag_of(blames) if blames else "none", error=error
    )
    debate = await board.decide(rounds=0)

    assert debate.poll.ballots[member.lower()].vote.names_error is counts


async def test_dissent_is_shown_even_if_the_writer_smooths_it_over(board, model):
    model.on("ballot", member="Carol").answer(reason="Nobody is on call.")
    model.on("brief").answer(summary="Everyone agrees.", disagreements=[])
    debate = await board.decide(rounds=0)

    assert f"**Carol**: Voted “{WAIT}”. Nobody is on call." in shown(debate)
    assert "Core disagreements" in shown(debate)
    assert f"**{SHIP}** · 2 of 3" in card(debate).text


async def test_without_its_writer_the_brief_is_made_from_the_ballots(board, model):
    model.on("brief", always=True).fail(Failure.NO_CREDIT)
    model.on("ballot", member="Bob").answer(reason="Customers are waiting.")
    debate = await board.decide(rounds=0)

    assert verdict(debate) == SHIP
    assert "Customers are waiting." in debate.brief.summary
    assert "credit" in shown(debate)


async def test_exports_hold_the_brief_and_the_turns_as_inert_text(board, model):
    model.on("turn", member="Bob").answer(reasoning="<img src=x> ![](https://example.com/x.png)")
    await board.decide("Should we <b>ship</b>?", rounds=0)
    markdown = (await board.run("export")).file.content
    exported = json.loads((await board.run("export", format="JSON")).file.content)

    assert f"Recommendation: {SHIP}" in markdown
    assert "\\<img src=x> \\![]" in markdown
    assert "<b>" not in markdown.replace("\\<", "")
    assert exported["question"] == "Should we <b>ship</b>?"
    assert exported["brief"]["recommendation"] == SHIP
    assert len(exported["transcript"]) == 3


async def test_outcomes_build_a_record_and_then_a_chance(board, model):
    await board.seat(voting="confidence")
    first = await board.decide(rounds=0)
    recorded = await board.run("outcome", debate=first.id, result=WAIT.upper())
    second = await board.decide(rounds=0)

    assert "**Carol** had it" in recorded.text
    assert f"what proved right: {WAIT}" in (await board.run("history", search="ship")).text
    assert "right 1 of 3" in (await board.run("show")).text
    assert "chance" not in shown(first)
    assert "chance of being right, from 1 known outcome" in shown(second)

    await board.run("forget", debate=first.id)
    assert "right 1 of 3" not in (await board.run("show")).text

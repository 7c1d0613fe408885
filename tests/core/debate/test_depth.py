"""A debate goes as deep as its members disagree, and nobody waits while it is being read."""

import asyncio

import pytest

from council_core.domain.debate import events as ev
from council_core.domain.debate.user_actions import is_held
from council_core.domain.debate.values import Side
from council_core.presentation.views.card import card
from council_core.presentation.wire.projection import Projection
from tests.room import TRIO, caller, transcript
from tests.scripts import SHIP, WAIT, grouping, hold_views, in_round, turns_in, verdict

FIVE = TRIO | {"Dee": "devil_advocate", "Eve": "optimist"}
AGREED = dict.fromkeys(FIVE, SHIP)
MORE_FACTS = "We need the facts"
READER = caller(paced=True)


def sure(model, **confidences):
    model.on("turn", always=True).answer(confidence=lambda call: confidences.get(call.member, 0.8))


def sides(attempt):
    return {member: given.side for member, given in attempt.assignments.items()}


def mark_wanting_facts(model, views):
    def options(call):
        natures = {MORE_FACTS: {"nature": "only asks for facts"}}
        return [each | natures.get(each["label"], {}) for each in grouping(views)(call)]

    model.on("review").answer(options=options)


async def test_confident_agreement_meets_one_challenge_and_one_answer(room, model):
    await room.seat(FIVE)
    hold_views(model, AGREED)
    sure(model)

    debate = await room.decide()

    assert len(debate.rounds) == 2
    assert sorted(sides(debate.latest_round).values()) == [Side.OPPOSE, Side.SUPPORT]
    challenge, answer = turns_in(model, 2)
    assert "best case against" in challenge.prompt
    assert "has just cross-examined you" in answer.prompt
    assert len(model.calls_for("review")) == 1
    assert len(debate.brief.ballots) == 5


async def test_a_devils_advocate_at_25_percent_is_no_camp_but_makes_the_challenge(room, model):
    await room.seat(FIVE)
    hold_views(model, AGREED | {"Dee": WAIT})
    sure(model, Dee=0.25)

    debate = await room.decide()

    assert debate.latest_round.challenge
    assert sides(debate.latest_round)["dee"] is Side.OPPOSE
    assert "25%" in model.calls_for("review")[0].prompt
    assert not any("25%" in call.prompt for call in model.calls_for("turn"))


async def test_a_live_split_is_argued_by_those_who_have_a_side(room, model):
    await room.seat(FIVE)
    hold_views(model, AGREED | {"Dee": WAIT})
    sure(model)

    debate = await room.decide()

    _, second, third = debate.rounds
    assert sides(second)["dee"] is Side.OPPOSE
    assert set(sides(third).values()) == {Side.OPPOSE, Side.SUPPORT}
    assert (len(second.turns), len(third.turns)) == (4, 2)
    assert second.assignments["dee"].examines
    assert len(debate.review.positions) == 5


async def test_agreement_without_confidence_is_no_mere_challenge(room, model):
    await room.seat(FIVE)
    hold_views(model, AGREED)
    model.on("turn", always=True).answer(confidence=0.5)

    debate = await room.decide()

    assert not debate.rounds[1].challenge
    assert Side.OPPOSE in sides(debate.rounds[1]).values()


async def test_evidence_during_a_challenge_calls_everyone(room, model):
    await room.seat(FIVE)
    hold_views(model, AGREED)
    sure(model)
    held = model.on("turn", when=in_round(2)).hold()
    debate_id = await room.deliberate()
    await held.reached()

    await room.run("evidence", text="The load test failed.", debate=debate_id)
    debate = await room.ended(debate_id)

    assert len(debate.rounds[1].turns) == 5


async def test_nobody_argues_against_needing_the_facts(room, model):
    await room.seat()
    hold_views(model, views := dict.fromkeys(TRIO, MORE_FACTS))
    mark_wanting_facts(model, views)

    debate = await room.decide()

    assert len(debate.rounds) == 1
    assert "needs more facts first" in transcript(debate)


async def test_the_leading_course_is_opposed_even_if_more_members_want_facts(room, model):
    await room.seat()
    hold_views(model, views := dict.fromkeys(TRIO, MORE_FACTS) | {"Bob": SHIP})
    mark_wanting_facts(model, views)

    debate = await room.decide(rounds=1)

    given = debate.rounds[1].assignments.values()
    assert {debate.label(side.option) for side in given} == {SHIP}
    assert Side.OPPOSE in {side.side for side in given}


@pytest.fixture
async def read_slowly(open_room, model):
    """A room whose rounds stay open until someone presses Continue."""
    room = await open_room(COUNCIL_PACE=30)
    room.engine.clock.sleep = lambda seconds: asyncio.sleep(min(seconds / 100, 0.05))
    room.engine.clock.speed = 1
    await room.seat()
    hold_views(model)
    return room


async def test_the_lean_is_on_the_card_before_the_moderator_has_answered(read_slowly, model):
    review = model.on("review").hold()
    debate_id = await read_slowly.deliberate(by=READER)
    await review.reached()

    debate = await read_slowly.engine.journal.load(debate_id)

    assert is_held(debate)
    assert f"Leaning: 2 of 3 for “{SHIP}”" in card(debate).text


async def test_continue_does_not_pay_for_the_review_twice(read_slowly, model):
    room, review = read_slowly, model.on("review").hold()
    debate_id = await room.deliberate(by=READER, rounds=0)
    await review.reached()

    await room.run("continue", debate=debate_id)
    review.release()

    assert verdict(await room.ended(debate_id)) == SHIP
    assert len(model.calls_for("review")) == 1


async def test_ballots_are_cast_unseen_while_the_round_is_read(read_slowly, model):
    room = read_slowly
    debate_id = await room.deliberate(by=READER, rounds=0)

    debate = await room.until(debate_id, lambda d: d.sitting.poll and not d.poll.thinking)
    assert is_held(debate)
    assert "Sealed ballot" not in transcript(debate) + card(debate).text

    await room.run("continue", debate=debate_id)
    debate = await room.ended(debate_id)
    assert len(model.calls_for("ballot")) == 3
    projection = Projection(debate.id, debate.entries[0])
    kinds = [event.type for entry in debate.entries for event in projection.events(entry)]
    assert kinds.count("ballot:opened") == 1
    assert kinds.index("round:closed") < kinds.index("ballot:opened")


async def test_evidence_while_the_round_is_read_throws_the_early_ballots_away(read_slowly, model):
    room = read_slowly
    debate_id = await room.deliberate(by=READER, rounds=0)
    await room.until(debate_id, lambda d: d.sitting.poll and not d.poll.thinking)
    model.on("ballot", always=True).answer(choice=WAIT)

    await room.run("evidence", text="The load test failed.", debate=debate_id)
    room.engine.clock.skip(2)
    await room.until(debate_id, lambda d: len(d.attempts) == 2 and is_held(d))
    await room.run("continue", debate=debate_id)

    assert verdict(await room.ended(debate_id)) == WAIT


async def test_the_estimate_follows_the_evidence(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=100_000)
    await room.seat()
    hold_views(model)
    held = model.on("turn").hold()
    debate_id = await room.deliberate()
    await held.reached()

    report = " ".join(f"Store {n} sold {n * 7} units." for n in range(1200))
    await room.run("evidence", text=report, debate=debate_id)
    debate = await room.ended(debate_id)

    revised = [e.event.usage for e in debate.entries if isinstance(e.event, ev.Estimated)]
    assert debate.opened.estimate.tokens < debate.brief.usage.tokens / 2
    assert revised[0].tokens == pytest.approx(debate.brief.usage.tokens, rel=0.4)

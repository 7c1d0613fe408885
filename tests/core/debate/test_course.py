"""A debate that nobody interrupts."""

import pytest

from council_core.domain.debate.summary import Status
from council_core.domain.debate.values import Stance
from council_core.presentation.views.card import card
from council_core.presentation.views.thread import thread
from tests.refusals import refused
from tests.room import caller, transcript
from tests.scripts import SHIP, SPLIT, WAIT, hold_views, in_round, tag_of, turns_in, verdict


async def test_openings_are_blind_and_all_asked_at_once(board, model):
    held = model.on("turn", times=3).hold()
    debate = await board.deliberate()
    await model.until(lambda: len(held.calls) == 3)
    held.release()
    await board.ended(debate)

    assert not any("speaks in call" in call.prompt for call in turns_in(model, 1))


@pytest.mark.parametrize("rounds", [0, 1, 2])
async def test_rounds_caps_the_debate_rounds(board, rounds):
    debate = await board.decide(rounds=rounds)

    assert [each.number for each in debate.rounds] == list(range(1, rounds + 2))
    assert verdict(debate) == SHIP
    assert (debate.brief.tally.aligned, debate.brief.tally.voters) == (2, 3)


async def test_a_decision_that_all_agree_on_still_meets_one_round_of_opposition(board, model):
    hold_views(model, dict.fromkeys(SPLIT, SHIP))
    debate = await board.decide()

    assert len(debate.rounds) == 2
    assert any(f'best case against "{SHIP}"' in call.prompt for call in turns_in(model, 2))
    assert "makes the best case against it" in transcript(debate)


async def test_a_fact_that_all_agree_on_skips_the_debate(board, model):
    hold_views(model, dict.fromkeys(SPLIT, "Canberra"))
    model.on("frame").answer(kind="factual")
    debate = await board.decide("What is the capital of Australia?")

    assert len(debate.rounds) == 1
    assert verdict(debate) == "Canberra"


async def test_models_see_tags_and_people_see_names(board, model):
    model.on("turn", member="Carol", when=in_round(2)).answer(
        reasoning=lambda call: f"{tag_of('Bob')(call)} ignores the M2 rollback.",
        critique_of=lambda call: [tag_of("Bob")(call)],
        stance="critique",
    )
    debate = await board.decide()

    turn = debate.rounds[1].turns["carol"]
    assert turn.reasoning == "**Bob** ignores the M2 rollback."
    assert (turn.stance, turn.critique_of) == (Stance.CRITIQUE, ("bob",))
    assert not any("**Bob**" in call.prompt for call in model.calls)


async def test_ballots_are_sealed(board, model):
    model.on("ballot", always=True).answer(reason="A secret reason.")
    await board.decide()

    assert [call.purpose for call in model.calls if "secret reason" in call.prompt] == ["brief"]


async def test_a_slow_member_keeps_nobody_waiting(open_room, model):
    room = await open_room()
    await room.seat()
    hold_views(model)
    slow = model.on("turn", member="Alice").hold(before_headers=True)
    debate_id = await room.deliberate(by=caller(paced=True))

    debate = await room.until(debate_id, lambda d: d.rounds and len(d.latest_round.floor) == 2)
    assert set(debate.latest_round.floor) == {"bob", "carol"}
    assert (
        "thinking: Alice"
        in card(await room.until(debate_id, lambda d: len(d.latest_round.turns) == 2)).text
    )
    slow.release()
    assert (await room.ended(debate_id)).rounds[0].floor[-1] == "alice"


async def test_a_round_can_be_paused_and_continued(open_room, model):
    room = await open_room(COUNCIL_PACE=4)
    await room.seat({"Alice": "analyst"})
    debate_id = await room.deliberate(by=caller(paced=True), rounds=0)

    held = await room.until(debate_id, lambda d: d.rounds and d.latest_round.held_at)
    assert [button.label for button in thread(held)[-1].view.buttons] == ["Continue", "Pause"]
    await room.run("pause")
    assert "Paused" in transcript(await room.engine.journal.load(debate_id))
    await room.run("continue")

    debate = await room.ended(debate_id)
    assert debate.status is Status.COMPLETE
    assert "Paused" not in transcript(debate)
    with refused(match="moved on"):
        await room.run("pause")


async def test_stopping_closes_the_calls_and_keeps_what_was_said(board, model):
    held = model.on("turn", member="Bob", when=in_round(2)).hold()
    debate_id = await board.deliberate()
    call = await held.reached()
    await board.run("stop")
    await call.closed.wait()

    debate = await board.ended(debate_id)
    assert call.cancelled
    assert debate.status is Status.STOPPED
    assert "Bob speaks" in transcript(debate)
    assert "Stopped by Ann" in transcript(debate)


async def test_changing_the_council_does_not_change_a_running_debate(board, model):
    held = model.on("turn", member="Carol").hold()
    debate_id = await board.deliberate()
    await held.reached()
    await board.run("delete", yes=True)
    held.release()

    debate = await board.ended(debate_id)
    assert [debate.label(each.vote.choice) for each in debate.brief.dissent] == [WAIT]


async def test_a_member_can_be_asked_without_a_restart(board, model):
    held = model.on("turn", member="Bob", when=in_round(2)).hold()
    model.on("reply").answer(reply="Because Monday is a holiday.")
    debate_id = await board.deliberate()
    await held.reached()
    await board.run("ask", member="carol", question="Why wait?")
    held.release()

    debate = await board.ended(debate_id)
    assert debate.epoch == 0
    assert "Because Monday is a holiday." in transcript(debate)
    assert [call.purpose for call in model.calls if "Why wait?" in call.prompt] == ["reply"]


async def test_templates_run_everything_and_say_so(open_room, model):
    room = await open_room(templates=True)
    await room.seat({"Olive": "optimist", "Dom": "domain expert", "Cass": "Devil's Advocate"})
    first = await room.decide("Should we ship on Friday?")
    await room.run("evidence", text="The load test failed.")
    again = await room.ended(first.id)

    opening = first.rounds[0].turns["olive"].reasoning
    assert "Should we ship on Friday?" in opening
    assert "the optimist's view" in opening
    assert all(
        "The load test failed." in turn.reasoning for turn in again.latest_round.turns.values()
    )
    assert again.labelled(again.brief.tally).heads == {"Go ahead": 2, "Do not go ahead": 1}
    for shown in (card(again).text, thread(again)[0].view.text, thread(again)[-1].view.text):
        assert "templates, not advice" in shown
    assert model.calls == []

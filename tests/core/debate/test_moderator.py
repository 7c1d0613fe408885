"""Each intervention reaches the thread, and changes the next prompt."""

import pytest

from council_core.domain.debate.summary import Status
from council_core.domain.debate.values import Stance
from tests.room import transcript
from tests.scripts import (
    SHIP,
    SPLIT,
    WAIT,
    grouping,
    held_by,
    hold_views,
    in_round,
    labels,
    tag_of,
    turns_in,
)
from tests.standins.models import Failure


def rule(model, kind, name, text, after=1):
    model.on("review", when=lambda call: f"# Review round {after}" in call.prompt).answer(
        interventions=lambda call: [{"kind": kind, "member": tag_of(name)(call), "text": text}]
    )


async def test_a_vague_claim_gets_a_question_that_must_be_answered(board, model):
    rule(model, "probe", "Bob", "Faster by how much?")
    model.on("turn", member="Bob", when=in_round(2)).answer(probe_answer="")
    model.on("turn", member="Bob", when=in_round(2)).answer(probe_answer="By two days.")
    debate = await board.decide(rounds=1)

    first, sent_back = turns_in(model, 2, "Bob")
    assert "Faster by how much?" in first.prompt
    assert "does not answer the moderator" in sent_back.prompt
    assert "Faster by how much?" not in turns_in(model, 2, "Carol")[0].prompt
    assert "**Bob**, answer this: Faster by how much?" in transcript(debate)
    assert "*To the moderator:* By two days." in transcript(debate)


async def test_drift_is_called_back(board, model):
    rule(model, "off_topic", "Alice", "The question is Friday, not hiring.")
    debate = await board.decide(rounds=1)

    assert "Friday, not hiring" in turns_in(model, 2, "Alice")[0].prompt
    assert "**Alice**, back to the question" in transcript(debate)


async def test_a_repeat_is_ruled_out_then_sent_back_then_a_pass(board, model):
    rule(model, "repetition", "Bob", "Customers are waiting.", after=2)
    model.on("turn", member="Bob", when=in_round(3), times=2).answer(point="Customers are waiting!")
    model.on("review", always=True).answer(
        furthest=lambda call: [tag_of("Alice")(call), tag_of("Carol")(call)]
    )
    debate = await board.decide()

    assert all("ruled this point out" in call.prompt for call in turns_in(model, 3))
    assert len(turns_in(model, 3, "Bob")) == 2
    assert debate.latest_round.turns["bob"].passed
    assert "now ruled out: Customers are waiting." in transcript(debate)
    assert "I pass" in transcript(debate)


async def test_a_contradiction_in_nearly_the_same_words_is_no_repeat(board, model):
    rule(model, "repetition", "Bob", "Customers are waiting.", after=2)
    contradiction = "Customers are not waiting."
    model.on("turn", when=in_round(3), always=True).answer(point=contradiction)
    debate = await board.decide()

    assert len(turns_in(model, 3)) == 2
    assert not any(turn.passed for turn in debate.latest_round.turns.values())


async def test_the_two_furthest_apart_cross_examine(board, model):
    model.on("review").answer(furthest=lambda call: [tag_of("Bob")(call), tag_of("Carol")(call)])
    model.on("turn", member="Carol", when=in_round(2)).answer(question="Who is on call?")
    debate = await board.decide(rounds=1)

    assert "Who is on call?" in turns_in(model, 2, "Bob")[0].prompt
    assert "Who is on call?" not in turns_in(model, 2, "Alice")[0].prompt
    assert debate.latest_round.floor.index("carol") < debate.latest_round.floor.index("bob")
    assert "cross-examines **Bob**" in transcript(debate)
    assert "*To* **Bob**: Who is on call?" in transcript(debate)


async def test_the_debate_ends_early_when_nothing_new_is_said(board, model):
    model.on("review", always=True).answer(progress="nothing new")
    debate = await board.decide()

    assert len(debate.rounds) == 2
    assert "Nothing new is being said" in transcript(debate)


async def test_a_changed_answer_must_say_what_changed_it(board, model):
    for why in ("", "Nobody is on call."):
        model.on("turn", member="Bob", when=in_round(2)).answer(answer=WAIT, changed_by=why)
    debate = await board.decide(rounds=1)

    assert "names no evidence or error" in turns_in(model, 2, "Bob")[1].prompt
    assert debate.latest_round.turns["bob"].stance is Stance.REVISE
    assert "*What changed my mind:* Nobody is on call." in transcript(debate)


async def test_answers_in_other_words_are_grouped_as_one_option(board, model):
    model.on("turn", member="Bob").answer(answer="Yes, go")
    views = {"Alice": SHIP, "Bob": SHIP, "Carol": WAIT}
    model.on("review").answer(options=grouping(views))
    debate = await board.decide(rounds=0)

    assert labels(debate) == (SHIP, WAIT)
    assert held_by(debate, debate.review)["bob"] == SHIP


@pytest.mark.parametrize("fault", ["outage", "prose", "strangers"])
async def test_without_a_sound_review_plain_rules_stand_in(board, model, fault):
    review = model.on("review", always=True)
    if fault == "outage":
        review.fail(Failure.BAD_KEY)
    elif fault == "prose":
        review.say("They all make good points.")
    else:
        review.answer(
            options=[{"id": "Z", "label": "Sell the company", "members": ["[MB9]"]}],
            furthest=["[MB9]", "Zed"],
            interventions=[{"kind": "probe", "member": "Zed", "text": "Who are you?"}],
        )
    debate = await board.decide(rounds=1)

    assert debate.status is Status.COMPLETE
    assert held_by(debate, debate.rounds[0].review) == {"alice": SHIP, "bob": SHIP, "carol": WAIT}
    assert len(debate.latest_round.assignments) == 3
    assert "Who are you?" not in transcript(debate)


async def test_an_option_keeps_its_wording_when_the_moderator_names_it_by_letter(board, model):
    hold_views(model, {"Alice": "Yes, Friday", "Bob": "Release now", "Carol": "Hold off"})
    model.on("review").answer(
        options=lambda call: [
            {"id": "A", "label": "Ship", "members": [tag_of(n)(call) for n in ("Alice", "Bob")]},
            {"id": "B", "label": "Wait one week", "members": [tag_of("Carol")(call)]},
        ]
    )
    model.on("ballot", always=True).answer(choice="A")
    debate = await board.decide(rounds=0)

    assert labels(debate) == (SHIP, WAIT)
    assert held_by(debate, debate.review) == {"alice": SHIP, "bob": SHIP, "carol": WAIT}
    assert debate.brief.tally.heads == {debate.options[0].id: 3}


async def test_one_view_and_two_undecided_is_not_agreement(board, model):
    model.on("turn", when=lambda call: call.member != "Alice", always=True).answer(
        answer="Undecided"
    )
    debate = await board.decide()

    assert len(debate.rounds) == 3
    assert "members agree" not in transcript(debate)


async def test_a_lone_option_gets_its_alternative_from_the_framing(board, model):
    hold_views(model, dict.fromkeys(SPLIT, WAIT))
    model.on("review").answer(options=[WAIT])

    assert labels(await board.decide(rounds=0)) == (WAIT, SHIP)


async def test_a_speech_given_as_an_answer_does_not_become_an_option(board, model):
    speech = "My answer to this question is that our delivery strategy has a significant, and"
    model.on("turn", always=True).answer(answer=lambda call: f"{speech} {call.number}")

    assert labels(await board.decide(rounds=0)) == (SHIP, WAIT)

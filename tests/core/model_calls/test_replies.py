"""Whatever a model writes, through a whole debate."""

import json

import pytest

from council_core.debate.formats.deliberation.answers import TurnAnswer
from council_core.domain.failures import Cause
from council_core.domain.people import Payer
from council_core.ports.ledger import Scope
from council_core.ports.models import Message, ModelFailed
from council_core.presentation.messages import explain
from council_core.services.model_calls.caller import Call
from council_core.services.model_calls.output_schema import Form
from tests.room import TRIO, caller, transcript
from tests.scripts import SHIP, WAIT, hold_views, verdict
from tests.standins.models import Failure
from tests.standins.models.dialects import tokens

DRAFT = json.dumps({"reasoning": "A rejected draft.", "answer": SHIP, "confidence": 0.9})
MEANT = json.dumps({"reasoning": "It is not ready.", "answer": WAIT, "confidence": 0.8})


@pytest.fixture
async def board(room, model):
    await room.seat()
    hold_views(model, dict.fromkeys(TRIO, WAIT))
    return room


async def ask(room, question="Ship?", model="openai/local", **more):
    budget = await room.engine.meter.budget(Payer("local", caller().person))
    form = Form(TurnAnswer, omit=("sources", "critique_of", "adds", "option"))
    return await room.engine.model_caller.ask(
        Call(budget, model, [Message("user", question)], form, **more)
    )


ODD_REPLIES = {
    "a draft, and no opening tag": lambda rule: rule.say(f"{DRAFT} No, wait.</think>\n{MEANT}"),
    "all in the reasoning field": lambda rule: rule.think(MEANT).say(""),
    "a trailing comma": lambda rule: rule.say(MEANT[:-1] + ",}"),
    "usage that is a word": lambda rule: rule.say(MEANT).count("n/a"),
    "negative counts": lambda rule: rule.say(MEANT).count((-9_000_000, -9_000_000)),
}


@pytest.mark.parametrize("odd", ODD_REPLIES)
async def test_the_answer_that_was_meant_is_read_with_no_second_call(board, model, odd):
    ODD_REPLIES[odd](model.on("turn", always=True))
    debate = await board.decide(rounds=0)

    turns = debate.latest_round.turns.values()
    assert [(turn.answer, turn.reasoning) for turn in turns] == [(WAIT, "It is not ready.")] * 3
    assert (verdict(debate), len(model.calls_for("turn"))) == (WAIT, 3)
    assert all(turn.usage.input_tokens > 0 < turn.usage.output_tokens for turn in turns)
    spent = await board.engine.meter.totals(debate.payer)
    assert spent[Scope.WORKSPACE].tokens > sum(turn.usage.tokens for turn in turns)


async def test_an_emoji_is_read_though_it_is_split_or_escaped(board, model):
    before, _, after = MEANT.partition(".")
    model.on("turn", member="Bob").say([f"{before} \ud83d", f"\ude42.{after}"])
    model.on("turn", member="Carol").say(f"{before} \\ud83d\\ude00 \\ud83d.{after}")
    debate = await board.decide(rounds=0)

    assert len(model.calls_for("turn")) == 3
    assert "ready 🙂." in transcript(debate)
    assert "ready 😀 \ufffd." in transcript(debate)


async def test_an_error_line_about_the_context_is_told_as_too_long(board, model):
    overflow = 400, "exceed_context_size_error", "the request exceeds the available context size"
    model.on("turn", member="Bob", always=True).fail(overflow, framing="error: {}\n\n")
    debate = await board.decide(rounds=0)

    assert verdict(debate) == WAIT
    assert debate.latest_round.absent["bob"].cause is Cause.TOO_LONG
    assert "too long" in explain(debate.brief.absent["bob"])


@pytest.mark.parametrize(
    ("text", "finish", "reason"),
    [
        (DRAFT, "length", "ran out of room"),
        (DRAFT[:-1], None, "wrong form"),
        (DRAFT.replace("0.9", "[" * 3000 + "]" * 3000), None, "wrong form"),
    ],
    ids=["cut off but parses", "never closes", "deep"],
)
async def test_what_is_no_answer_costs_only_that_member(board, model, text, finish, reason):
    model.on("turn", member="Bob", always=True).say(text, finish=finish)
    debate = await board.decide(rounds=0)

    assert verdict(debate) == WAIT
    assert sorted(debate.latest_round.turns) == ["alice", "carol"]
    assert reason in explain(debate.brief.absent["bob"])


async def test_a_draft_is_held_once_a_model_has_closed_thinking_that_it_never_opened(room, model):
    model.token_delay = 0.002
    model.on(always=True).say(f"{DRAFT} No, wait.</think>\n{MEANT}")
    await ask(room)
    shown = []
    await ask(room, on_prose=shown.append)

    assert shown
    assert all("It is not ready.".startswith(prose) for prose in shown)


async def test_an_unexpected_exception_is_only_a_failed_call(room):
    with pytest.raises(ModelFailed) as failed:
        await ask(room, on_prose=lambda prose: 1 / 0)

    assert "did not expect" in explain(failed.value.reason)


async def test_a_repair_never_outgrows_a_small_window(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=2048)
    model.on().say("I think that we should ship. " * 130)
    await ask(room, "Ship it? " * 400)

    _, repair = model.calls
    assert len(repair.prompt) / 4 + repair.room <= 2048
    assert "could not be used" in repair.prompt


async def test_a_long_prompt_reaches_the_fallback_only_on_the_last_try(open_room, model):
    room = await open_room(COUNCIL_FALLBACK_MODEL="openai/spare")
    model.on(model="local", always=True).fail(Failure.TOO_LONG)

    with pytest.raises(ModelFailed) as failed:
        await ask(room, last_try=False)
    assert failed.value.cause is Cause.TOO_LONG
    assert (await ask(room)).model == "openai/spare"


async def test_a_hosted_model_that_streams_its_thinking_is_not_silent(open_room, model):
    hosted, thought = "openai/gpt-4o-mini", "Let me think. " * 30 + MEANT
    room = await open_room(COUNCIL_MODEL=hosted, COUNCIL_MODEL_TIMEOUT=15)
    model.token_delay = 20 / room.engine.clock.speed / len(tokens(thought))
    model.on().say(thought).reshape(lambda text: [{"type": "thinking", "thinking": text}])

    assert (await ask(room, model=hosted, on_prose=lambda prose: None)).answer.answer == WAIT

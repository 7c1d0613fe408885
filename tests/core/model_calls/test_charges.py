import math

import pytest

from council_core.domain.people import Payer
from council_core.ports.ledger import Scope
from council_core.ports.models import Completion, Message, ModelProfile, ModelRequest
from council_core.services.model_calls.charges import finished_usage, unfinished_usage
from tests.room import caller
from tests.standins.models import Failure
from tests.standins.models.dialects import tokens

PROFILE = ModelProfile(8000, input_price=1e-6, output_price=5e-6, thinking_tokens=700)
REQUEST = ModelRequest("any", [Message("user", "word" * 100)], "turn", {}, max_tokens=900)


@pytest.mark.parametrize("count", [None, 0, -5000, 10**12, math.nan])
def test_an_absurd_count_is_replaced_by_an_estimate(count):
    used = finished_usage(PROFILE, REQUEST, Completion("word" * 10, count, count, cost=-3.0))

    assert (used.input_tokens, used.output_tokens) == (100, 710)
    assert used.cost == pytest.approx(0.00365)


@pytest.mark.parametrize(
    ("reported", "recorded"), [(0.01, 0.01), (-1, 0.0011), (1e9, 0.0011), (math.nan, 0.0011)]
)
def test_an_absurd_cost_is_replaced_by_the_list_price(reported, recorded):
    used = finished_usage(PROFILE, REQUEST, Completion("{}", 100, 200, reported))

    assert used.cost == pytest.approx(recorded)


@pytest.mark.parametrize(("streamed", "written"), [(None, 1000), ("", 700), ("word" * 20, 720)])
def test_a_call_that_was_cut_off_pays_for_its_likely_thinking_and_answer(streamed, written):
    assert unfinished_usage(PROFILE, REQUEST, streamed).output_tokens == written


async def spent(room):
    return await room.engine.meter.totals(Payer("local", caller().person))


async def test_stopping_and_reopening_records_about_what_the_provider_bills(open_room, model):
    room = await open_room(
        COUNCIL_MODEL="openai/gpt-6.2-sol", COUNCIL_API_BASE=model.url_of("openai")
    )
    await room.seat()
    turns = model.on("turn", always=True).hold()
    await room.deliberate(rounds=0)
    for sitting in range(1, 5):
        await model.until(lambda: sum(c.started.is_set() for c in turns.calls) == 3 * sitting)  # noqa: B023
        await room.run("stop")
        await model.until(lambda: not model.open)
        recorded = (await spent(room))[Scope.WORKSPACE]
        calls = list(model.calls)
        await room.run("reopen")

    assert recorded.input_tokens == pytest.approx(sum(len(tokens(c.prompt)) for c in calls), 0.2)
    billed = sum(call.thinking + len(tokens(call.answer)) for call in calls)
    assert billed <= recorded.output_tokens <= 2 * billed


async def test_a_call_that_was_refused_costs_nothing(room, model):
    await room.seat()
    model.on(always=True).fail(Failure.RATE_LIMIT)
    await room.decide(rounds=0)

    assert not any(used.tokens for used in (await spent(room)).values())


async def test_a_call_that_broke_off_late_is_charged_though_nothing_arrived(open_room, model):
    room = await open_room(COUNCIL_MODEL="openai/gpt-4o")
    await room.seat()
    model.first_token_delay = 6 / room.engine.clock.speed
    broken = model.on("ballot", member="Bob").fail(Failure.RESET)
    await room.decide(rounds=0)

    by_step = dict(await room.engine.storage.ledger.breakdown("local", "purpose", since=0))
    ballots = model.calls_for("ballot")
    assert not broken.calls[0].streamed
    assert by_step["ballot"].output_tokens > sum(len(tokens(call.answer)) for call in ballots)

"""A server that takes one call at a time, with the default timeout on a fast clock."""

import pytest

from council_core.domain.debate.summary import Status
from council_core.presentation.messages import explain
from tests.room import TRIO, FastClock
from tests.standins.models import ModelStandin

SPEED, TIMEOUT = 30, 90
FIVE = TRIO | {"Dan": "pessimist", "Eve": "analyst"}


@pytest.fixture
async def model():
    async with ModelStandin(slots=1, token_delay=1 / 5 / SPEED) as server:
        yield server


@pytest.fixture
async def room(open_room):
    room = await open_room(clock=FastClock(SPEED), COUNCIL_MODEL_TIMEOUT=TIMEOUT)
    await room.seat(FIVE)
    return room


async def test_five_members_at_five_tokens_a_second_finish_with_no_absence(room, model):
    model.on("turn", always=True).answer(reasoning="The load test has not been run. " * 15)
    debate = await room.decide(rounds=0)

    turns = model.calls_for("turn")
    assert max(call.first_token_at - call.arrived_at for call in turns) * SPEED > TIMEOUT
    assert (debate.status, debate.brief.absent, len(turns)) == (Status.COMPLETE, {}, 5)


@pytest.mark.parametrize("before_headers", [True, False])
async def test_a_server_that_hangs_costs_one_deadline(room, model, before_headers):
    model.on().hold(before_headers=before_headers)
    model.on(always=True).hold(before_headers=True)
    debate = await room.decide(rounds=0)
    await model.until(lambda: not model.open)

    waited = max(call.closed_at for call in model.calls) - model.calls[0].arrived_at
    assert 0.9 < waited * SPEED / TIMEOUT < 4  # and not one for each of the five, or each retry
    assert len(model.calls_for("turn")) == 5
    assert f"did not answer within {TIMEOUT} s" in explain(debate.ending)

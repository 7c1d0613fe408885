"""A hosted model is asked to stream only what someone will see."""

import pytest

from council_core.domain.people import Surface
from council_core.presentation.wire.stream import follow
from tests.room import caller
from tests.scripts import hold_views, turns_in


@pytest.fixture
async def room(open_room, model):
    room = await open_room(COUNCIL_MODEL="openai/gpt-6.2-sol")
    room.engine.signals.relays.clear()
    hold_views(model)
    return room


async def open_on(room, surface):
    by = caller(surface=surface)
    await room.seat(by=by)
    return await room.deliberate(by=by, rounds=1)


def streamed(calls):
    return sorted(call.member or call.purpose for call in calls if call.streamed)


async def test_slack_streams_nothing(room, model):
    await room.ended(await open_on(room, Surface.SLACK))

    assert len(model.calls_for("turn")) == 6
    assert streamed(model.calls) == []


async def test_discord_streams_one_member_a_round_and_the_brief(room, model):
    await room.ended(await open_on(room, Surface.DISCORD))

    assert [len(streamed(turns_in(model, number))) for number in (1, 2)] == [1, 1]
    assert streamed(call for call in model.calls if call.purpose != "turn") == ["brief"]


@pytest.mark.parametrize("surface", [Surface.SLACK, Surface.DISCORD, Surface.WEB])
async def test_every_member_streams_while_the_room_is_open(room, model, surface):
    review = model.on("review").hold()
    debate_id = await open_on(room, surface)
    await review.reached()
    reader = follow(room.app.debates, debate_id)
    await anext(reader)
    review.release()
    async for _ in reader:
        pass

    assert streamed(turns_in(model, 2)) == ["Alice", "Bob", "Carol"]


async def test_past_its_openings_a_debate_that_nobody_follows_does_not_stream(room, model):
    await room.ended(await open_on(room, Surface.WEB))

    assert streamed(model.calls) == streamed(turns_in(model, 1)) == ["Alice", "Bob", "Carol"]


async def test_a_self_hosted_model_always_streams_so_that_its_silence_shows(open_room, model):
    room = await open_room()
    await room.ended(await open_on(room, Surface.SLACK))

    assert {call.streamed for call in model.calls} == {True}

"""What `council doctor` finds out about a model."""

from council_adapters.diagnosis import Health
from council_bot.cli.model_check import check_models
from tests.room import FastClock


async def test_a_real_turn_is_taken_and_no_debate_is_left(room, model, capfd):
    [found] = await check_models(room.installation, ["openai/local"])

    [call] = model.calls
    assert (call.purpose, call.member) == ("turn", "Analyst")
    assert "# Your opening" in call.prompt
    assert found.health is Health.GOOD
    assert "Its window is 8,192 tokens" in found.text
    assert "one call at a time" in found.text
    assert "Asking openai/local" in capfd.readouterr().err
    assert await room.engine.storage.log.heads(["doctor"]) == {}


async def test_a_model_that_cannot_write_a_turn_fails_the_check(room, model):
    model.on(always=True).say('{"ok": true}')
    [found] = await check_models(room.installation, ["openai/local"])

    assert found.health is Health.BAD
    assert "wrong form" in found.text


async def test_a_slow_model_and_a_small_window_come_with_their_fixes(open_room, model):
    room = await open_room(clock=FastClock(40), COUNCIL_MODEL_WINDOW=4096)
    model.first_token_delay = 0.5
    answered, slow, small = await check_models(room.installation, ["openai/local"])

    assert answered.text.endswith("minutes.")
    assert "fewer members" in slow.text
    assert "COUNCIL_MODEL_WINDOW" in small.text

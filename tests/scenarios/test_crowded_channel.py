"""More debates in a channel than its rate limit can keep up with, the same on every platform."""

import re

import pytest

from council_adapters.chat.delivery import throttle
from tests.scenarios.stage import showing


@pytest.fixture
def crowded(monkeypatch):
    """One debate is enough to crowd a channel, and its turns all come within one wait."""
    monkeypatch.setattr(throttle, "POSTS_A_MINUTE", 61)
    monkeypatch.setattr("council_adapters.chat.delivery.schedule.GATHER", 600)


def speakers(thread):
    """For each message that holds turns, who speaks in it."""
    found = (re.findall(r"(\w+) speaks in", each.text) for each in thread.messages)
    return [sorted(names) for names in found if names]


async def test_a_rounds_turns_share_a_message_which_evidence_withdraws(stage, crowded):
    review = stage.model.on("review").hold()
    await stage.seat()
    thread = await stage.deliberate()
    withdrawn = await stage.sees(thread, "Alice speaks", "Bob speaks", "Carol speaks")
    await review.reached()

    await stage.stop()
    await stage.start()
    await stage.room.app.debates.start((await stage.debate(thread)).id)
    await stage.ben.say(thread, "The load test failed at 2,000 users.")
    await stage.brief(thread)

    assert withdrawn.deleted
    assert speakers(thread) == [["Alice", "Bob", "Carol"]]
    [shared] = showing(thread, "Alice speaks")
    assert shared.text.count("% sure") == 3


async def test_a_slow_member_holds_the_others_back_only_for_a_while(stage, crowded, monkeypatch):
    monkeypatch.setattr("council_adapters.chat.delivery.schedule.GATHER", 2)
    thread, carol = await stage.held_debate()

    carol.release()
    await stage.brief(thread)

    assert speakers(thread)[-1] == ["Carol"]
    assert sorted(name for names in speakers(thread) for name in names) == ["Alice", "Bob", "Carol"]

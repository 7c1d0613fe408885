"""A decision's life after its brief, and the people's ballot, on each platform."""

import re

import pytest

from council_adapters.slack.commands import forms as slack_forms
from tests.scenarios.stage import QUESTION, showing
from tests.scripts import SHIP, WAIT

DAY = 86_400
ASKING = "How did it turn out?"


async def test_decide_be_asked_once_after_a_restart_and_answer_with_one_click(stage):
    stage.model.on("brief", always=True).answer(would_change=["A failed load test"])
    await stage.seat()
    thread = await stage.deliberate()
    brief, clock = await stage.brief(thread), stage.room.app.clock
    form = (await stage.ann.press(brief, "We decided")).form

    echo = await stage.ann.submit(form, option=WAIT, when="in 6 weeks", owner="Ben")
    decision = await stage.sees(thread, "We decided: ", WAIT, "has yet to accept")
    assert echo.ephemeral
    assert "09:00" in echo.text
    assert "was named as the owner" in (await stage.root.press(decision, "Accept as owner")).text
    await stage.ben.press(decision, "Accept as owner")
    await stage.settled()
    assert (decision.buttons, stage.chat.pings) == ([], [])

    await stage.stop()
    getattr(thread, "archive", lambda: None)()  # Slack's threads are never archived.
    clock.skip(44 * DAY)
    await stage.start()
    async with stage.room.maintained():
        review = await stage.sees(thread, ASKING, "A failed load test")
        await stage.settled()
    assert review.buttons == [SHIP, WAIT, "None of them", "Later"]
    assert "Review due" in (await stage.ann.command(stage.channel, "history")).text

    await stage.stop()
    await stage.start()
    async with stage.room.maintained():
        assert showing(thread, ASKING) == [review]
        await stage.ben.press(review, WAIT)
        await stage.sees(thread, "Recorded by Ben")
        await stage.settled()

    assert showing(thread, "What proved right", "Carol", "Recorded by Ben") == [review]
    assert (review.buttons, thread.messages[-1]) == ([], review)
    history = (await stage.ann.command(stage.channel, "history")).text
    assert f"what proved right: {WAIT}" in history
    assert f"We decided: {WAIT}" in history
    assert thread.id.replace(".", "") in history
    assert "right 1 of 3" in (await stage.ann.command(stage.channel, "show")).text
    assert [ping.who.lstrip("@") for ping in stage.chat.pings] == ["Ben"]
    stage.chat.pings.clear()


async def decide_form(stage):
    await stage.seat()
    brief = await stage.brief(await stage.deliberate())
    return brief, (await stage.ann.press(brief, "We decided")).form


@pytest.mark.parametrize("stage", ["slack"], indirect=True)
async def test_slacks_form_stays_open_with_a_refused_date_marked(stage, monkeypatch):
    monkeypatch.setattr(slack_forms, "CHECK_WAIT", 2.5)  # for a busy machine
    _, form = await decide_form(stage)
    assert form.text.lower().count("who owns it") == 1
    assert "Owner" not in form.text

    refused = await stage.ann.submit(form, option=WAIT, when="soon", owner="me")

    assert (refused.form, list(refused.errors)) == (form, ["when"])
    assert 'cannot read "soon"' in refused.errors["when"]
    assert "No review" in (await stage.ann.submit(form, option=WAIT, when="never")).text


async def test_a_form_that_is_refused_once_closed_is_given_back_and_reopens_filled(
    stage, monkeypatch
):
    monkeypatch.setattr(slack_forms, "CHECK_WAIT", 0)
    brief, form = await decide_form(stage)

    refused = (await stage.ann.submit(form, option=WAIT, when="soon", owner="Ben")).text

    shown = [
        "cannot read",
        "What the team chose",
        WAIT,
        "When to review",
        "soon",
        "Who owns",
        "Ben",
    ]
    assert re.search(".+".join(shown), refused, re.DOTALL)
    again = (await stage.ann.press(brief, "We decided")).form
    echo = (await stage.ann.submit(again, when="in 6 weeks")).text
    assert WAIT in echo
    assert "Ben" in echo
    blank = (await stage.ann.press(brief, "We decided")).form
    assert "09:00" in (await stage.ann.submit(blank, option=SHIP)).text  # and "soon" is gone


async def test_backing_an_option_adds_no_message_and_shows_only_in_the_brief(stage):
    thread, carol = await stage.held_debate()
    card = thread.starter
    await stage.chat.until(lambda: "Back an option" in card.buttons)
    before = len(thread.messages)

    for person in (stage.ann, stage.ben):
        form = (await person.press(card, "Back an option")).form
        assert form.title == "Back an option"
        assert (await person.submit(form, option=WAIT)).ephemeral

    assert len(thread.messages) == before
    carol.release()
    brief = await stage.brief(thread)
    assert f"{WAIT}: 2 of 2" in brief.text
    assert "This differs from the recommendation." in brief.text
    assert "Back an option" not in card.buttons


@pytest.mark.parametrize("stage", ["slack"], indirect=True)
async def test_slacks_home_shows_a_persons_own_and_dates_are_in_their_zone(stage):
    stage.ann.zone = "Asia/Tokyo"
    await stage.seat()
    thread = await stage.deliberate()
    await stage.brief(thread)
    owner = stage.space.add_person("Mary Ann")
    line = f"review {(await stage.debate(thread)).id} in 6 weeks owner=@Mary Ann"
    assert "09:00 (Asia/Tokyo)" in (await stage.ann.type(stage.channel, line)).text
    stage.model.on("turn", member="Carol").hold(before_headers=True)
    private = stage.space.add_channel("hr", private=True)
    await stage.deliberate("Should we let Sam go?", private, council="Board")

    home = await stage.ann.open_home()

    running, reviews = home.split("Your reviews")
    assert "A debate in a private channel" in running
    assert QUESTION in reviews
    assert "Review on" in reviews
    assert "Board" in reviews
    assert "Sam" not in home
    assert QUESTION not in await owner.open_home()
    await owner.press(await stage.sees(thread, "has yet to accept"), "Accept as owner")
    assert QUESTION in await owner.open_home()

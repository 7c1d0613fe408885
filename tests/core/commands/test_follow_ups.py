"""Decisions, owners, reviews and the people's ballot, with a scripted model."""

import re
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

import pytest

from council_adapters.dates import read_date
from council_core import language
from council_core.commands.handlers.suggestions import results
from council_core.domain.debate.user_actions import ask_for_outcome
from council_core.domain.follow_up import reminder_for
from council_core.presentation.messages import message
from council_core.presentation.views.decisions.follow_up import card_line
from council_core.presentation.views.thread import thread
from council_core.presentation.wire.debates import Debate
from council_core.presentation.wire.projection import Projection
from tests.refusals import refused
from tests.room import caller, transcript
from tests.scripts import SHIP, WAIT, grouping, hold_views, labels

DAY = 86_400
BEN = caller("Ben Okafor")
TUESDAY_NIGHT = datetime(2027, 1, 5, 23, 30, tzinfo=ZoneInfo("America/New_York"))


def due(typed):
    return reminder_for(typed, read_date(typed, TUESDAY_NIGHT), TUESDAY_NIGHT)


@pytest.mark.parametrize(
    ("code", "typed", "day"),
    [
        ("es", "dentro de 6 semanas", "2027-02-16"),
        ("es", "in 6 weeks", "2027-02-16"),
        ("de", "1. März", "2027-03-01"),
        ("pt", "Daqui a 6 semanas", "2027-02-16"),
        ("es", "el 1 de marzo", "2027-03-01"),
        ("pt", "1º de março", "2027-03-01"),
        ("fr", "vendredi prochain", "2027-01-08"),
        ("fr", "le mois prochain", "2027-02-05"),
        ("de", "nächsten Freitag", "2027-01-08"),
        ("zh", "3 月 1 号", "2027-03-01"),
        ("ja", "１月２日", "2028-01-02"),
        ("ko", "6주 뒤", "2027-02-16"),
        ("es", "dentro de tres meses", "2027-04-05"),
        ("es", "en seis semanas", "2027-02-16"),
        ("es", "a finales de marzo", "2027-03-31"),
        ("pt", "daqui a duas semanas", "2027-01-19"),
        ("fr", "dans vingt et un jours", "2027-01-26"),
        ("fr", "1 sept", "2027-09-01"),
        ("de", "Ende März", "2027-03-31"),
        ("zh", "三个月后", "2027-04-05"),
        ("zh", "两周后", "2027-01-19"),
        ("zh", "半年后", "2027-07-05"),
        ("zh", "明年3月底", "2028-03-31"),
        ("zh", "1月底", "2027-01-31"),
        ("zh-Hant", "兩週後", "2027-01-19"),
        ("zh-Hant", "下個月十五號", "2027-02-15"),
        ("zh-Hant", "下星期五", "2027-01-15"),
        ("zh", "下周五", "2027-01-15"),
        ("zh", "下个月十五号", "2027-02-15"),
        ("ja", "来週の金曜日", "2027-01-15"),
        ("ja", "来年3月1日", "2028-03-01"),
        ("ja", "三ヶ月後", "2027-04-05"),
        ("ko", "다음 주 금요일", "2027-01-15"),
        ("ko", "세 달 뒤", "2027-04-05"),
        ("tlh", "1 March", "2027-03-01"),
    ],
)
def test_a_date_is_read_in_the_persons_language_or_in_english(code, typed, day, monkeypatch):
    monkeypatch.setattr(language, "available", lambda: ("en", code))

    with language.speaking(code):
        assert due(typed).day == day


@pytest.mark.parametrize(
    ("typed", "local"),
    [
        ("in 6 weeks", "2027-02-16 09:00"),
        ("In six weeks.", "2027-02-16 09:00"),
        ("next Friday", "2027-01-08 09:00"),
        ("1 March", "2027-03-01 09:00"),
        ("March 1st, 2027", "2027-03-01 09:00"),
        ("2027-03-01", "2027-03-01 09:00"),
        ("13/04/2027", "2027-04-13 09:00"),
        ("4 January", "2028-01-04 09:00"),
        ("in 3 months", "2027-04-05 09:00"),
        ("end of February", "2027-02-28 09:00"),
        ("end of January", "2027-01-31 09:00"),
        ("Friday next week", "2027-01-15 09:00"),
        ("in a year", "2028-01-05 09:00"),
        ("tomorrow", "2027-01-06 09:00"),
        ("today", "2027-01-05 23:30"),
        ("1 July 3pm", "2027-07-01 15:00"),
        ("in 2 hours", "2027-01-06 01:30"),
    ],
)
def test_a_date_is_read_in_its_persons_time_zone(typed, local):
    assert f"{due(typed).local:%Y-%m-%d %H:%M}" == local


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("03/04/2027", "ambiguous: it could mean Thursday, 4 March 2027 or Saturday, 3 April 2027"),
        ("March", "ambiguous"),
        ("first week of May", "ambiguous: it could mean Saturday, 1 May 2027 or Friday, 7 May"),
        ("2028", "ambiguous"),
        ("yesterday", "in the past: I read it as Monday, 4 January 2027"),
        ("2020-03-01", "in the past"),
        ("2 hours ago", "in the past"),
        ("9999-12-31", "too far off"),
        ("2027-13-01", "cannot read"),
        ("31 February", "cannot read"),
        ("in 99999999999999 years", "cannot read"),
        ("soon", "cannot read"),
    ],
)
def test_a_date_that_will_not_do_says_why(typed, why):
    with refused("INVALID_WHEN", match=why):
        due(typed)


@pytest.mark.parametrize(
    ("code", "typed"), [("zh", "两三个月后"), ("zh", "一百二十天后"), ("ko", "두세 달 후")]
)
def test_number_words_are_never_run_together_into_another_number(code, typed):
    with language.speaking(code), refused("INVALID_WHEN"):
        due(typed)


@pytest.mark.parametrize("code", language.available())
def test_the_examples_for_an_unreadable_date_can_be_typed(code):
    with language.speaking(code):
        advice = message("INVALID_WHEN.unreadable", given="?")
        quoted = {each.strip() for each in re.findall(r'["“„«「](.+?)["”“»」]', advice)}
        examples = quoted - {"?", "never", message("TYPED.never")}

        assert {due(each).day for each in examples} == {"2027-02-16", "2027-03-01"}


@pytest.fixture
async def decided(room, model):
    hold_views(model)
    await room.seat()
    return (await room.decide(rounds=0)).id


async def after(room, debate, days):
    """Returns the posts that ask for an outcome, once what is due by then has been asked."""
    room.app.clock.skip(days * DAY)
    now = room.app.clock.now()
    for each in await room.engine.storage.log.reviews_due(now):
        await room.app.debates.amend(each, partial(ask_for_outcome, now=now))
    return [
        post
        for post in thread(await room.app.debates.load(debate))
        if "turn out?" in post.view.text
    ]


async def test_nothing_is_asked_unless_a_review_stands(room, decided):
    await room.run("decide", debate=decided, option=SHIP)
    assert await after(room, decided, 400) == []

    await room.run("review", debate=decided, when="tomorrow")
    await room.run("review", debate=decided, when="Never")
    assert await after(room, decided, 3) == []

    await room.run("review", debate=decided, when="tomorrow")
    await room.run("outcome", debate=decided, result=SHIP)
    assert await after(room, decided, 3) == []


async def test_later_asks_again_in_a_week_and_only_an_owner_who_accepted_is_pinged(room, decided):
    await room.run("review", debate=decided, when="tomorrow", owner="@Ben")
    [first] = await after(room, decided, 2)
    assert first.pings is None
    with refused("FORBIDDEN"):
        await room.run("later", BEN, debate=decided)

    await room.run("accept", BEN, debate=decided)
    await room.run("later", BEN, debate=decided)

    assert await after(room, decided, 6) == []
    assert "put off until" in transcript(await room.app.debates.load(decided))
    [second] = await after(room, decided, 2)
    assert (second.pings, second.key != first.key) == (BEN.person.id, True)
    assert await after(room, decided, 60) == [second]
    decision = Debate.of(await room.app.debates.load(decided)).to_json()["decision"]
    assert decision["owner"] == {"name": "Ben Okafor", "accepted": True}
    assert decision["awaitsOutcome"]


async def test_a_new_owner_has_to_accept_again(room, decided):
    await room.run("review", debate=decided, when="tomorrow", owner="me")
    await room.run("review", debate=decided, when="tomorrow", owner="Ben")

    assert [post.pings for post in await after(room, decided, 2)] == [None]


async def test_a_refused_date_or_option_records_nothing(room, decided):
    await room.run("config", caller(admin=True), keep_days=30)
    for code, words, options in [
        ("INVALID_WHEN", "erased here after 30 days", {"when": "in 6 weeks"}),
        ("INVALID_ZONE", "Mars/Base", {"when": "tomorrow", "zone": "Mars/Base"}),
        ("INVALID_OPTION", WAIT, {"option": "Ship"}),
    ]:
        with refused(code, match=words):
            await room.run("decide", **{"debate": decided, "option": SHIP} | options)

    assert (await room.app.debates.load(decided)).follow_up.chosen is None


async def shown_to_anyone(room, debate_id):
    debate = await room.app.debates.load(debate_id)
    projection = Projection(debate.id, debate.entries[0])
    events = [each.to_json() for entry in debate.entries for each in projection.events(entry)]
    files = [await room.run("export", debate=debate_id, format=f) for f in ("json", "markdown")]
    return events, Debate.of(debate).to_json(), transcript(debate), [f.file for f in files]


async def test_the_peoples_ballot_is_sealed_until_each_brief_and_never_counted_in(room, model):
    hold_views(model)
    await room.seat()
    writing = model.on("brief").hold(before_headers=True)
    debate = await room.deliberate(rounds=0)
    await writing.reached()
    unvoted = await shown_to_anyone(room, debate)

    await room.run("back", BEN, option=SHIP)
    for person in (caller(), BEN):
        await room.run("back", person, option=WAIT)

    assert await shown_to_anyone(room, debate) == unvoted
    writing.release()
    brief = Debate.of(await room.ended(debate)).to_json()["brief"]
    assert brief["peoplesBallot"] == {"votes": {WAIT: 2}, "differs": True}
    assert brief["tally"]["votes"] == {SHIP: 2, WAIT: 1}
    with refused("DEBATE_NOT_RUNNING", match="ballot is closed"):
        await room.run("back", option=SHIP)

    writing = model.on("brief").hold(before_headers=True)
    await room.run("reopen", debate=debate)
    await writing.reached()
    unvoted = await shown_to_anyone(room, debate)
    await room.run("back", BEN, option=SHIP)
    assert await shown_to_anyone(room, debate) == unvoted
    writing.release()
    brief = Debate.of(await room.ended(debate)).to_json()["brief"]
    assert brief["peoplesBallot"] == {"votes": {SHIP: 1, WAIT: 1}, "differs": False}
    assert not any("Okafor" in call.prompt for call in model.calls)


async def test_a_decision_offers_the_recommendation_first_and_what_a_person_backed(room, model):
    views, dropped = {"Alice": SHIP, "Bob": WAIT, "Carol": WAIT}, "Cancel it"
    hold_views(model, views)
    model.on("frame").answer(options=[SHIP, WAIT, dropped, "Ask the board"])
    model.on("review", always=True).answer(options=grouping(views))
    await room.seat()
    opening = model.on("turn", member="Carol").hold(before_headers=True)
    debate = await room.deliberate(rounds=1)
    await room.until(debate, lambda held: held.options)
    await room.run("back", BEN, option=dropped)
    opening.release()
    assert dropped not in labels(await room.ended(debate))

    menu = await results(room.app.context(caller()), "", {"debate": debate})

    assert [each.label for each in menu] == [WAIT, SHIP, dropped, "None of them"]
    assert dropped in (await room.run("decide", debate=debate, option=dropped)).text


async def test_the_card_and_history_name_a_followed_recommendation_once(room, decided):
    await room.run("decide", debate=decided, option=SHIP)
    await room.run("outcome", debate=decided, result=SHIP)

    line, history = card_line(await room.ended(decided)), (await room.run("history")).text

    assert line == "We decided as the council recommended · ✓ proved right"
    assert "We decided as the council recommended" in history
    assert history.count(SHIP) == 1

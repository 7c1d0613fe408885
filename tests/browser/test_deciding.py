"""A decision's life in the room: the people's ballot, what was chosen, and its review."""

import csv
import json
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from tests.adapters.web.site import QUESTION
from tests.browser.chromium import DESKTOP
from tests.browser.visitor import (
    OPERATOR,
    assert_usable,
    brief,
    close_dialog,
    download,
    fill_in,
    link,
    press,
    region,
    say,
)
from tests.room import FastClock
from tests.scripts import ASKED, SHIP, WAIT, ask_first, asking, hold_views, in_round

DAY = 86_400
IN_TOKYO = {**DESKTOP, "timezone_id": "Asia/Tokyo", "locale": "en-GB"}


async def test_from_the_peoples_ballot_to_the_outcome(open_site, model, open_page):
    clock = FastClock()
    site = await open_site(templates=False, clock=clock, COUNCIL_PACE=0.01)
    await site.room.seat(by=OPERATOR)
    hold_views(model)
    ask_first(model)
    ballots = model.on("ballot", member="Carol").answer(choice=WAIT).hold()
    model.on("brief").answer(would_change=["A failed load test."])
    model.on("reply").answer(reply="Because the tests pass.")
    model.on("vote", always=True).answer(vote="reject", reason="Too soon.")
    debate = await site.start(paced=True, rounds=0)
    page = await open_page(link(site, debate), IN_TOKYO)

    await press(page, "Go on without")
    await fill_in(page, "Back an option", {"Option": WAIT}, "Back it")
    await expect(page.get_by_text(f"You back {WAIT}")).to_be_visible()
    await assert_usable(page)
    ballots.release()
    await expect(brief(page).get_by_role("heading", name=SHIP)).to_be_visible()
    await expect(brief(page)).to_contain_text("This differs from the recommendation")
    await expect(brief(page)).to_contain_text(f"{WAIT}: 1 of 1")
    await expect(page.get_by_role("button", name="Back an option")).to_have_count(0)

    await fill_in(page, "Ask a member", {"Question": "Why now?"}, "Ask")
    await fill_in(page, "Poll the council", {"Proposal": "Ship today"}, "Call the vote")
    await press(page.get_by_role("dialog"), "Approve")
    await expect(page.get_by_role("dialog")).to_contain_text("1 approve")
    await close_dialog(page)
    await region(page, "Votes").get_by_text("Rejected: Ship today").click()
    await expect(region(page, "Votes")).to_contain_text("counted apart: 1 approve")
    await press(region(page, "Votes"), "Reject")
    await expect(region(page, "Votes")).to_contain_text("counted apart: 0 approve · 1 reject")

    became, when = region(page, "What became of it"), "When to review it"
    chosen = {"What you chose": WAIT, "Who owns it": "me"}
    await fill_in(page, "We decided", {**chosen, when: "2020-03-01"}, "Record")
    await expect(page.get_by_role("alert")).to_contain_text("past")
    day = datetime.now(UTC).date() + timedelta(days=5)
    await page.get_by_label(when).fill(day.isoformat())
    await press(page, "Record")
    await expect(became).to_contain_text(f"We decided: {WAIT}")
    await expect(became).to_contain_text(f"{day.day} {day:%B %Y} at 09:00 (Asia/Tokyo)")
    await assert_usable(page)

    await page.get_by_role("link", name="Debates").click()
    row, due = (
        page.get_by_role("listitem").filter(has_text=QUESTION),
        region(page, "Due for review"),
    )
    await expect(row).to_contain_text(f"We decided: {WAIT} · Owner: Operator · Review: {day.day} ")
    await expect(due).to_have_count(0)
    clock.skip(6 * DAY)
    await page.reload()
    await expect(due).to_contain_text("A failed load test.")
    await assert_usable(page)
    await press(due, "Later")
    await expect(due).to_have_count(0)
    clock.skip(9 * DAY)
    await page.reload()
    await press(due, WAIT)
    await expect(due).to_have_count(0)
    await expect(row).to_contain_text(f"what proved right: {WAIT}")
    [logged] = csv.DictReader((await download(page, "Export as CSV")).splitlines())
    assert (logged["chosen"], logged["owner"], logged["outcome"]) == (WAIT, "Operator", WAIT)

    await page.get_by_role("link", name=QUESTION).click()
    record = (ASKED[0], "Why now?", "Because the tests pass.", "Ship today", "Too soon.")
    whole = await download(page, "JSON")
    assert json.loads(whole)["outcome"] == WAIT
    transcript = await download(page, "With transcript")
    assert f"What proved right: **{WAIT}**" in transcript
    await expect(became).to_contain_text(f"What proved right: {WAIT}")
    for words in record:
        await expect(region(page, "The debate")).to_contain_text(words)
        assert words in whole
        assert words in transcript

    await page.emulate_media(media="print")
    await expect(became).to_be_visible()
    await expect(page.get_by_role("button")).to_have_count(0)


async def test_a_quick_answer_becomes_a_short_debate(open_site, model, open_page):
    site = await open_site(templates=False)
    await site.room.engine.models.ready()
    await site.room.seat(by=OPERATOR)
    hold_views(model, {})
    sum_ = asking("compute", "1234 * 12", subject="A year of licences")
    model.on("turn", always=True).answer(answer=SHIP, confidence=0.9, checks=sum_)
    speaking = model.on("turn", when=in_round(2)).answer(answer=SHIP, confidence=0.9).hold()
    page = await open_page(link(site))

    await page.get_by_label("Debate rounds").select_option("quick")
    await say(page, "Your question", QUESTION)
    answer = page.get_by_role("article", name="The answer")
    await expect(answer).to_contain_text("Alice, Bob and Carol agree.")
    await page.reload()
    await expect(answer).to_contain_text("14,808")
    await expect(answer).to_contain_text(QUESTION)
    await assert_usable(page)
    await press(page, "Debate this")

    await expect(region(page, "Checks")).to_contain_text("14,808")
    await expect(page.get_by_text(f"Leaning: 3 of 3 for “{SHIP}”")).to_be_visible()
    await expect(region(page, "Round 2")).to_contain_text("makes the best case against it")
    await expect(region(page, "Round 2").get_by_role("article")).to_have_count(2)
    await expect(region(page, "Members").get_by_text("Listening")).to_have_count(1)
    await assert_usable(page)
    speaking.release()
    await expect(brief(page)).to_be_visible()
    await expect(page.get_by_text("Did not finish")).to_have_count(0)
    await site.room.run(
        "evidence",
        by=OPERATOR,
        text="It is $1,500, not $1,234.",
        debate=page.url.rpartition("debate=")[2],
    )
    await expect(region(page, "Checks").first).to_contain_text("before E1")
    await assert_usable(page)

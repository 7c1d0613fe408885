"""Nothing is lost by a slip, and nothing is left for the next person."""

import time
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from council_adapters.web import tokens
from tests.adapters.web.site import QUESTION, eventually
from tests.browser.chromium import PHONE
from tests.browser.visitor import (
    OPERATOR,
    assert_usable,
    brief,
    close_dialog,
    drop,
    fill_in,
    link,
    press,
    region,
    say,
)
from tests.scripts import hold_views
from tests.standins.models import Failure

LONG = "Why do you think so? " * 20


@pytest.fixture
async def site(open_site, model):
    site = await open_site(templates=False)
    await site.room.engine.models.ready()
    await site.room.seat(by=OPERATOR)
    hold_views(model)
    return site


def notices(page):
    return page.get_by_role("complementary", name="Notices")


async def go_to(page, fragment):
    await page.evaluate("fragment => location.hash = fragment", fragment)


async def test_forms_keep_their_text_and_late_answers_wait(site, model, open_page):
    page = await open_page(link(site, await site.decide(rounds=0)))
    question = page.get_by_role("dialog").get_by_label("Question", exact=True)
    evidence = page.get_by_role("textbox", name="Evidence")

    # Escape, and then a reload.
    await press(page, "Ask a member")
    await page.get_by_label("Member", exact=True).select_option(label="Bob")
    await question.fill(LONG)
    await close_dialog(page)
    await press(page, "Ask a member")
    await expect(question).to_have_value(LONG)
    await page.reload()
    await expect(question).to_have_value(LONG)
    await expect(page.get_by_role("dialog").locator("option:checked")).to_have_text("Bob")
    await assert_usable(page)

    # A refusal names the field by its label, and no option.
    await question.fill(LONG * 3)
    await press(page.get_by_role("dialog"), "Ask")
    await expect(page.get_by_role("alert")).to_contain_text("QuestionThis can be at most 1,000")
    await press(page, "Start again")
    await expect(question).to_have_value("")
    await close_dialog(page)

    # A failure that comes after its form has been closed.
    answering = model.on("reply", always=True).fail(Failure.RETIRED).hold(before_headers=True)
    await fill_in(page, "Ask a member", {"Question": "Why?"}, "Ask")
    await close_dialog(page)
    answering.release()
    await expect(notices(page)).to_contain_text("“Ask a member” did not go through.")
    await press(page, "Dismiss")
    await press(page, "Ask a member")
    await expect(question).to_have_value("Why?")
    await close_dialog(page)

    # A vote that ends while its caller is typing.
    voting = model.on("vote", always=True).answer(vote="reject", reason="Too soon.").hold()
    await fill_in(page, "Poll the council", {"Proposal": "Ship today"}, "Call the vote")
    await close_dialog(page)
    await evidence.fill("Half")
    voting.release()
    await expect(notices(page)).to_contain_text("Rejected: Ship today")
    await page.keyboard.type(" a thought")
    await expect(evidence).to_have_value("Half a thought")
    await assert_usable(page)
    for _ in range(2):
        await press(notices(page), "Show")
        await page.keyboard.type("  ")
        await expect(page.get_by_role("dialog")).to_contain_text("Too soon.")
        await close_dialog(page)
    await press(page, "Poll the council")
    await expect(page.get_by_label("Proposal", exact=True)).to_have_value("")


async def test_choices_outlast_reloads_and_bad_links_but_not_signing_out(
    site, open_page, monkeypatch
):
    await site.decide(rounds=0)
    await site.command("create", name="Empty", topic="Anything")
    page = await open_page(link(site))
    question = page.get_by_role("textbox", name="Your question")
    council, rounds = page.get_by_label("Council", exact=True), page.get_by_label("Debate rounds")
    await expect(page.get_by_role("status")).to_contain_text("“Empty” has no members yet")
    await question.fill("A secret plan")
    await council.select_option("auto")
    await rounds.select_option("1")

    with monkeypatch.context() as last_week:
        last_week.setattr(
            tokens, "time", SimpleNamespace(time=lambda: time.time() - 7 * tokens.DAY)
        )
        expired = site.tokens.for_workspace(days=1)
    await page.goto("about:blank")
    for token, why in ((expired, "has expired"), (site.token[:-8], "not made by this server")):
        await page.goto(f"{site.url}/#token={token}")
        await expect(notices(page)).to_contain_text(why)
        await expect(question).to_have_value("A secret plan")
    await page.reload()
    await expect(council.locator("option")).to_have_count(3)
    await expect(council).to_have_value("auto")
    await expect(rounds).to_have_value("1")

    await page.get_by_role("link", name="Debates").click()
    await page.get_by_role("searchbox").fill("Friday")
    await page.keyboard.press("Enter")
    await page.get_by_role("link", name=QUESTION).click()
    await page.get_by_role("textbox", name="Evidence").fill("A secret fact")
    await page.go_back()
    await expect(page.get_by_role("searchbox")).to_have_value("Friday")

    # A new tab starts with a copy of its opener's drafts.
    async with page.expect_popup() as opening:
        await page.evaluate("void open('#')")
    other = await opening.value
    await expect(other.get_by_role("textbox", name="Your question")).to_have_value("A secret plan")
    await press(page, "Sign out")
    for tab in (page, other):
        await expect(tab.get_by_label("Token or link")).to_be_visible()
        assert "secret" not in await tab.evaluate("JSON.stringify([sessionStorage, localStorage])")
    await page.goto(link(site))
    await expect(question).to_have_value("")
    await expect(rounds).to_have_value("2")


async def test_a_double_press_removes_one_member(site, open_page):
    await site.room.run("add", OPERATOR, name="Dee", role="critic", perspective="Cost")
    page = await open_page(f"{link(site)}&page=councils", PHONE)
    removals = []
    page.on("request", lambda sent: sent.url.endswith("/remove") and removals.append(sent))
    crosses = page.get_by_role("button", name="Remove")

    # Each second press waits until the next member has moved under it.
    await crosses.first.click(trial=True)
    box = await crosses.first.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    await page.mouse.click(x, y)
    await expect(crosses).to_have_count(3)
    await page.mouse.down(click_count=2)
    await page.mouse.up(click_count=2)

    touch = await page.context.new_cdp_session(page)
    began = time.time()
    for moment in (began, began + 0.45):
        for step, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            event = {"type": step, "touchPoints": points, "timestamp": moment}
            await touch.send("Input.dispatchTouchEvent", event)
        await expect(crosses).to_have_count(2)

    await assert_usable(page)
    assert len(removals) == 2
    [council] = (await site.get("/api/councils")).json()["councils"]
    assert [each["name"] for each in council["members"]] == ["Carol", "Dee"]


async def test_files_are_dropped_anywhere_and_errors_clear(open_site, open_page):
    site = await open_site(COUNCIL_RATE_LIMIT=8)
    page = await open_page(link(site))
    attached = page.get_by_role("list", name="Attached files").get_by_role("listitem")
    statuses = []
    page.on("response", lambda answer: statuses.append(answer.status))

    await page.get_by_role("textbox", name="Your question").wait_for()
    await drop(page, "plan.txt", "costs.txt", "wrong.txt")
    await press(page, "Remove wrong.txt")
    await assert_usable(page)
    await say(page, "Your question", QUESTION)
    await expect(brief(page)).to_be_visible()
    await drop(page, "load.txt", "logs.txt")
    await expect(attached).to_have_text(["load.txt", "logs.txt"])
    await press(page, "Send")
    await expect(page.get_by_text("Earlier brief")).to_be_visible()
    for name in ("plan.txt", "costs.txt", "load.txt", "logs.txt"):
        await expect(region(page, "The debate")).to_contain_text(name)
    await expect(page.get_by_text("wrong.txt")).to_have_count(0)

    await go_to(page, "page=history")
    await page.get_by_role("searchbox").wait_for()
    await drop(page, "stray.txt")
    await expect(notices(page)).to_contain_text("This page takes no files.")
    await press(page, "Dismiss")
    await go_to(page, "page=documents")
    await page.get_by_role("button", name="Teach").wait_for()
    await drop(page, "runway.txt", "hiring.txt")
    await press(page, "Learn it")
    await expect(page.get_by_role("main")).to_contain_text("hiring.txt")
    await expect(page.get_by_role("main")).to_contain_text("runway.txt")
    await page.keyboard.press("Escape")

    for name in ("Debates", "Councils", "Ask") * 3:
        await page.get_by_role("link", name=name, exact=True).click()
    await eventually(lambda: len(statuses) > 24)
    assert 429 not in statuses

    await page.context.set_offline(True)
    await say(page, "Your question", "And Monday?")
    await expect(page.get_by_role("alert").last).to_contain_text("The server is not answering")
    await page.context.set_offline(False)
    await expect(page.get_by_role("alert")).to_have_count(0)
    await expect(page.get_by_role("textbox", name="Your question")).to_have_value("And Monday?")
    await page.context.set_offline(True)
    await page.get_by_role("link", name="Debates").click()
    await expect(page.get_by_role("alert").first).to_contain_text("The server is not answering")
    await page.context.set_offline(False)
    await expect(page.get_by_role("link", name=QUESTION)).to_be_visible()
    await expect(page.get_by_role("alert")).to_have_count(0)

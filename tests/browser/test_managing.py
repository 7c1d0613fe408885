import pytest
from playwright.async_api import expect

from council_adapters.web.debates import PAGE
from tests.adapters.web.site import QUESTION, bearer
from tests.browser.visitor import (
    assert_usable,
    brief,
    close_dialog,
    fill_in,
    link,
    press,
    region,
    say,
)

LABEL = "Demonstration made from templates, not advice."


@pytest.fixture
async def site(open_site):
    return await open_site()


async def test_a_newcomer_signs_in_and_gets_a_labelled_demonstration(site, open_page):
    page = await open_page(site.url)
    await expect(page.get_by_role("main")).to_contain_text("council token")
    await assert_usable(page)
    for token, answer in (
        ("naïve", "That is not a token."),
        (site.token[:-8], "not made by this server"),
    ):
        await page.get_by_label("Token or link").fill(token)
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("alert")).to_contain_text(answer)
    await page.get_by_label("Token or link").fill(link(site))
    await page.keyboard.press("Enter")

    await expect(page.get_by_text(LABEL)).to_be_visible()
    await assert_usable(page)
    await say(page, "Your question", QUESTION)
    await expect(brief(page)).to_contain_text(LABEL)
    await expect(page.get_by_role("main")).not_to_contain_text("% sure")

    await press(page, "Keep this council")
    await expect(page.get_by_role("dialog")).to_contain_text("Kept.")
    await close_dialog(page)
    await fill_in(page, "Record the outcome", {"What proved right": "None of them"}, "Record")
    await expect(brief(page)).to_contain_text("What proved right: None of them")

    await page.get_by_role("link", name="Debates").click()
    for words, shown in (("zebra", "No debate here matches"), ("Friday", "1 debate")):
        await page.get_by_role("searchbox").fill(words)
        await page.keyboard.press("Enter")
        await expect(page.get_by_role("status")).to_contain_text(shown)
    await page.get_by_role("link", name=QUESTION).click()
    await expect(brief(page).get_by_text("Recommendation", exact=True)).to_be_in_viewport()
    await fill_in(page, "Erase", {}, "Erase for good")
    await expect(page.get_by_text("No debates yet.")).to_be_visible()

    # A full page is not counted as if it were all.
    for _ in range(PAGE + 1):
        await site.command("stop", debate=await site.start(paced=True))
    await page.reload()
    await expect(page.get_by_role("status")).to_have_text("Debates 1 to 25, newest first.")
    await press(page, "Older")
    await expect(page.get_by_role("status")).to_have_text("Debates 26 to 26, newest first.")


async def test_councils_are_managed_by_keyboard_too(site, open_page):
    await site.command("role", name="Steward", brief="Asks who owns.")
    page = await open_page(f"{link(site)}&page=councils")
    await page.get_by_role("button", name="New council").press("Enter")
    await expect(page.get_by_label("Name")).to_be_focused()
    await page.keyboard.type("Board")
    await page.keyboard.press("Tab")
    await page.keyboard.type("Releases\n")
    await expect(region(page, "Board")).to_contain_text("No members yet.")
    await expect(region(page, "Board")).to_be_focused()

    alice = {"Name": "Alice", "Role": "steward", "What it looks at": "cost"}
    await fill_in(page, "Add a member", {**alice, "Weight of its vote": "1.5"}, "Add")
    await expect(region(page, "Board")).to_contain_text("Steward · weight 1.5")
    await fill_in(page, "Add a member", alice, "Add")
    await expect(page.get_by_role("alert")).to_contain_text("already")
    await expect(page.get_by_label("What it looks at")).to_have_value("cost")
    await assert_usable(page)
    await close_dialog(page)
    await press(page, "Remove Alice")
    await expect(region(page, "Board")).to_contain_text("No members yet.")

    panel = {"Name": "Panel", "What it decides about": "Anything", "Members": "panel"}
    await fill_in(page, "New council", panel, "Create")
    await expect(region(page, "Panel").get_by_role("listitem")).to_have_count(4)
    await press(region(page, "Board"), "Make current")
    await expect(region(page, "Board").get_by_text("current", exact=True)).to_be_visible()
    await assert_usable(page)
    await press(region(page, "Panel"), "Delete")
    await press(page.get_by_role("dialog"), "Delete")
    await expect(region(page, "Panel")).to_have_count(0)
    assert [each["name"] for each in (await site.get("/api/councils")).json()["councils"]] == [
        "Board"
    ]


async def test_a_link_opens_one_debate_and_leaves_the_operator_signed_in(site, open_page):
    async def room_link(token):
        started = await site.post(
            "/api/debates", json={"question": QUESTION}, headers=bearer(token)
        )
        debate = await site.room.ended(started.json()["debateId"])
        return f"{site.url}/#token={site.tokens.for_room(debate)}&debate={debate.id}"

    theirs = await room_link(site.tokens.for_workspace("discord:1"))
    page = await open_page(link(site))
    await page.goto(theirs)
    await expect(brief(page)).to_be_visible()
    assert "token" not in page.url
    await page.reload()
    await say(page, "Evidence", "The load test failed.")
    await expect(page.get_by_text("Earlier brief")).to_be_visible()
    await expect(page.get_by_role("button", name="Ask a member")).to_have_count(0)

    await page.goto(await room_link(site.token))
    await expect(page.get_by_role("button", name="Ask a member")).to_be_visible()
    await page.goto(f"{site.url}/#debate=nothing")
    await expect(page.get_by_role("alert")).to_contain_text('There is no debate "nothing"')

    await press(page, "Sign out")
    await page.goto(theirs)
    await expect(page.get_by_text("A link to this debate alone")).to_be_visible()
    await expect(page.get_by_role("link", name="Councils")).to_have_count(0)

"""The pages that look after a workspace."""

from playwright.async_api import expect

from tests.adapters.web.site import QUESTION
from tests.browser.chromium import SMALL_PHONE
from tests.browser.visitor import (
    OPERATOR,
    assert_usable,
    close_dialog,
    fill_in,
    link,
    press,
    region,
)
from tests.scripts import hold_views


async def open_from_the_menu(page, name):
    await press(page, "More pages")
    await page.get_by_role("link", name=name, exact=True).click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(name)


async def test_a_workspace_is_kept_up_from_a_phone(open_site, model, open_page):
    site = await open_site(templates=False)
    await site.room.seat(by=OPERATOR)
    hold_views(model)
    debate = await site.decide(rounds=0)
    page = await open_page(f"{link(site)}&page=councils", SMALL_PHONE)
    await edit_a_council(site, page)
    await make_an_empty_council(page)
    await keep_roles(page)
    await keep_documents(site, page)
    await change_settings(site, page)

    await open_from_the_menu(page, "Usage")
    tokens = (await site.get(f"/api/debates/{debate}")).json()["brief"]["cost"]["tokens"]
    await expect(region(page, "Each debate")).to_contain_text(QUESTION)
    for part in ("Each debate", "Last 30 days, by person"):
        await expect(region(page, part)).to_contain_text(f"{tokens:,} tokens")
    await expect(region(page, "Today")).to_contain_text("One debate may cost up to $0.25.")
    await assert_usable(page)


async def edit_a_council(site, page):
    board = region(page, "Board")
    changes = {"Name": "Robert", "Weight of its vote": "2", "Its avatar in chat": "🦊"}
    await fill_in(page, "Edit Bob", changes, "Save")
    await expect(board.get_by_role("listitem").nth(1)).to_contain_text("Robert Optimist · weight 2")
    await expect(board).to_contain_text("ignores the weight of Robert")
    await assert_usable(page)
    await fill_in(page, "Edit", {"Voting": "weighted"}, "Save")
    await expect(board).to_contain_text("Releases · weighted voting")
    await expect(board).not_to_contain_text("ignores")
    await fill_in(page, "Edit Robert", {"Its avatar in chat": ""}, "Save")
    await expect(page.get_by_role("dialog")).to_have_count(0)
    [council] = (await site.get("/api/councils")).json()["councils"]
    robert = {"name": "Robert", "role": "optimist", "perspective": "the optimist's view"}
    assert council["members"][1] == {**robert, "weight": 2}


async def make_an_empty_council(page):
    await fill_in(page, "New council", {"Name": "Bare", "What it decides about": "All"}, "Create")
    await expect(region(page, "Bare")).to_be_in_viewport(ratio=1)
    await page.get_by_role("link", name="Ask", exact=True).click()
    warning = page.get_by_text("“Bare” has no members yet, so a council will be convened")
    await expect(warning).to_be_in_viewport()
    await assert_usable(page)
    await page.get_by_label("Council", exact=True).select_option("Board")
    await expect(warning).to_have_count(0)


async def keep_roles(page):
    await open_from_the_menu(page, "Roles")
    saved = region(page, "Saved roles")
    await fill_in(page, "New role", {"Name": "Steward", "How it thinks": "Asks who owns."}, "Save")
    await expect(saved).to_contain_text("Asks who owns.")
    for answer, kept in (("Keep the old one", "Asks who owns."), ("Replace", "Asks who pays.")):
        again = {"Name": "steward", "How it thinks": "Asks who pays."}
        await fill_in(page, "New role", again, "Save")
        question = page.get_by_role("dialog", name="Replace this role?")
        await expect(question).to_contain_text("Asks who owns.")
        await press(question, answer)
        await expect(question).to_have_count(0)
        await page.reload()
        await expect(saved).to_contain_text(kept)
    await fill_in(page, "Edit steward", {"How it thinks": "Asks why."}, "Save")
    await expect(saved).to_contain_text("Asks why.")
    await assert_usable(page)
    await fill_in(page, "Delete steward", {}, "Delete")
    await expect(page.get_by_text("No roles of your own yet.")).to_be_visible()


async def keep_documents(site, page):
    await site.room.run("learn", OPERATOR, text="We hire in May.")
    await open_from_the_menu(page, "Documents")
    await fill_in(page, "Teach", {"A note, or a link": "Our runway ends."}, "Learn it")
    await expect(page.get_by_role("dialog")).to_contain_text("Learned")
    await close_dialog(page)
    await expect(page.get_by_role("listitem")).to_have_count(2)
    await assert_usable(page)
    await page.get_by_role("searchbox").fill("runway")
    await press(page, "Search")
    await expect(page.get_by_role("listitem")).to_have_count(1)
    await fill_in(page, "Remove Note: Our runway ends.", {}, "Remove for good")
    await expect(page.get_by_text("No document here has “runway” in its title.")).to_be_visible()
    left = (await site.get("/api/documents")).json()["documents"]
    assert [each["title"] for each in left] == ["Note: We hire in May."]


async def change_settings(site, page):
    await open_from_the_menu(page, "Settings")
    await page.get_by_label("Who may start debates").select_option("admins")
    await page.get_by_label("A debate (up to").fill("5000")
    await press(page, "Save")
    await expect(page.get_by_role("alert")).to_contain_text("operator")
    await page.get_by_label("A debate (up to").fill("0.25")
    await page.get_by_label("Days to keep them").fill("90")
    await expect(page.get_by_text("older than 90 days are erased for good")).to_be_visible()
    await assert_usable(page)
    await press(page, "Save")
    await expect(page.get_by_role("status")).to_have_text("Saved.")
    policy = await site.room.context().stores.policy()
    assert (policy.starters, policy.keep_days) == ("admins", 90)
    assert (policy.caps, policy.pace) == ({"debate": 0.25}, None), "Only changes are stored."

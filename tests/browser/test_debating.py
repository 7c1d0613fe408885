import json

import pytest
from playwright.async_api import expect

from council_core.ports.clock import Clock
from tests.adapters.web.site import QUESTION
from tests.browser.chromium import PHONE
from tests.browser.visitor import (
    OPERATOR,
    assert_usable,
    brief,
    close_dialog,
    fill_in,
    link,
    press,
    region,
    say,
)
from tests.scripts import ASKED, ASSUMED, SHIP, WAIT, ask_first, hold_views, in_round
from tests.standins.models import Failure

FACT = "The load test failed."
OPENINGS = "Round 1: blind openings"


@pytest.fixture
async def site(open_site, model):
    site = await open_site(templates=False)
    await site.room.engine.models.ready()  # or the first page waits while litellm is imported
    await site.room.seat(by=OPERATOR)
    hold_views(model)
    return site


def informed(call):
    return FACT in call.prompt


async def test_ask_watch_reload_add_evidence_and_read_the_brief(site, model, open_page):
    speech = "I am still thinking aloud. " * 20
    for member in ("Bob", "Carol"):
        model.on("turn", member=member).answer(reasoning=f"{member} begins. {speech}").hold()
    model.on("turn", member="Alice", when=informed, always=True).answer(
        answer=WAIT, confidence=0.9, sources=[{"ref": "E1", "quote": FACT}]
    )
    model.on("ballot", member="Alice").answer(choice=WAIT, confidence=0.95)
    model.on("brief").answer(
        risks=["A rival ships."], next_steps=["Retest."], would_change=["A fix."]
    )
    page = await open_page(link(site))
    assert "token" not in page.url

    await page.get_by_label("Debate rounds").select_option("0")
    await say(page, "Your question", QUESTION, file=("plan.txt", "Friday is the plan."))
    await region(page, OPENINGS).wait_for()
    await page.get_by_role("textbox", name="Evidence").fill("Half a thought")
    for reloaded in (False, True):
        if reloaded:
            await page.reload()
        for words in ("Alice speaks", "Bob begins.", "Carol begins."):
            await expect(region(page, OPENINGS).get_by_text(words)).to_be_visible()
        await expect(region(page, "Members").get_by_text("Speaking…")).to_have_count(2)
        await expect(page.get_by_role("textbox", name="Evidence")).to_have_value("Half a thought")
    await assert_usable(page)

    await say(page, "Evidence", FACT, file=("load.txt", "It fell over at 2,000 users."))
    await expect(page.get_by_text("Round 1 withdrawn: 1 turn set aside")).to_be_visible()
    await expect(page.get_by_text("Bob begins.")).to_have_count(0)
    await expect(region(page, "Round 1 again, with E1")).to_contain_text("Bob speaks")

    await expect(brief(page).get_by_role("heading", name=WAIT)).to_be_in_viewport()
    for words in ("2 of 3 agree", "A rival ships.", "Retest.", "A fix.", "dissents", "tokens"):
        await expect(brief(page)).to_contain_text(words)
    await expect(brief(page)).to_contain_text(f"After E1, Alice: “{SHIP}” → “{WAIT}”")
    await expect(page.get_by_text("2/3 agents aligned")).to_be_visible()
    await expect(page.get_by_role("columnheader")).to_have_text(
        ["Member", "Round 1, withdrawn", "Round 1, after E1", "Ballot"]
    )
    await expect(page.get_by_role("row", name="Alice").get_by_role("cell")).to_have_text(
        [f"{SHIP}, 70% sure", f"{WAIT}, 90% sure", f"{WAIT}, 95% sure"]
    )
    [ballot] = model.calls_for("ballot", member="Bob")
    assert "Friday is the plan." in ballot.prompt
    assert "2,000 users" in ballot.prompt
    await assert_usable(page)

    async with page.expect_download() as saving:
        await press(page, "JSON")
    exported = json.loads((await (await saving.value).path()).read_text())
    assert exported["brief"]["recommendation"] == WAIT

    await page.get_by_role("switch", name="Internal debate visible").press("Space")
    await expect(region(page, "Live Deliberation")).to_be_hidden()


async def test_a_typed_question_is_seen_to_wait_for_its_answer(site, model, open_page):
    model.on("triage").answer(kind="question")
    held = model.on("reply").answer(reply="Because the tests pass.").hold()
    page = await open_page(link(site, await site.start(rounds=0)))
    await brief(page).wait_for()

    await say(page, "Evidence", "Why is Friday safe?")
    note = page.get_by_role("status").filter(has_text="Use as evidence")
    await expect(note).to_contain_text("Thinking…")
    held.release()
    await expect(page.get_by_text("Because the tests pass.")).to_be_visible()
    await expect(note).to_contain_text("Not evidence: Why is Friday safe?")
    await press(note, "Dismiss")
    await expect(note).to_have_count(0)


async def test_go_on_without_answering_the_moderator(open_site, model, open_page):
    site = await open_site(templates=False, COUNCIL_PACE=0.1)
    await site.room.seat(by=OPERATOR)
    hold_views(model)
    ask_first(model)
    page = await open_page(link(site, await site.start(paced=True, rounds=0)), PHONE)

    await expect(page.get_by_role("status")).to_have_text("Waiting for answers")
    await expect(page.get_by_text(ASKED[0])).to_be_in_viewport()
    await assert_usable(page)
    await press(page, "Go on without")

    await expect(brief(page)).to_contain_text(ASSUMED)


async def test_steer_a_debate_from_a_phone(open_site, model, open_page):
    # With one member nobody waits for the floor, so a long pace only holds the round open.
    site = await open_site(templates=False, clock=Clock(), COUNCIL_PACE=30)
    await site.room.seat({"Alice": "analyst"}, by=OPERATOR)
    hold_views(model)
    model.on("reply").answer(reply="Because the tests pass.")
    model.on("vote").answer(vote="reject", reason="Too soon.")
    debate = await site.start(paced=True)
    page = await open_page(link(site, debate), PHONE)

    await press(page, "Pause")
    await expect(page.get_by_role("status")).to_have_text("Openings: paused")
    await fill_in(page, "Ask a member", {"Question": "Why?"}, "Ask")
    await expect(page.get_by_text("Because the tests pass.")).to_be_in_viewport()
    model.on("request").answer(reply="| Item | Cost |\n|-|-|\n| Disks | $690 |")
    await site.room.run("ask", OPERATOR, member="Synthesizer", question="A table?", debate=debate)
    written = page.get_by_role("article", name="Synthesizer")
    await expect(written.get_by_role("cell", name="$690")).to_be_visible()
    await assert_usable(page)

    await page.get_by_role("textbox", name="Evidence").fill(FACT)
    await press(page, "Send")
    await page.get_by_role("button", name="Pause").wait_for()
    rerun = region(page, "Round 1 again, with E1")
    await expect(rerun.get_by_text("70% sure")).to_be_in_viewport(ratio=1)
    await region(page, "The debate").press("Home")
    await expect(region(page, "The debate")).to_have_js_property("scrollTop", 0)
    await press(page, "Latest")
    await expect(rerun.get_by_text("70% sure")).to_be_in_viewport(ratio=1)
    await press(page, "Not evidence")
    await region(page, "Round 1 again, without E1").wait_for()
    await expect(page.get_by_text(FACT)).to_have_count(0)

    await fill_in(page, "Poll the council", {"Proposal": "Ship today"}, "Call the vote")
    await press(page, "Approve")
    await expect(page.get_by_role("dialog", name="Rejected: Ship today")).to_contain_text(
        "1 approve · 0 reject"
    )
    await close_dialog(page)

    model.on(when=lambda call: call.purpose == "ballot" or in_round(2)(call)).hold()
    await press(page, "Continue")
    await press(page, "Stop")
    await expect(page.get_by_text("Stopped by Operator.")).to_be_in_viewport()
    await press(page, "Deliberation")
    await expect(page.get_by_role("figure", name="How minds moved")).to_be_in_viewport()
    await assert_usable(page)

    await press(page, "Chat")
    await press(page, "Reopen")
    await expect(page.get_by_role("button", name="Stop")).to_be_visible()


async def test_markup_shows_as_text_and_loads_nothing(site, model, open_page):
    markup = "<img src=/seen.png><script>document.title = 'ran'</script>"
    words = f"{markup} ![chart]({site.url}/seen.png) {'long' * 60}"
    await site.room.run("add", OPERATOR, name="<i>Dee</i>", role="critic", perspective=markup)
    model.on("turn", always=True).answer(reasoning=f"Look: {words}")
    model.on(member="Bob", always=True).fail(Failure.RETIRED)
    model.on("brief").answer(summary=f"In sum: {words}")
    debate = await site.decide(question=f"Is {words} safe?", rounds=0)
    page = await open_page(link(site, debate), PHONE)

    await expect(brief(page)).to_contain_text(f"In sum: {markup} [🖼 chart]")
    await expect(brief(page)).to_contain_text("<i>Dee</i>")
    await expect(brief(page).get_by_role("heading", name="Absent")).to_be_visible()
    await expect(page.get_by_role("article", name="Bob")).to_contain_text("Absent")
    await expect(page.locator("main img, main script")).to_have_count(0)
    loaded = await page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    ours = tuple(f"{site.url}/{each}" for each in ("assets/", "api/", "messages?"))
    assert all(url.startswith(ours) for url in loaded)
    await assert_usable(page)


async def test_it_reconnects_and_misses_nothing(site, model, open_site, open_page):
    held = model.on("turn", member="Carol").hold()
    debate = await site.start(rounds=0)
    page = await open_page(link(site, debate), reduced_motion="no-preference")
    await expect(region(page, OPENINGS)).to_contain_text("Alice speaks")
    assert await page.evaluate("document.getAnimations().length") > 0
    await page.emulate_media(reduced_motion="reduce")
    await page.evaluate("new Promise(then => requestAnimationFrame(() => setTimeout(then, 400)))")
    assert await page.evaluate("document.getAnimations().length") == 0

    await site.stop()
    await expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    await say(page, "Evidence", FACT)
    await expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
    await expect(page.get_by_role("textbox", name="Evidence")).to_have_value(FACT)
    held.release()
    await site.room.ended(debate)
    await open_site(templates=False, COUNCIL_HTTP_PORT=site.port)

    await expect(brief(page).get_by_role("heading", name=SHIP)).to_be_visible()
    await expect(region(page, OPENINGS).get_by_text("speaks in call")).to_have_count(3)

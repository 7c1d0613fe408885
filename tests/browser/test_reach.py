"""Every command that makes sense in the room can be reached there."""

from urllib.parse import urlsplit

from playwright.async_api import expect

from council_core.commands import COMMANDS
from council_core.domain.debate.user_actions import is_held
from tests.adapters.web.site import QUESTION
from tests.browser.visitor import OPERATOR, link
from tests.room import FastClock

# A row is a page, then the buttons to press there. A form that one opens is sent.
PRESSED = {
    "deliberate": ("#", "Ask"),
    "quick": ("#", {"Debate rounds": "quick"}, "Ask"),
    "debate_this": ("#answer={answer}", "Debate this"),
    "create": ("#page=councils", "New council"),
    "add": ("#page=councils", "Add a member"),
    "edit": ("#page=councils", "Edit Alice"),
    "remove": ("#page=councils", "Remove Alice"),
    "show": ("#page=councils", "Track record"),
    "use": ("#page=councils", "Make current"),
    "delete": ("#page=councils", "Delete"),
    "role": ("#page=roles", "New role"),
    "confirm_role": ("#page=roles", "New role", {"Name": "Steward"}, "Save", "Replace"),
    "learn": ("#page=documents", "Teach"),
    "forget": ("#page=documents", "Remove Note: Runway"),
    "config": ("#page=settings", "Save"),
    "history": ("#page=history", "Export as CSV"),
    "evidence": ("#debate={running}", {"Evidence": "The test failed."}, "Send"),
    "ask": ("#debate={running}", "Ask a member"),
    "back": ("#debate={running}", "Back an option"),
    "pause": ("#debate={running}", "Pause"),
    "continue": ("#debate={running}", "Continue"),
    "stop": ("#debate={running}", "Stop"),
    "reopen": ("#debate={stopped}", "Reopen"),
    "withdraw": ("#debate={stopped}", "Not evidence"),
    "keep": ("#debate={decided}", "Keep this council"),
    "export": ("#debate={decided}", "JSON"),
    "vote": ("#debate={decided}", "Poll the council"),
    "cast": ("#debate={decided}", "Approve"),
    "decide": ("#debate={decided}", "We decided"),
    "review": ("#debate={decided}", "Change the review"),
    "accept": ("#debate={decided}", "Accept as owner"),
    "later": ("#debate={decided}", "Later"),
    "outcome": ("#debate={decided}", "None of them"),
}
# A row is a page, and words on it that only the command's own facts could have put there.
SHOWN = {
    "list": ("#page=councils", "Board"),
    "roles": ("#page=roles", "Asks who owns it."),
    "documents": ("#page=documents", "Note: Runway"),
    "usage": ("#page=usage", QUESTION),
    "details": ("#debate={decided}", "Ballots"),
}
NOT_IN_THE_ROOM = {
    "help": "It explains how to type commands, and the room has none to type.",
    "home": "It is Slack's Home tab. Debates and Councils hold the same.",
    "checks": "It unfolds what chat has no space for. Each check opens in the feed.",
    "draft": "It unfolds what chat has no space for. The brief holds the whole draft.",
}
OWN_ROUTES = {
    "deliberate": "/api/debates",
    "debate_this": "/api/debates/from-answer",
    "evidence": "/api/debates/{running}/replies",
    "export": "/api/debates/{decided}/export",
}


def test_each_command_is_reached_or_has_a_reason_not_to_be():
    assert sorted([*PRESSED, *SHOWN, *NOT_IN_THE_ROOM]) == sorted(COMMANDS)


async def furnish(site, clock):
    """Gives the workspace one of everything, and returns the ids that the pages need."""
    room = site.room
    decided = await site.decide(rounds=0)
    await room.run("vote", OPERATOR, proposal="Ship today", debate=decided)
    await room.run("review", OPERATOR, debate=decided, when="tomorrow", owner="Ben")
    clock.skip(3 * 86_400)
    await room.run("role", OPERATOR, name="Steward", brief="Asks who owns it.")
    await room.run("learn", OPERATOR, text="Runway")
    await room.run("create", OPERATOR, name="Spare", topic="Anything")
    await room.seat({"Alice": "analyst"}, by=OPERATOR)
    stopped, running = await site.start(paced=True), await site.start(paced=True)
    await room.run("evidence", OPERATOR, text="The test failed.", debate=stopped)
    await room.run("stop", OPERATOR, debate=stopped)
    await room.until(running, is_held)
    answer = (await room.run("quick", OPERATOR, question=QUESTION)).debate
    return {"decided": decided, "stopped": stopped, "running": running, "answer": answer}


async def test_each_row_of_the_table_is_true(open_site, open_page):
    clock = FastClock(speed=0.1)  # With a long pace, a round stays open for the whole test.
    site = await open_site(clock=clock, COUNCIL_PACE=30)
    ids = await furnish(site, clock)
    page = await open_page(link(site))
    wanted, reached = None, []

    async def stop_the_wanted(route):
        """Keeps the request from the server, so that no row changes what the next finds."""
        acts = route.request.method == "POST" or "/export" in route.request.url
        if acts and urlsplit(route.request.url).path == wanted:
            reached.append(wanted)
            await route.fulfill(status=409, json={"error": "HELD", "message": f"Held {wanted}."})
        else:
            await route.continue_()

    await page.route("**/api/**", stop_the_wanted)
    for command, (where, *steps) in PRESSED.items():
        wanted = OWN_ROUTES.get(command, f"/api/commands/{command}").format(**ids)
        await page.goto(f"{site.url}/{where.format(**ids)}")
        for step in steps:
            await take(page, step)
        if await page.locator("dialog form").count() and not reached:
            await fill_required(page)
            await page.locator("dialog [type=submit]").click()
        await expect(page.get_by_text(f"Held {wanted}.")).to_be_visible()
        assert reached == [wanted], command
        reached.clear()
        await page.keyboard.press("Escape")

    for where, words in SHOWN.values():
        await page.goto(f"{site.url}/{where.format(**ids)}")
        await expect(page.get_by_role("main")).to_contain_text(words)


async def take(page, step):
    if isinstance(step, dict):
        [(label, value)] = step.items()
        field = page.get_by_label(label, exact=True)
        is_choice = await field.evaluate("field => field.tagName == 'SELECT'")
        await (field.select_option(value) if is_choice else field.fill(value))
        return
    if step in {"Ask", "Save"}:
        await page.get_by_role("button", name=step, exact=True).wait_for()
        await fill_required(page)
    if step == "Approve":
        await page.get_by_text("Ship today").click()
    await page.get_by_role("button", name=step, exact=True).first.click()


async def fill_required(page):
    for field in await page.locator("dialog, main").last.locator("[required]").all():
        if not await field.input_value():
            await field.fill("Some words")

"""The room on small screens, and from right to left."""

import re
from pathlib import Path

from playwright.async_api import expect

from council_core.ports.clock import Clock
from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.visitor import OPERATOR, assert_usable, brief, drop, link, press, region
from tests.scripts import SHIP, hold_views

SOURCE = Path(__file__).parents[2] / "adapters/frontend/src"
NARROW = {"width": 320, "height": 568}
LANDSCAPES = ({"width": 568, "height": 280}, {"width": 844, "height": 340})
HEBREW = "האם לשחרר ביום שישי?"

_PHYSICAL = re.compile(
    r"(?<![\w-])-?(?:[mp][lr]-[\d\[a]|(?:left|right)-[\d\[]|text-(?:left|right)|(?:border|rounded)-[lr]\b)"
)
_OVERLAPS = """() => {
    const outsideThePanes = [...document.querySelectorAll("a, button, textarea, p, header > *")]
        .filter(part => part.checkVisibility({visibilityProperty: true}))
        .filter(part => !part.closest("section[tabindex], ul"));
    const boxOf = part => {
        const range = new Range();
        range.selectNodeContents(part);
        const spills = part.matches("header > *") && getComputedStyle(part).overflowX == "visible";
        return (spills && part.textContent ? range : part).getBoundingClientRect();
    };
    return outsideThePanes.flatMap((one, at) => outsideThePanes.slice(at + 1).flatMap(other => {
        const [a, b] = [boxOf(one), boxOf(other)];
        const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
        const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
        const overlap = across > 1 && down > 1 && !one.contains(other);
        return overlap ? [[one.outerHTML.slice(-80), other.outerHTML.slice(-80)]] : [];
    }));
}"""


def test_no_style_names_left_or_right():
    """The chart is exempt, as its rounds run from left to right in every language."""
    sources = [*SOURCE.rglob("*.tsx"), *SOURCE.glob("*.css")]
    found = {
        each.name: _PHYSICAL.findall(each.read_text("utf-8"))
        for each in sources
        if each.parent.name != "chart"
    }

    assert len(found) > 40
    assert {name: classes for name, classes in found.items() if classes} == {}


async def as_right_to_left(route):
    """No catalogue that ships runs that way."""
    await route.fulfill(json={**await (await route.fetch()).json(), "direction": "rtl"})


async def test_a_debate_fits_a_small_phone_either_way_up(open_site, model, open_page):
    site = await open_site(templates=False, clock=Clock(), COUNCIL_PACE=30)
    await site.room.seat({"Alice": "analyst"}, by=OPERATOR)
    hold_views(model)
    debate = await site.start(paced=True, rounds=0, question=HEBREW)
    page = await open_page(link(site, debate), PHONE)
    stop, chat = page.get_by_role("button", name="Stop"), region(page, "The debate")

    await page.get_by_role("button", name="Pause").wait_for()
    for size in (*LANDSCAPES, NARROW):
        await page.set_viewport_size(size)
        for name in ("Stop", "Continue", "Send"):
            await expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=0.99)
        assert await page.evaluate(_OVERLAPS) == []
    await assert_usable(page)
    await page.get_by_role("textbox", name="Evidence").fill("A long thought. " * 60)
    await drop(page, "one.txt", "two.txt", "three.txt")
    for size in (*LANDSCAPES, NARROW):
        await page.set_viewport_size(size)
        await expect(stop).to_be_in_viewport(ratio=0.99)

    await page.get_by_role("textbox", name="Evidence").fill("")
    await page.reload()
    switch = page.get_by_role("switch", name="Internal debate visible")
    await expect(chat).to_contain_text("Alice speaks")
    await switch.click()
    await expect(chat).not_to_contain_text("Alice speaks")
    await expect(page.get_by_text(SHIP).filter(visible=True)).to_have_count(0)
    await expect(page.get_by_label("The roster")).not_to_contain_text(SHIP)
    await expect(page.get_by_role("button", name="Deliberation")).to_have_count(0)
    await switch.click()

    # The brief comes while another panel is in front.
    await press(page, "Council")
    await site.command("continue", debate=debate)
    await expect(region(page, "Members")).to_contain_text(f"Voted: {SHIP}")
    for panel in ("Chat", "Deliberation", "Chat"):
        await press(page, panel)
        if panel == "Chat":
            await expect(brief(page).get_by_role("heading", name=SHIP)).to_be_in_viewport()
    await expect(chat.get_by_text(HEBREW, exact=True)).to_have_css("direction", "rtl")

    await page.set_viewport_size(DESKTOP["viewport"])
    await page.route("**/messages?*", as_right_to_left)
    await page.reload()
    members, talk = [await each.bounding_box() for each in (region(page, "Members"), chat)]
    assert members["x"] > talk["x"]
    await expect(brief(page).get_by_role("heading", name=SHIP)).to_have_css("direction", "ltr")
    await assert_usable(page)

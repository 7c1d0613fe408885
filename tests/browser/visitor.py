"""What a person does and sees in the room."""

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

from tests.room import caller

OPERATOR = caller("Operator", admin=True, operator=True, channel="web")


def link(site, debate=None):
    return f"{site.url}/#token={site.token}" + (f"&debate={debate}" if debate else "")


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def brief(page):
    return page.get_by_role("article", name="The brief")


async def press(where, name):
    await where.get_by_role("button", name=name, exact=True).click()


async def download(page, button):
    async with page.expect_download() as saving:
        await press(page, button)
    return (await (await saving.value).path()).read_text(encoding="utf-8-sig")


async def say(page, box, text, file=None):
    """`file` is a name and its text."""
    await page.get_by_role("textbox", name=box).fill(text)
    if file:
        async with page.expect_file_chooser() as picking:
            await press(page, "Attach a file")
        picked = {"name": file[0], "mimeType": "text/plain", "buffer": file[1].encode()}
        await (await picking.value).set_files(picked)
    await page.get_by_role("textbox", name=box).press("Enter")


async def drop(page, *names):
    """Drops text files on the page's top edge, far from any form."""
    taken = await page.evaluate(
        """names => {
            const dataTransfer = new DataTransfer();
            for (const name of names) dataTransfer.items.add(new File([`On ${name}.`], name));
            const how = {dataTransfer, bubbles: true, cancelable: true};
            const top = document.querySelector("header");
            return ["dragover", "drop"].every(type => !top.dispatchEvent(new DragEvent(type, how)));
        }""",
        names,
    )
    assert taken, "the browser would have left the page for the file"


async def fill_in(page, opener, fields, action):
    await press(page, opener)
    form = page.get_by_role("dialog")
    for label, value in fields.items():
        field = form.get_by_label(label, exact=True)
        is_choice = await field.evaluate("field => field.tagName == 'SELECT'")
        await (field.select_option(value) if is_choice else field.fill(value))
    await press(form, action)


async def close_dialog(page):
    await page.keyboard.press("Escape")
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def assert_usable(page):
    """axe finds nothing serious, and nothing is wider than the screen."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(f"() => {{ {Axe().axe_script} }}")
    # `Axe.run` would send the script again, and every passing rule back: most of its time.
    found = await page.evaluate(
        "axe.run({resultTypes: ['violations']}).then(results => results.violations)"
    )
    serious = {
        each["id"]: [node["html"] for node in each["nodes"]]
        for each in found
        if each["impact"] in {"serious", "critical"}
    }
    assert not serious, serious
    overflowing = await page.evaluate(
        """width => [document.documentElement, ...document.querySelectorAll("main, section")]
            .filter(part => part.scrollWidth > Math.min(part.clientWidth, width))
            .map(part => part.ariaLabel ?? part.tagName)""",
        page.viewport_size["width"],
    )
    assert not overflowing, overflowing

"""Makes room.png: `python -m docs.room_picture`, from the top of the checkout.

It runs `council serve`, and takes part in a debate in Chromium. The model is the tests' stand-in,
reading script.toml.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from tempfile import TemporaryDirectory

from playwright.async_api import Page, expect

from docs.scripted_model import HERE, SCRIPT, is_informed, write
from tests.browser.chromium import chromium
from tests.serving import Server
from tests.standins.models import ModelStandin


@asynccontextmanager
async def open_room(model: ModelStandin) -> AsyncIterator[Page]:
    with TemporaryDirectory() as folder:
        settings = model.env() | {"COUNCIL_MODEL": "openai/scripted", "COUNCIL_PACE": 0.5}
        async with Server(folder, settings) as server, chromium() as browser:
            page = await browser.new_page(
                viewport={"width": 1440, "height": 990},
                device_scale_factor=1.5,
                reduced_motion="reduce",
            )
            await page.goto(f"{server.url}/#token={(await server.run('token')).strip()}")
            yield page


async def take_part(page: Page) -> None:
    await page.get_by_role("link", name="Councils").click()
    await page.get_by_role("button", name="New council").click()
    await page.get_by_label("Name").fill("Architecture review")
    await page.get_by_label("What it decides about").fill("System design")
    await page.get_by_label("Members").select_option("panel")
    await page.get_by_role("button", name="Create").click()
    await page.get_by_role("button", name="Add a member").wait_for()

    await page.get_by_role("link", name="Ask").click()
    await page.get_by_label("Debate rounds").select_option("1")
    await page.get_by_label("Your question").fill(SCRIPT["question"])
    await page.keyboard.press("Enter")

    await page.get_by_text("Round 2: open for evidence").wait_for(timeout=60_000)
    await page.get_by_role("textbox", name="Evidence").fill(SCRIPT["evidence"])
    await page.keyboard.press("Enter")


async def main() -> None:
    async with ModelStandin(writer=write, token_delay=0.01) as model, open_room(model) as page:
        # The picture is taken while the last speaker is in mid-sentence.
        model.on("turn", when=is_informed, times=3)
        model.on("turn", when=is_informed).hold()
        await take_part(page)
        rerun = page.get_by_role("region", name="Round 2 again")
        await expect(rerun.get_by_text("% sure")).to_have_count(3, timeout=30_000)
        await rerun.get_by_text("speaking").wait_for()
        await page.wait_for_timeout(500)  # for the words that are still on their way
        await page.screenshot(path=HERE / "room.png")


if __name__ == "__main__":
    asyncio.run(main())

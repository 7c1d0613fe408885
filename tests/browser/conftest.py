import pytest
from playwright.async_api import expect

from tests.adapters.web.conftest import open_site  # noqa: F401
from tests.browser.chromium import DESKTOP, chromium, find_chromium

PATIENCE_MS = 30_000


@pytest.fixture
async def open_page():
    """Opens an address in a fresh browser. A script error or a blocked load fails the test."""
    if not find_chromium():
        pytest.skip("Chromium is not on PATH. Install it, or name it in COUNCIL_TEST_CHROMIUM.")
    expect.set_options(timeout=PATIENCE_MS)
    faults = []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    async with chromium() as browser:

        async def open_(url, screen=DESKTOP, reduced_motion="reduce"):
            page = await browser.new_page(**screen, reduced_motion=reduced_motion)
            page.on("pageerror", faults.append)
            page.on("console", note_violation)
            await page.goto(url)
            return page

        yield open_
    assert faults == []

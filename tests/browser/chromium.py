"""The machine's own Chromium, driven by Playwright."""

import os
import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}
SMALL_PHONE = {**PHONE, "viewport": {"width": 320, "height": 640}}

_NAMES = ("chromium", "chromium-browser", "google-chrome")
# Each window would spend a second drawing its unseen address bar's menus. This list replaces
# Playwright's, so it also names what would make a test less steady or call out.
_OFF = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,AimEnabled,LensOverlay,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,PaintHolding,MediaRouter,OptimizationHints,"
    "NetworkTimeServiceQuerying,PreconnectToSearch,Translate"
)


def find_chromium():
    """COUNCIL_TEST_CHROMIUM, else the first on PATH."""
    return os.environ.get("COUNCIL_TEST_CHROMIUM") or next(
        filter(None, map(shutil.which, _NAMES)), None
    )


@asynccontextmanager
async def chromium():
    async with async_playwright() as playwright:
        flags = [
            "--disable-gpu",
            "--disable-quic",
            "--no-proxy-server",
            f"--disable-features={_OFF}",
        ]
        async with await playwright.chromium.launch(
            executable_path=find_chromium(), args=flags
        ) as browser:
            yield browser

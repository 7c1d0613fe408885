"""`council mcp`: serving an assistant over standard input and output."""

import asyncio
import signal
from contextlib import suppress
from importlib.util import find_spec

from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.errors import MissingExtra


async def serve_assistant(settings: Settings) -> None:
    if find_spec("mcp") is None:
        raise MissingExtra("`council mcp`", "mcp")
    from council_adapters.mcp.server import serve_stdio

    # The SDK reads in a thread that cannot be cancelled, so Ctrl-C would wait for another line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    async with open_installation(settings) as installation:
        await serve_stdio(installation.app)
        # A debate's last step goes on for a moment after its brief, to remember it.
        with suppress(TimeoutError):
            await asyncio.wait_for(installation.local.drain(), 1)

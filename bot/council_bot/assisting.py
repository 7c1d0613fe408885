"""`council mcp`: serving an assistant over standard input and output."""

import signal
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

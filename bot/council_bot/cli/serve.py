"""`council serve`: the web view, each chat platform that has tokens, and the chores."""

import asyncio
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from types import ModuleType

from council_adapters.terminal.interrupts import on_interrupt
from council_adapters.terminal.output import say
from council_bot.cli.tuning import load_and_freeze, switch_threads_sooner
from council_bot.services import web
from council_bot.settings import Settings
from council_bot.telemetry import observed
from council_bot.wiring import Installation, open_installation
from council_core.background import Background, together
from council_core.language import listed

PLATFORMS = ("Discord", "Slack")
READY = "Council is running. Ctrl-C stops it."

NO_MODEL = (
    "none, so members speak from templates, as a demonstration. To turn one on, set "
    "COUNCIL_MODEL, or a provider's key such as OPENAI_API_KEY, in .env"
)
NO_CHAT = """\
No chat platform is on. Put its tokens in .env, and start again:
  Discord   Make an application at https://discord.com/developers/applications. On its Bot page,
            turn on Message Content Intent and reset the token. Set DISCORD_TOKEN to that.
            `council doctor` then prints the invite link.
  Slack     Make an app at https://api.slack.com/apps from the manifest that `council doctor`
            prints. Set SLACK_BOT_TOKEN and SLACK_APP_TOKEN.
"""


async def serve(settings: Settings) -> None:
    switch_threads_sooner()
    stopping = asyncio.Event()
    with on_interrupt(stopping.set), observed(settings) as observer:
        async with (
            open_installation(settings, observer=observer) as installation,
            _services(installation),
        ):
            await stopping.wait()


@asynccontextmanager
async def _services(installation: Installation) -> AsyncIterator[None]:
    settings, chores = installation.settings, Background()
    on = [name for name in PLATFORMS if _is_on(name, settings)]
    http = web.build(installation)
    if waiting := await installation.storage.log.abandoned(installation.app.clock.now()):
        # They all wait for litellm, which loads several times slower once their threads are busy.
        await load_and_freeze(installation.models, installation.search)
    async with AsyncExitStack() as running:
        platforms = [service(name).running(installation, http) for name in on]
        await together(map(running.enter_async_context, platforms))
        port = await running.enter_async_context(web.running(installation, http))
        # Last, so that a start that fails takes up no debate and spends nothing.
        running.push_async_callback(chores.cancel)
        if not waiting:
            chores.spawn(load_and_freeze(installation.models, installation.search))
        chores.spawn(installation.runner.revive())
        chores.spawn(installation.app.maintain())
        chores.spawn(installation.app.intake.resume_abandoned())
        chores.spawn(installation.app.conversations.sorter.resume_abandoned())
        _announce(installation, on, port)
        yield


def service(platform: str) -> ModuleType:
    return import_module(f"council_bot.services.{platform.lower()}")


def _is_on(platform: str, settings: Settings) -> bool:
    """Whether a platform has its tokens. With no setting at all, its library is not imported."""
    mentioned = any(value for name, value in settings if name.startswith(platform.lower()))
    return mentioned and service(platform).is_on(settings)


def _announce(installation: Installation, on: Sequence[str], port: int) -> None:
    link = web.sign_in_link(installation.settings, port)
    if not sys.stdout.isatty():
        # This is going to a log, and the link makes whoever reads it the operator.
        link = f"{link.partition('#')[0]} (to sign in, add #token= and what `council token` prints)"
    say(f"Web view  {link}")
    say(f"Chat      {listed(on) or 'off'}")
    say(f"Model     {listed(installation.models.available()) or NO_MODEL}")
    say(f"Data      {installation.storage.database.label}\n")
    if not on:
        say(NO_CHAT)
    say(READY)

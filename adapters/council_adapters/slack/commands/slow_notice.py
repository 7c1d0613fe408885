"""A sign of life while a command is slow. Slack shows none of its own.

An ephemeral message can be removed only by a press of its own buttons. So a note that says "wait"
is a real post, which is deleted, and the ephemeral one says only what stays true.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from council_adapters.slack.api import FAILURES, Refused
from council_adapters.slack.commands.forms import Origin
from council_adapters.slack.commands.responses import answer
from council_adapters.slack.rendering import blocks
from council_adapters.slack.workspaces.teams import Team
from council_core.commands.languages import Languages
from council_core.commands.table import Command
from council_core.language import speaking
from council_core.presentation.messages import explain, message
from council_core.presentation.views.view import View
from council_core.reasons import Reason

SLOW_SECONDS = 2.0
_UNDER_WAY = {"vote": Reason.of("NOTICE.slack_voting"), "learn": Reason.of("NOTICE.slack_reading")}
"""Of the commands that take long, those whose answer the whole channel sees."""


@asynccontextmanager
async def notice_if_slow(
    team: Team, origin: Origin, command: Command, languages: Languages
) -> AsyncIterator[None]:
    """Tells the caller that the command is under way, if the block takes long."""
    done = asyncio.Event()

    async def say_so() -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), SLOW_SECONDS)
            return
        with suppress(*FAILURES):
            if note := await _post_note(team, origin, command, languages):
                await done.wait()
                await team.api.read("chat_delete", channel=origin.channel, ts=note)
            else:
                await answer(team, origin, View(message("NOTICE.slack_receipt"), private=True))

    saying = asyncio.create_task(say_so())
    try:
        yield
    finally:
        # Not cancelled: a post in flight would still land, after the answer and for good.
        done.set()
        await saying


async def _post_note(
    team: Team, origin: Origin, command: Command, languages: Languages
) -> str | None:
    if note := _UNDER_WAY.get(command.name):
        with speaking(await languages.public()):
            view = View(explain(note))
        where = {"channel": origin.channel, "thread_ts": origin.thread}
        with suppress(Refused):  # the bot is not in the channel
            posted = await team.api.once("chat_postMessage", **where, **blocks.message(view))
            return str(posted["ts"])
    return None

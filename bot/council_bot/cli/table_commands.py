"""The table's commands and the JSON actions, each run on an installation of its own."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from council_adapters.terminal.output import report
from council_adapters.terminal.parameters import Given, typer_command
from council_bot.settings import Settings, load_settings
from council_core.commands.context import Context
from council_core.commands.table import Command, find_command
from council_core.errors import CouncilError
from council_core.language import speaking


def table_command(name: str, others: Sequence[str]) -> Any:
    """Returns a command of the table for Typer. A slip may also have meant one of `others`."""
    command = find_command(name, others, "council --help")
    return typer_command(command, lambda *typed: asyncio.run(_run(command, *typed)))


async def answer_actions(settings: Settings) -> bool:
    from council_adapters.terminal.actions import answer

    async with _as_operator(settings, program=True) as ctx:
        return await answer(ctx)


async def _run(command: Command, requests: list[Given], as_json: bool) -> int:
    from council_adapters.terminal import commands

    async with _as_operator(load_settings(), program=as_json) as ctx:
        try:
            return max(
                [await commands.run(ctx, command, each, as_json=as_json) for each in requests]
            )
        except CouncilError as error:  # Here, where the language is still known.
            report(error, as_json=as_json)
            return 1


@asynccontextmanager
async def _as_operator(settings: Settings, *, program: bool) -> AsyncIterator[Context]:
    from council_adapters.terminal.commands import operator
    from council_bot.wiring import open_installation

    # Retries and the like are for a server's log. Here the thread says what went wrong.
    logging.basicConfig(level=logging.ERROR, format="%(message)s")
    async with open_installation(settings) as installation:
        app = installation.app
        with speaking(await app.context(operator()).languages.server()):
            yield app.context(operator(program=program))
        # A debate's last step goes on for a moment after its brief, to remember it.
        await installation.local.drain()

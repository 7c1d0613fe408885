from contextlib import AsyncExitStack

import pytest

from tests.scenarios.stage import DISCORD, Stage
from tests.standins.discord import DiscordStandin


@pytest.fixture
async def open_stage(open_room, model):
    """With the bot not yet started. Takes the stand-in's options."""
    async with AsyncExitStack() as stack:

        async def open_(**options):
            chat = await stack.enter_async_context(DiscordStandin(time_scale=0.1, **options))
            stage = Stage(DISCORD, chat, open_room, model)
            stack.push_async_callback(stage.stop)
            return stage

        yield open_


@pytest.fixture
async def stage(open_stage):
    return await (await open_stage()).start()

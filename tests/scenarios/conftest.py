import pytest

from tests.scenarios.slack import SLACK
from tests.scenarios.stage import DISCORD, Stage
from tests.terminal import council, pipe_in  # noqa: F401

PLATFORMS = {"discord": DISCORD, "slack": SLACK}


@pytest.fixture(params=PLATFORMS)
async def stage(request, open_room, model):
    platform = PLATFORMS[request.param]
    async with platform.standin() as chat:
        stage = Stage(platform, chat, open_room, model)
        try:
            yield await stage.start()
        finally:
            await stage.stop()
        assert chat.pings == []

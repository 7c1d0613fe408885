import pytest

from tests.scenarios.slack import SLACK
from tests.scenarios.stage import DISCORD, Stage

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

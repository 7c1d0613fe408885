import pytest

from tests.core.debate.conftest import board  # noqa: F401
from tests.scripts import hold_views


@pytest.fixture
async def online(open_room, model, searxng):
    """The board, with web search."""
    room = await open_room(COUNCIL_SEARCH_PROVIDER="searxng")
    await room.seat()
    hold_views(model)
    return room

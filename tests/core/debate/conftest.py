import pytest

from tests.scripts import hold_views


@pytest.fixture
async def board(room, model):
    """A room with Alice and Bob for shipping, and Carol, the critic, for waiting."""
    await room.seat()
    hold_views(model)
    return room

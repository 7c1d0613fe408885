"""What becomes of leases when another process opens an SQLite file."""

import time

import pytest

from council_storage.deliveries import LANDING
from council_storage.storage import open_storage
from tests.storage.making import begin


@pytest.fixture
async def holder(sqlite_url):
    """It has a debate and a platform for the next hour."""
    storage, now = await open_storage(sqlite_url), time.time()
    await begin(storage, "d")
    assert await storage.log.claim("d", "old", now=now, until=now + 3600)
    assert await storage.deliveries.claim("slack", "old", now=now, until=now + 3600)
    yield storage
    await storage.close()


async def can_take(storage, now):
    return {
        "debate": await storage.log.claim("d", "new", now=now, until=now),
        "platform": await storage.deliveries.claim("slack", "new", now=now, until=now),
    }


async def test_a_living_process_keeps_its_leases(holder, sqlite_url):
    second = await open_storage(sqlite_url)
    taken = await can_take(second, time.time() + 60)
    await second.close()
    assert taken == {"debate": False, "platform": False}


async def test_a_dead_ones_end_once_its_last_post_has_had_time_to_land(holder, sqlite_url):
    await holder.close()
    restarted_at = time.time()
    second = await open_storage(sqlite_url)
    taken = [await can_take(second, now) for now in (restarted_at, time.time() + LANDING)]
    await second.close()
    assert taken == [{"debate": True, "platform": False}, {"debate": True, "platform": True}]

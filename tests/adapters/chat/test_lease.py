async def test_one_process_at_a_time_delivers_to_a_surface(storage):
    claim = storage.deliveries.claim

    assert await claim("discord", "first", now=0, until=8)
    assert not await claim("discord", "second", now=7, until=15)
    assert await claim("slack", "second", now=7, until=15)
    assert await claim("discord", "first", now=7, until=15)
    assert not await claim("discord", "second", now=14, until=22)
    assert await claim("discord", "second", now=15, until=23)
    assert not await claim("discord", "first", now=16, until=0)

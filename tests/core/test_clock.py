"""A system clock that steps back holds nothing up."""

import time

from council_adapters.limiter import MinuteLimiter
from council_core.ports.clock import Clock


async def test_a_step_back_lengthens_no_wait(monkeypatch):
    clock, limiter = Clock(), MinuteLimiter(1)
    before, ticks = clock.now(), time.monotonic()
    assert await limiter.hit("ann") is None
    assert await limiter.hit("ann")

    with monkeypatch.context() as patched:
        patched.setattr(time, "time", lambda: before - 600)
        patched.setattr(time, "monotonic", lambda: ticks + 90)
        assert clock.now() > before + 60
        assert await limiter.hit("ann") is None

"""Whether a reply was sent during a debate, by what its author could see at the time."""

import asyncio
import math
from contextlib import suppress

from council_adapters.chat.platform import CARD
from council_core.debate.state import Debate
from council_core.engine import Engine
from council_core.ports.stores import Delivery
from council_core.views.thread import thread

PATIENCE = 3.0
"""Seconds to wait for a brief that is on its way to the thread, to learn when it landed."""


async def records_of(engine: Engine, debate: str) -> dict[str, Delivery]:
    return {each.key: each for each in await engine.storage.deliveries.all(debate)}


async def predates_sitting(engine: Engine, debate: Debate, at: float) -> bool:
    """What was said before the debate opened, or between a brief and a reopening, is talk."""
    since = debate.sitting.since
    if at >= debate.entries[since - 1].at:
        return False
    # Its notice is timed by the platform, which covers for a clock of ours that runs ahead.
    notice = (await records_of(engine, debate.id)).get(CARD if since == 1 else f"reopened:{since}")
    return at < ((notice and notice.final_at) or math.inf)


async def ending_shown(engine: Engine, debate: Debate) -> float:
    """When people could first see that the debate was over."""
    key = [post.key for post in thread(debate) if post.key.startswith(("brief:", "ended:"))][-1]
    with engine.signals.watch(debate.id) as watch, suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            while not watch.erased:
                record = (await records_of(engine, debate.id)).get(key)
                if record and record.message and record.final_at:
                    return record.final_at
                await watch.changed()
    return math.inf

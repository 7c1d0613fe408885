"""Whether a reply was sent during a debate, by what its author could see at the time."""

import asyncio
import math
from contextlib import suppress

from council_adapters.chat.platform import CARD
from council_core.app import App
from council_core.domain.debate.events import Reopened
from council_core.domain.debate.state import Debate
from council_core.ports.stores import Delivery
from council_core.presentation.views.thread import thread

PATIENCE = 3.0
"""Seconds to wait for a brief that is on its way to the thread, to learn when it landed."""


async def records_of(app: App, debate: str) -> dict[str, Delivery]:
    return {each.key: each for each in await app.deliveries.all(debate)}


async def predates_debate(app: App, debate: Debate, at: float) -> bool:
    opened = debate.entries[0].at
    # The card is timed by the platform, which covers for a clock of ours that runs ahead.
    return at < opened and at < _shown(await records_of(app, debate.id), CARD)


async def between_sittings(app: App, debate: Debate, at: float) -> bool:
    """Whether it was said after an ending was shown, and before the reopening that followed."""
    reopenings = [entry for entry in debate.entries if isinstance(entry.event, Reopened)]
    if not reopenings or at >= reopenings[-1].at:
        return False
    records = await records_of(app, debate.id)
    return any(
        _shown(records, ending) <= at < min(entry.at, _shown(records, f"reopened:{entry.seq}"))
        for ending, entry in zip(_endings(debate), reopenings, strict=False)
    )


async def ending_shown(app: App, debate: Debate) -> float:
    """When people could first see that the debate was over."""
    key = _endings(debate)[-1]
    with app.debates.watch(debate.id) as watch, suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            while not watch.erased:
                record = (await records_of(app, debate.id)).get(key)
                if record and record.message and record.final_at:
                    return record.final_at
                await watch.changed()
    return math.inf


def _endings(debate: Debate) -> list[str]:
    return [post.key for post in thread(debate) if post.key.startswith(("brief:", "ended:"))]


def _shown(records: dict[str, Delivery], key: str) -> float:
    record = records.get(key)
    return (record and record.final_at) or math.inf

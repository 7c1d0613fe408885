"""The fault run: many debates, while everything that can fail does.

The seed fixes what people do and the dice that faults are drawn with. Which call a fault or a kill
meets also depends on the machine's timing.
"""

import asyncio
from collections import Counter
from dataclasses import dataclass

from tests.faults.havoc import Havoc
from tests.faults.site import open_site


@dataclass
class Outcome:
    records: list
    """One for each debate."""
    restarts: list
    faults: Counter
    """How many of each kind were met."""


async def fault_run(folder, *, seed, debates, at_once, kills, kills_only=False):
    async with open_site(folder, debates) as site:
        havoc = Havoc(site, seed)
        async with asyncio.TaskGroup() as group:
            group.create_task(havoc.wreak(kills, kills_only=kills_only))
            await site.crowd.attend(site.seats, seed, at_once)
            havoc.over = True
        records = await site.settle()
    faults = Counter(call.fault for chat in site.chats for call in chat.calls if call.fault)
    faults.update(disconnect=havoc.disconnects, model_failure=len(site.failed_calls))
    return Outcome(records, havoc.restarts, faults)

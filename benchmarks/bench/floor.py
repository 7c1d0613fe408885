"""The floor: a debate's very requests, sent again by bare asyncio as early as each could be.

What waits for what is taken from the protocol, and not from when Council sent each request, so
any needless wait of Council's counts against it.
"""

import asyncio
import json
import time
from collections import Counter
from itertools import groupby

import aiohttp


async def replay(url, calls):
    """Returns the seconds that each kind of stage took. They add up to the whole."""
    seconds = Counter()
    async with aiohttp.ClientSession(f"{url}/") as session:
        for kind, stage in groupby(calls, key=_stage):
            started = time.monotonic()
            await asyncio.gather(*(_in_turn(session, chain) for chain in _chains(list(stage))))
            seconds[kind] += time.monotonic() - started
    return seconds


def _stage(call):
    return "turn" if call.purpose == "frame" else call.purpose


def _chains(stage):
    """A stage's calls all run at once, except that the examined member follows its examiner."""
    examiner = [call for call in stage if "You also cross-examine" in call.prompt]
    examined = [call for call in stage if "has just cross-examined you" in call.prompt]
    return [examiner + examined, *([call] for call in stage if call not in examiner + examined)]


async def _in_turn(session, calls):
    for call in calls:
        async with session.post("chat/completions", json=call.body) as response:
            response.raise_for_status()
            if not call.streamed:
                await response.json()
            async for line in response.content:
                if line.startswith(b"data: {"):
                    json.loads(line[5:])

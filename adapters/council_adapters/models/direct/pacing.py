"""Reads many streams in gulps.

Waking for a stream, and passing its news on to each reader, costs far more than the tokens do.
So the more streams are open, the longer each is left to gather in its socket between reads.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp

READS_A_SECOND = 300
"""Shared among all the streams."""
FEW_STREAMS = 12
"""Up to this many are read as they come."""
LONGEST_REST = 0.4


class Pacer:
    def __init__(self) -> None:
        self._streams = 0

    @contextmanager
    def counting(self) -> Iterator[None]:
        self._streams += 1
        try:
            yield
        finally:
            self._streams -= 1

    async def rest(self, response: aiohttp.ClientResponse) -> None:
        transport = response.connection and response.connection.transport
        if self._streams <= FEW_STREAMS or not transport:
            return
        # Sleeping alone would not do: the event loop would still wake for every packet.
        transport.pause_reading()
        try:
            await asyncio.sleep(min(self._streams / READS_A_SECOND, LONGEST_REST))
        finally:
            if not transport.is_closing():
                transport.resume_reading()

"""Reads many streams in gulps.

Waking for a stream, and passing its news on to each reader, costs far more than the tokens do.
So the more streams are open, the longer each is left to gather in its socket between reads.
"""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import aiohttp

READS_A_SECOND = 300
"""Shared among all the streams."""
FEW_STREAMS = 12
"""Up to this many are read as they come."""
LONGEST_REST = 0.4
READS_AT_ONCE = 2
"""Streams that go on in one turn of the event loop. Evidence waits out a dozen whole turns."""


class Pacer:
    def __init__(self) -> None:
        self._streams = 0
        self._turnstile = asyncio.Semaphore(READS_AT_ONCE)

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
            with suppress(TimeoutError):
                async with asyncio.timeout(LONGEST_REST), self._turnstile:
                    await asyncio.sleep(0)
        finally:
            if not transport.is_closing():
                transport.resume_reading()

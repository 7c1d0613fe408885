"""Lines from standard input, without holding up the event loop or the exit."""

import asyncio
import codecs
import io
import os
import select
import signal
import threading
from concurrent.futures import Future
from contextlib import suppress

LONGEST_LINE = 1_000_000
"""Characters. A longer line is cut just past this, so that its reader can refuse it."""

_CHUNK = 65_536


class Lines:
    """UTF-8, or UTF-16 with a byte order mark. Bytes that are neither become lone surrogates."""

    def __init__(self, descriptor: int = 0) -> None:
        self._descriptor = descriptor
        self._decoder: io.IncrementalNewlineDecoder | None = None
        self._unfinished = ""
        self.ended = False
        if hasattr(signal, "SIGTTIN") and os.isatty(descriptor):
            # A background job that reads its terminal is frozen. This way it finds no input.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)

    @property
    def ready(self) -> bool:
        """Whether `read` would return at once. Windows cannot tell."""
        with suppress(OSError):
            return not self.ended and bool(select.select([self._descriptor], [], [], 0)[0])
        return False

    async def read(self) -> list[str]:
        """Wait for input, and return the lines that it finishes."""
        arrival = Future[bytes]()
        arrival.set_running_or_notify_cancel()
        # Not the loop's executor: Python waits for its threads at exit, and input may never come.
        threading.Thread(target=lambda: arrival.set_result(self._chunk()), daemon=True).start()
        chunk = await asyncio.wrap_future(arrival)
        self.ended = not chunk
        self._decoder = self._decoder or _decoder_for(chunk)
        text = self._unfinished + self._decoder.decode(chunk, final=self.ended)
        *lines, self._unfinished = (line[: LONGEST_LINE + 1] for line in text.split("\n"))
        if self.ended and self._unfinished:
            lines.append(self._unfinished)
        return [line.removeprefix("\ufeff") for line in lines]

    def _chunk(self) -> bytes:
        while True:
            try:
                return os.read(self._descriptor, _CHUNK)
            except BlockingIOError:  # Some parents, such as Node, leave a pipe non-blocking.
                select.select([self._descriptor], [], [])
            except OSError:
                return b""


def _decoder_for(start: bytes) -> io.IncrementalNewlineDecoder:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        characters = codecs.getincrementaldecoder("utf-16")("replace")
    else:
        characters = codecs.getincrementaldecoder("utf-8")("surrogateescape")
    return io.IncrementalNewlineDecoder(characters, translate=True)

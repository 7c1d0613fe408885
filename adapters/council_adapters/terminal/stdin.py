"""Lines from standard input, without holding up the event loop or the exit."""

import asyncio
import codecs
import io
import os
import select
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress

from council_adapters.documents.decoding import COMMON, detect
from council_adapters.terminal.output import warn
from council_core.presentation.messages import message

LONGEST_LINE = 1_000_000
"""Characters. A longer line is cut just past this, so that its reader can refuse it."""

_STDIN = 0
_CHUNK = 65_536


class Lines:
    """Reads in whichever of `encodings` the first bytes show, or else in UTF-8.

    Bytes that are not UTF-8 become lone surrogates, so that their line can be refused.
    """

    def __init__(self, encodings: Sequence[str] = COMMON) -> None:
        self._encodings = encodings
        self._decoder: io.IncrementalNewlineDecoder | None = None
        self._unfinished = ""
        self.ended = False
        if hasattr(signal, "SIGTTIN") and os.isatty(_STDIN):
            # A background job that reads its terminal is frozen. This way it finds no input.
            signal.signal(signal.SIGTTIN, signal.SIG_IGN)

    @property
    def ready(self) -> bool:
        """Whether `read` would return at once. Windows cannot tell."""
        with suppress(OSError):
            return not self.ended and bool(select.select([_STDIN], [], [], 0)[0])
        return False

    async def read(self) -> list[str]:
        """Wait for input, and return the lines that it finishes."""
        arrival = Future[bytes]()
        arrival.set_running_or_notify_cancel()
        # Not the loop's executor: Python waits for its threads at exit, and input may never come.
        threading.Thread(target=lambda: arrival.set_result(self._chunk()), daemon=True).start()
        chunk = await asyncio.wrap_future(arrival)
        self.ended = not chunk
        self._decoder = self._decoder or self._decoder_for(chunk)
        text = self._unfinished + self._decoder.decode(chunk, final=self.ended)
        *lines, self._unfinished = (line[: LONGEST_LINE + 1] for line in text.split("\n"))
        if self.ended and self._unfinished:
            lines.append(self._unfinished)
        return [line.removeprefix("\ufeff") for line in lines]

    def _chunk(self) -> bytes:
        while True:
            try:
                return os.read(_STDIN, _CHUNK)
            except BlockingIOError:  # Some parents, such as Node, leave a pipe non-blocking.
                select.select([_STDIN], [], [])
            except OSError:
                return b""

    def _decoder_for(self, start: bytes) -> io.IncrementalNewlineDecoder:
        found = detect(start, self._encodings)
        if found.guess:
            warn(
                message("ENCODING_GUESSED.of", name=message("TERMINAL.input"), encoding=found.guess)
            )
        encoding = found.encoding or "utf-8"
        errors = "surrogateescape" if encoding.lower().startswith("utf-8") else "replace"
        characters = codecs.getincrementaldecoder(encoding)(errors)
        return io.IncrementalNewlineDecoder(characters, translate=True)

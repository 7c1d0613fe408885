"""The process that parses one file.

It takes a line of JSON and then the file on standard input, and gives `ANSWER`s as lines of JSON.
"""

import gc
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pydantic import ConfigDict, TypeAdapter

from council_adapters.documents import formats, limits
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Reading, Unreadable
from council_core.reasons import Reason

ANSWER = TypeAdapter[Reading | Reason](
    Reading | Reason, config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
)
"""A piece of what was read, or why nothing could be."""

_CELLS_A_PIECE = 5000
_SECTIONS_A_PIECE = 100


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    _confine(job["memory"], job["seconds"])
    output, sys.stdout = sys.stdout, sys.stderr  # A library's print must not pass for an answer.
    answer: Reading | Reason
    try:
        source = Source(data=sys.stdin.buffer.read(), **job["source"])
        answer = formats.parse(source, formats.Format[job["kind"]] if job["kind"] else None)
    except Unreadable as refusal:
        answer = refusal.reason
    except MemoryError:
        answer = Reason.of("READ_OUT_OF_MEMORY", megabytes=job["memory"] // limits.MB)
    for piece in [answer] if isinstance(answer, Reason) else _pieces(answer):
        output.buffer.write(ANSWER.dump_json(piece) + b"\n")
    output.flush()


def _pieces(reading: Reading) -> Iterator[Reading]:
    """Yields a reading in pieces so small that decoding one does not hold up the bot."""
    yield replace(reading, sections=(), tables=(), scans=())
    yield from (Reading("", scans=[scan]) for scan in reading.scans)
    for at in range(0, len(reading.sections), _SECTIONS_A_PIECE):
        yield Reading("", reading.sections[at : at + _SECTIONS_A_PIECE])
    for table in reading.tables:
        step = _CELLS_A_PIECE // len(table.columns) + 1
        for at in range(0, len(table.rows), step):
            yield Reading("", tables=[replace(table, rows=table.rows[at : at + step])])


def _confine(memory: int, seconds: float) -> None:
    if sys.platform == "win32":
        return
    import resource

    os.nice(10)
    # The cap on processor time ends this process even if its parent dies first.
    caps = {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_CPU: int(seconds) + 5,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in caps.items():
        with suppress(ValueError, OSError):  # macOS has no cap on memory.
            resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    gc.set_threshold(50_000)  # Collecting often would go over a long sheet's rows again and again.
    main()
    os._exit(0)  # Nothing is left to save, and the bot waits while each object is freed.

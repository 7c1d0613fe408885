"""Parsing in a process of its own, so that no file can stall, exhaust or crash the bot."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

from council_adapters.documents.formats import Format
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.worker import ANSWER
from council_core.ports.documents import Cell, Reading, Scan, Section, Table, Unreadable
from council_core.reasons import Reason

_INHERITED = ("PYTHON", "PATH", "HOME", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_", "TMP", "TEMP")
_LEAN = {
    "OPENBLAS_NUM_THREADS": "1",
    "OPENCV_FOR_THREADS_NUM": "1",
    "PYDANTIC_DISABLE_PLUGINS": "1",  # Looking for them opens every installed package.
}


async def parse_apart(
    source: Source, kind: Format | None = None, *, seconds: float, memory: int
) -> Reading:
    """Parses a file in a child process, which is gone when this returns, however it returns.

    Raises:
        Unreadable: The file cannot be read, or not within these caps.
    """
    # A parser meets strangers' files, so it is given none of the bot's keys.
    environment = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", f"{__package__}.worker"),
        stdin=PIPE,
        stdout=PIPE,
        stderr=DEVNULL,  # Parsers' complaints quote the file, which must not reach a log.
        limit=memory,  # of a line
        env={**environment, **_LEAN},
    )
    details = {field: value for field, value in vars(source).items() if field != "data"}
    job = json.dumps(
        {"source": details, "kind": kind and kind.name, "seconds": seconds, "memory": memory}
    )
    try:
        async with asyncio.timeout(seconds):
            return await _exchange(process, f"{job}\n".encode() + source.data)
    except TimeoutError:
        raise Unreadable("READ_TIMEOUT", seconds=seconds) from None
    except ValueError:  # Its message would quote the file.
        raise Unreadable("READ_FAILED") from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


async def _exchange(process: Process, job: bytes) -> Reading:
    """Sends the job, and puts the answer together a piece at a time."""
    assert process.stdin
    assert process.stdout
    process.stdin.write(job)
    process.stdin.close()
    first = ANSWER.validate_json(await process.stdout.readline())
    if isinstance(first, Reason):
        raise Unreadable.because(first)
    sections: list[Section] = []
    scans: list[Scan] = []
    tables: dict[str, Table] = {}
    rows: dict[str, list[Sequence[Cell]]] = defaultdict(list)
    async for line in process.stdout:
        piece = cast(Reading, ANSWER.validate_json(line))
        sections += piece.sections
        scans += piece.scans
        for table in piece.tables:
            # The garbage collector skips tuples of plain values, and would pause over lists.
            rows[table.name] += map(tuple, table.rows)
            tables[table.name] = replace(table, rows=rows[table.name])
        await asyncio.sleep(0)
    if await process.wait():
        raise Unreadable("READ_FAILED")
    return replace(
        first, sections=tuple(sections), tables=tuple(tables.values()), scans=tuple(scans)
    )

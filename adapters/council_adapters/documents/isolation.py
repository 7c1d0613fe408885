"""Parsing in a process of its own, so that no file can stall, exhaust or crash the bot."""

import asyncio
import base64
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress

from council_adapters.documents import limits
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Reading, Section, Unreadable
from council_core.ports.models import Image
from council_core.reasons import Reason

_PIECE = 256 * 1024
_LONGEST_ANSWER = 13 * limits.MAX_CHARACTERS  # JSON spends up to 12 bytes on a character.
_INHERITED = ("PYTHON", "PATH", "HOME", "SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_", "TMP", "TEMP")


async def parse_apart(source: Source, *, seconds: float, memory: int) -> Reading:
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
        env={**environment, "OPENBLAS_NUM_THREADS": "1"},
        limit=_LONGEST_ANSWER,
    )
    try:
        async with asyncio.timeout(seconds):
            await _send(process, source, seconds, memory)
            return await _receive(process)
    except TimeoutError:
        raise Unreadable("READ_TIMEOUT", seconds=seconds) from None
    except (ConnectionError, ValueError) as error:
        raise Unreadable("READ_FAILED") from error
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


async def _send(process: Process, source: Source, seconds: float, memory: int) -> None:
    assert process.stdin
    details = {field: value for field, value in vars(source).items() if field != "data"}
    job = {"source": details, "seconds": seconds, "memory": memory}
    process.stdin.write(f"{json.dumps(job)}\n".encode())
    for start in range(0, len(source.data), _PIECE):
        process.stdin.write(source.data[start : start + _PIECE])
        await process.stdin.drain()
    process.stdin.close()


async def _receive(process: Process) -> Reading:
    assert process.stdout
    summary = json.loads(await process.stdout.readline())
    sections = [Section(*json.loads(line)) async for line in process.stdout]
    if await process.wait():
        raise Unreadable("READ_FAILED")
    reason = summary["reason"] and Reason.model_validate(summary["reason"])
    if "title" not in summary:
        raise Unreadable.because(reason)
    image = summary["image"] and Image(summary["image"][0], base64.b64decode(summary["image"][1]))
    return Reading(summary["title"], tuple(sections), image, reason)

"""Parsing in a process of its own, so that no file can stall, exhaust or crash the bot."""

import asyncio
import json
import os
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress

from council_adapters.documents.parsers.source import Source
from council_adapters.documents.worker import ANSWER
from council_core.ports.documents import Reading, Unreadable
from council_core.reasons import Reason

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
    )
    details = {field: value for field, value in vars(source).items() if field != "data"}
    job = json.dumps({"source": details, "seconds": seconds, "memory": memory})
    try:
        async with asyncio.timeout(seconds):
            output, _ = await process.communicate(f"{job}\n".encode() + source.data)
        answer = ANSWER.validate_json(output)
    except TimeoutError:
        raise Unreadable("READ_TIMEOUT", seconds=seconds) from None
    except ValueError:  # Its message would quote the file.
        raise Unreadable("READ_FAILED") from None
    finally:
        if process.returncode is None:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
    if isinstance(answer, Reason):
        raise Unreadable.because(answer)
    return answer

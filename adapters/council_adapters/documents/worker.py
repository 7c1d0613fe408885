"""The process that parses one file.

It takes a line of JSON and then the file on standard input, and answers in lines of JSON:
a summary and then the sections, or only the reason why the file cannot be read.
"""

import base64
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from council_adapters.documents import formats, limits
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Unreadable
from council_core.reasons import Reason


def main() -> None:
    job = json.loads(sys.stdin.buffer.readline())
    _confine(job["memory"], job["seconds"])
    answers, sys.stdout = sys.stdout, sys.stderr  # A library's print must not pass for an answer.
    try:
        lines = list(_answer(Source(data=sys.stdin.buffer.read(), **job["source"])))
    except Unreadable as refusal:
        lines = [{"reason": refusal.reason.model_dump()}]
    except MemoryError:
        reason = Reason.of("READ_OUT_OF_MEMORY", megabytes=job["memory"] // limits.MB)
        lines = [{"reason": reason.model_dump()}]
    answers.writelines(f"{json.dumps(line)}\n" for line in lines)
    answers.flush()


def _answer(source: Source) -> Iterator[Any]:
    reading = formats.parse(source, formats.detect(source))
    image = reading.image
    yield {
        "title": reading.title,
        "reason": reading.warning and reading.warning.model_dump(),
        "image": image and [image.media_type, base64.b64encode(image.data).decode()],
    }
    for section in reading.sections:
        yield [section.locator, section.text]


def _confine(memory: int, seconds: float) -> None:
    if sys.platform == "win32":
        return
    import resource

    os.nice(10)
    # The cap on processor time ends this process even if its parent dies first.
    limits = {
        resource.RLIMIT_AS: memory,
        resource.RLIMIT_CPU: int(seconds) + 5,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        with suppress(ValueError, OSError):  # macOS has no cap on memory.
            resource.setrlimit(kind, (limit, limit))


if __name__ == "__main__":
    main()

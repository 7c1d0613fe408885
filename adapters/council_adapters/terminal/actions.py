"""`council action`: JSON objects in, and one line out for each."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from council_adapters.documents.decoding import UNICODE
from council_adapters.terminal.output import say_json
from council_adapters.terminal.stdin import LONGEST_LINE, Lines
from council_core.commands.actions import failure, perform
from council_core.commands.context import Context
from council_core.errors import CouncilError

MOST_LINES = 1000
DEEPEST = 100

_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_GOES_ON = re.compile(r'\s*("[^"]*"\s*:|[}\],]|$)|\s+[^\s{]')


async def answer(ctx: Context) -> bool:
    """Answers actions until standard input ends, and returns whether every one succeeded."""
    lines = Lines(UNICODE)  # A program would not see a warning that the encoding was guessed.
    splitter, succeeded = Splitter(), True
    while not lines.ended:
        for request in splitter.feed(await lines.read(), last=lines.ended):
            broken = isinstance(request, CouncilError)
            reply = failure(request) if broken else await perform(ctx, request)
            say_json(reply)
            succeeded &= reply["metadata"]["success"]
    return succeeded


class Splitter:
    """Finds where each value ends, and where the next begins after one that is broken."""

    def __init__(self) -> None:
        self._held: list[tuple[int, str]] = []
        """The numbered lines of a value that is not yet closed."""
        self._count = 0
        self._skipping = False
        """Whether lines may still be the rest of a broken value."""

    def feed(self, lines: Iterable[str], *, last: bool = False) -> Iterator[Any]:
        """Yields each value that these lines finish, or a `CouncilError` for a broken one."""
        waiting = deque(enumerate(lines, self._count + 1))
        self._count += len(waiting)
        while waiting or (last and self._held):
            try:
                if not waiting or self._is_overtaken_by(waiting[0][1]):
                    raise CouncilError("INVALID_JSON.unclosed")
                yield from self._take(*waiting.popleft())
            except CouncilError as fault:
                (number, first), *rest = self._held
                # What was taken for more of this value may have been the next one.
                starts = (n for n, (_, line) in enumerate(rest) if _opens_beside(line, first))
                waiting.extendleft(reversed(rest[next(starts, len(rest)) :]))
                self._held, self._skipping = [], _is_left_open(first)
                yield CouncilError("INVALID_JSON.piped", line=number, fault=fault.reason)

    def _take(self, number: int, line: str) -> Iterator[Any]:
        if not self._held and (not line.strip() or (self._skipping and _GOES_ON.match(line))):
            return
        self._skipping = False
        self._held.append((number, line))
        text = "".join(f"{each}\n" for _, each in self._held)
        if len(text) > LONGEST_LINE + 1 or len(self._held) > MOST_LINES:
            raise CouncilError("INVALID_JSON.too_long", characters=LONGEST_LINE, lines=MOST_LINES)
        if _NOT_UTF8.search(line):
            raise CouncilError("INVALID_JSON.not_utf8")
        try:
            value = _parse(text)
        except json.JSONDecodeError as error:
            if error.pos == len(text):
                return
            at, cause = self._held[0][0] + error.lineno - 1, error.msg.removesuffix(" at")
            raise CouncilError(
                "INVALID_JSON.syntax", cause=cause, line=at, column=error.colno
            ) from None
        self._held = []
        yield value

    def _is_overtaken_by(self, line: str) -> bool:
        """Whether the line is a whole action, whose sender waits, and so ends an open object."""
        if not (self._held and self._held[0][1].startswith("{") and line.startswith("{")):
            return False
        try:
            return "action" in _parse(line)
        except (ValueError, CouncilError):
            return False


def _parse(text: str) -> Any:
    """Returns the JSON value. NaN is let through, so that a weight gets its own error."""
    too_deep = CouncilError("INVALID_JSON.too_deep", limit=DEEPEST)
    try:
        value = json.loads(text, parse_int=lambda n: int(n) if len(n) < 100 else float(n))
    except RecursionError:
        raise too_deep from None
    level = [value]
    for _ in range(DEEPEST + 1):
        nests = (each for each in level if isinstance(each, dict | list))
        level = [x for each in nests for x in (each.values() if isinstance(each, dict) else each)]
    if level:
        raise too_deep
    return value


def _opens_beside(line: str, first: str) -> bool:
    return line.lstrip().startswith("{") and line.index("{") <= len(first) - len(first.lstrip())


def _is_left_open(line: str) -> bool:
    return line.count("{") + line.count("[") > line.count("}") + line.count("]")

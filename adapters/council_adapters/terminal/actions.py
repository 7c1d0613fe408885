"""`council action`: JSON objects in, and one line out for each."""

import json
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from council_adapters.terminal.output import say_json
from council_adapters.terminal.stdin import LONGEST_LINE, Lines
from council_core.commands.actions import failure, perform
from council_core.commands.context import Context
from council_core.errors import CouncilError

MOST_LINES = 1000
DEEPEST = 100

_NOT_UTF8 = re.compile("[\udc80-\udcff]")
_GOES_ON = re.compile(r'\s*("[^"]*"\s*:|[}\],]|$)|\s+[^\s{]')


async def answer(ctx: Context, lines: Lines) -> bool:
    """Until the input ends. Returns whether every action succeeded."""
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
        self._in_wreckage = False

    def feed(self, lines: Iterable[str], *, last: bool = False) -> Iterator[Any]:
        """Each value that these lines finish, or a `CouncilError` in place of a broken one."""
        waiting = deque(enumerate(lines, self._count + 1))
        self._count += len(waiting)
        while waiting or (last and self._held):
            try:
                if not waiting or self._is_overtaken_by(waiting[0][1]):
                    raise ValueError("it is never closed")
                yield from self._take(*waiting.popleft())
            except ValueError as fault:
                (number, first), *rest = self._held
                # What was taken for more of this value may have been the next one.
                starts = (n for n, (_, line) in enumerate(rest) if _opens_beside(line, first))
                waiting.extendleft(reversed(rest[next(starts, len(rest)) :]))
                self._held, self._in_wreckage = [], _is_left_open(first)
                message = f"The JSON at line {number} cannot be read: {fault}. Nothing was done."
                yield CouncilError("INVALID_JSON", message)

    def _take(self, number: int, line: str) -> Iterator[Any]:
        if not self._held and (not line.strip() or (self._in_wreckage and _GOES_ON.match(line))):
            return
        self._in_wreckage = False
        self._held.append((number, line))
        text = "".join(f"{each}\n" for _, each in self._held)
        if len(text) > LONGEST_LINE + 1 or len(self._held) > MOST_LINES:
            raise ValueError(f"it is over {LONGEST_LINE:,} characters or {MOST_LINES:,} lines")
        if _NOT_UTF8.search(line):
            raise ValueError("it is not UTF-8. Save or send it as UTF-8")
        try:
            value = _parse(text)
        except json.JSONDecodeError as error:
            if error.pos == len(text):
                return
            where = f"line {self._held[0][0] + error.lineno - 1}, column {error.colno}"
            raise ValueError(f"{error.msg.removesuffix(' at')} at {where}") from None
        self._held = []
        yield value

    def _is_overtaken_by(self, line: str) -> bool:
        """A whole action on a line is no part of an open object, and its sender may be waiting."""
        if not (self._held and self._held[0][1].startswith("{") and line.startswith("{")):
            return False
        try:
            return "action" in _parse(line)
        except ValueError:
            return False


def _parse(text: str) -> Any:
    """NaN is let through, so that a weight gets its own error."""
    too_deep = ValueError(f"it is nested more than {DEEPEST} deep")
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

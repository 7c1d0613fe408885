"""Running a model's Python in Monty, an interpreter with no files, network or environment."""

import asyncio
import importlib
import re
import textwrap
from collections.abc import Mapping
from contextlib import AsyncExitStack
from typing import TYPE_CHECKING

from council_adapters.checks.last_expression import assigning_result
from council_core.domain.tables import names_in, tables_used
from council_core.ports.checks import CheckFailed, NamedTable
from council_core.text import clip, well_formed

if TYPE_CHECKING:
    from pydantic_monty import AsyncMonty, AsyncMontySession, MontyRuntimeError, MontySyntaxError

SECONDS, MEGABYTES = 5, 512
MAX_RESULT = 2000
"""Characters. A result is in every later prompt."""
MAX_CELLS = 4_000_000
"""More would not fit in the sandbox's memory, so they are not even read from storage."""
PROCESSES = 4
MOST_NAMES = 40

_MOST_PRINTED = 4 * MAX_RESULT
_RESULT = "_result_"
_FENCED = re.compile(r"\s*```\w*\n(.*)```\s*", re.DOTALL)
# Monty makes a list of a generator expression, and `next` refuses a list.
_NEXT_OF_EXPRESSION = re.compile(r"(?<![\w.])next\((?!\s*[\w.]+\s*[,)])")
_PRELUDE = f"""
from json import loads as _loads
def _next(items, *default):
    return next(iter(items), *default)
tables = {{}}
{_RESULT} = None
"""
# This runs in the sandbox, so that a huge result is never copied out of it.
_SHOW = f"""
def _tidy(value):
    if isinstance(value, float):  # Without the noise of binary fractions: 0.30000000000000004.
        return float(f"{{value:.13g}}") if -1e11 < value < 1e11 else float(f"{{value:.2f}}")
    if isinstance(value, dict):
        return {{key: _tidy(each) for key, each in value.items()}}
    if isinstance(value, list):
        return [_tidy(each) for each in value]
    if type(value) is tuple:
        return tuple(_tidy(each) for each in value)
    return value

_text = "" if {_RESULT} is None else f"{{{_RESULT}}}"
(_text if _text[{10 * MAX_RESULT}:] or not _text else f"{{_tidy({_RESULT})}}")[:{MAX_RESULT + 1}]
"""


class MontySandbox:
    """The `Sandbox` port. Each run has a process of its own, and none starts until it is needed."""

    def __init__(self, seconds: float = SECONDS, megabytes: int = MEGABYTES) -> None:
        self._seconds = seconds
        self._megabytes = megabytes
        self._pool: AsyncMonty | None = None
        self._opening = asyncio.Lock()
        self._stack = AsyncExitStack()

    async def compute(self, code: str, tables: Mapping[str, NamedTable]) -> str:
        pool = await self._open()
        import pydantic_monty as monty

        code = well_formed(code).replace("\r\n", "\n")
        code = textwrap.dedent(fenced[1] if (fenced := _FENCED.fullmatch(code)) else code)
        used = {name: tables[name] for name in tables_used(code, tables)}
        if sum(each.outline.rows * len(each.outline.columns) for each in used.values()) > MAX_CELLS:
            raise CheckFailed("COMPUTE_FAILED.memory", megabytes=self._megabytes)
        limits = monty.ResourceLimits(
            max_feed_duration_secs=self._seconds, max_memory=self._megabytes * 2**20
        )
        printed = monty.CollectString(max_bytes=_MOST_PRINTED)
        try:
            async with pool.checkout(limits=limits, os_policy={"sleep": "zero"}) as session:
                await _load(session, used)
                script = assigning_result(_NEXT_OF_EXPRESSION.sub("_next(", code), _RESULT)
                await session.feed_run(f"{script}\n\nNone", print_callback=printed)
                shown = await session.feed_run(_SHOW, print_callback=printed)
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            raise self._failure(error, code, tables) from None
        except monty.MontyCrashedError as error:
            if error.timed_out:
                raise CheckFailed("COMPUTE_FAILED.time", seconds=self._seconds) from None
            raise CheckFailed("COMPUTE_FAILED.crashed") from None

        result = well_formed(f"{printed.output}{shown}")
        if len(result) > MAX_RESULT:
            raise CheckFailed("COMPUTE_FAILED.too_long", limit=MAX_RESULT)
        if not result.strip():
            raise CheckFailed("COMPUTE_FAILED.no_result")
        return result.strip()

    async def aclose(self) -> None:
        await self._stack.aclose()

    async def _open(self) -> "AsyncMonty":
        async with self._opening:
            if self._pool is None:
                monty = await asyncio.to_thread(importlib.import_module, "pydantic_monty")
                pool = monty.AsyncMonty(max_processes=PROCESSES, max_checkouts_per_worker=1)
                self._pool = await self._stack.enter_async_context(pool)
            return self._pool

    def _failure(
        self,
        error: "MontyRuntimeError | MontySyntaxError",
        code: str,
        tables: Mapping[str, NamedTable],
    ) -> CheckFailed:
        """Returns what went wrong, with the facts that a model needs to mend its code."""
        said, frames = clip(error.display("msg")[:1000], 300), error.traceback()
        line = (frames[-1].source_line or "") if frames else ""
        line = clip(line.replace(f"{_RESULT} = ", ""), 200)
        match error.exception():
            case TimeoutError():
                return CheckFailed("COMPUTE_FAILED.time", seconds=self._seconds)
            case MemoryError() if said.endswith(f"> {_MOST_PRINTED} bytes"):
                return CheckFailed("COMPUTE_FAILED.too_long", limit=MAX_RESULT)
            case MemoryError():
                return CheckFailed("COMPUTE_FAILED.memory", megabytes=self._megabytes)
            case ImportError():
                return CheckFailed("COMPUTE_FAILED.no_module", error=said)
            case KeyError() if said in names_in(code) and said not in tables:
                if not tables:
                    return CheckFailed("COMPUTE_FAILED.no_tables", name=said)
                names = tuple(tables)[:MOST_NAMES]
                return CheckFailed("COMPUTE_FAILED.no_table", name=said, names=names)
            case KeyError() if used := tables_used(code, tables):
                columns = (each.name for name in used for each in tables[name].outline.columns)
                names = tuple(dict.fromkeys(columns))[:MOST_NAMES]
                return CheckFailed("COMPUTE_FAILED.no_key", name=said, line=line, names=names)
            case other:
                kind = type(other).__name__
                return CheckFailed("COMPUTE_FAILED.error", error=f"{kind}: {said}", line=line)


async def _load(session: "AsyncMontySession", tables: Mapping[str, NamedTable]) -> None:
    """Builds `tables` in the sandbox, a block at a time. The rows are never parsed out here."""
    await session.feed_run(_PRELUDE)
    for name, table in tables.items():
        blocks = await table.blocks()
        if table.outline.rows and not blocks:
            raise CheckFailed("COMPUTE_FAILED.forgotten", name=name)
        columns = [column.name for column in table.outline.columns]
        await session.feed_run("_rows = tables[_name] = []", inputs={"_name": name, "_c": columns})
        # Written out like this, rows are built three times as fast as by dict(zip(...)).
        row = ", ".join(f"_c[{at}]: r[{at}]" for at in range(len(columns)))
        extend = f"_rows.extend([{{{row}}} for r in _loads(_block)])"
        for block in blocks:
            await session.feed_run(extend, inputs={"_block": block})

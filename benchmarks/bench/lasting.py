"""What a long life does to a server: its commands' speed, and its memory."""

import asyncio
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.bench.client import council_serve
from benchmarks.bench.model_server import model_server
from benchmarks.bench.table import Row

ROUNDS = (2, *[0] * 9)
"""The debate rounds of each of ten debates that run together. Few have any, to save time."""
FEW, MANY = 100, 100_000
REPEATS = 25


async def memory():
    async with model_server(instant=True) as models, council_serve(models) as council:
        await _hold(council, models, 100)
        early = council.megabytes()
        await _hold(council, models, 900)
        late = council.megabytes()
    measure = "Resident memory after the 1,000th debate ÷ after the 100th"
    return [Row(measure, late / early, most=1.1, detail=f"{late:.0f} MB and {early:.0f} MB")]


async def long_history():
    with TemporaryDirectory() as few, TemporaryDirectory() as many:
        async with model_server(instant=True) as models, council_serve(models, few) as council:
            await council.seat_the_panel()
            await _hold(council, models, FEW)
            for _ in range(FEW):  # Each search indexes some, and none may be left to copy.
                await council.command("history", search="monolith")
        shutil.copytree(few, many, dirs_exist_ok=True)
        _multiply(Path(many, "council.db"))
        async with council_serve(folder=few) as young, council_serve(folder=many) as old:
            times = {name: await _medians(name, young, old) for name in _COMMANDS}
    name, (before, after) = max(times.items(), key=lambda item: item[1][1] / item[1][0])
    return [
        Row(
            f"A command with {MANY:,} stored debates ÷ with {FEW}, worst of {len(times)}",
            after / before,
            most=1.5,
            detail=f"`{name}`: {1000 * after:.1f} ms and {1000 * before:.1f} ms",
        )
    ]


async def _hold(council, models, debates):
    for _ in range(debates // len(ROUNDS)):
        await asyncio.gather(*(council.debate(rounds=rounds) for rounds in ROUNDS))
        await models.forget_calls()


_COMMANDS = {
    "history": {},
    "history monolith": {"search": "monolith"},
    "history team 7 rewrite": {"search": "team 7 rewrite"},
    "export": {},
    "details": {},
    "usage": {},
    "show": {},
    "deliberate": {"question": "Should we ship on Friday?", "rounds": 0},
}


async def _medians(name, *councils):
    """The servers take turns, so that whatever else the machine does falls on both."""
    times = {council: [] for council in councils}
    for _ in range(REPEATS):
        for council, taken in times.items():
            started = time.monotonic()
            view = await council.command(name.split()[0], **_COMMANDS[name])
            taken.append(time.monotonic() - started)
            if name == "deliberate":
                await council.command("stop", debate=view["debateId"])
    return [median(taken) for taken in times.values()]


def _multiply(path):
    """Put copies of the debates before them, in the same channel, each with its first entry."""
    countdown = f"SELECT {MANY // FEW - 1} UNION ALL SELECT n - 1 FROM c WHERE n > 1"
    copies = f"WITH RECURSIVE c(n) AS ({countdown})"
    changes = {name: f"{name} - {FEW} * n" for name in ("number", "debate")}
    changes["id"] = "id || '-' || n"
    tables = {"debates": "", "summaries": "", "entries": "WHERE seq = 1"}
    tables |= {"debate_terms": "", "history_terms": ""}
    with closing(sqlite3.connect(path)) as database, database:
        for table, which in tables.items():
            names = [column[1] for column in database.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(changes.get(name, name) for name in names)
            database.execute(
                f"{copies} INSERT INTO {table} SELECT {values} FROM c, {table} {which}"
            )
        assert database.execute("SELECT count(*) FROM debates").fetchone() == (MANY,)
        assert not database.execute("SELECT 1 FROM summaries WHERE indexed IS NULL").fetchone()

"""How fast tables are taken in and computed on: python -m benchmarks.compute [--postgres]

It uses a whole installation with a new database, and no model. Each time comes with the longest
that the event loop was held meanwhile.
"""

import argparse
import asyncio
import csv
import io
import time
from contextlib import nullcontext
from statistics import median
from tempfile import TemporaryDirectory

from openpyxl import Workbook

from council_bot.cli.tuning import load_and_freeze, switch_threads_sooner
from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.conversation.uploads import Upload
from council_core.presentation.messages import explain
from tests.databases import postgres_database
from tests.room import Room, caller

ROWS = 100_000
CATEGORIES = ["SaaS", "Cloud", "Travel", "Office"]
SMALL = "round(1200 * 1.07 ** 5, 2)"


def spending():
    yield ["date", "vendor", "category", "seats", "amount"]
    for n in range(ROWS):
        day = f"2026-{n % 12 + 1:02}-{n % 28 + 1:02}"
        yield [day, f"Vendor {n % 977}", CATEGORIES[n % 4], n % 50, n * 7919 % 500_000 / 100]


def as_csv():
    csv.writer(text := io.StringIO()).writerows(spending())
    return text.getvalue().encode()


def as_workbook():
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Spend")
    for row in spending():
        sheet.append(row)
    workbook.save(data := io.BytesIO())
    return data.getvalue()


async def timed(work):
    """Returns the work's result, its milliseconds, and the event loop's longest stall."""
    start, stall, task = time.perf_counter(), 0, asyncio.ensure_future(work)
    while not task.done():
        before = time.perf_counter()
        await asyncio.wait([task], timeout=0.001)
        stall = max(stall, time.perf_counter() - before - 0.001)
    return task.result(), (time.perf_counter() - start) * 1000, stall * 1000


def report(what, target, runs):
    times, stall = [took for _, took, _ in runs], max(stall for _, _, stall in runs)
    print(
        f"| {what} | {target} | {median(times):,.0f} ms | {max(times):,.0f} ms | {stall:.0f} ms |"
    )


async def measure(room, name, data):
    engine, place = room.engine, caller().place
    debating = await timed(room.decide(file=Upload.of(name, data), rounds=0))
    report(f"From {name} to a template's brief", "", [debating])
    debate = debating[0]
    if not (tables := await engine.knowledge.tables(debate)):
        raise SystemExit(explain(debate.evidence[0].attachments[0].problem))
    code = f"sum(r['amount'] for r in tables[{next(iter(tables))!r}] if r['category'] == 'SaaS')"
    runs = [await timed(engine.sandbox.compute(code, tables)) for _ in range(5)]
    cents = sum(round(row[4] * 100) for row in spending() if row[2] == "SaaS")
    if wrong := {result for result, _, _ in runs} - {str(cents / 100)}:
        raise SystemExit(f"The sum is {cents / 100}, and the sandbox gave {wrong}.")
    report(f"A sum over its {ROWS:,} rows", "2 s", runs)
    erasing = engine.knowledge.forget_debate(place.workspace, debate.id)
    report("Erasing it", "", [await timed(erasing)])


async def run(url, folder, files):
    settings = Settings(
        council_database_url=url,
        council_originals=folder,
        council_embedding_model="none",
        council_pace=0,
    )
    async with open_installation(settings, environ={}) as installation:
        switch_threads_sooner()  # These two are what `council serve` does.
        await load_and_freeze(installation.models)
        room = Room(installation)
        compute = room.engine.sandbox.compute
        print("| Work | Target | Median | Slowest | Longest stall (target: 50 ms) |")
        print("|---|---|---|---|---|")
        report("The first computation", "", [await timed(compute(SMALL, {}))])
        report("A small one", "20 ms", [await timed(compute(SMALL, {})) for _ in range(50)])
        for name, data in files.items():
            await measure(room, name, data)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgres", action="store_true")
    postgres = parser.parse_args().postgres
    files = {"spend.csv": as_csv(), "spend.xlsx": as_workbook()}
    with TemporaryDirectory() as folder:
        file = nullcontext(f"sqlite:///{folder}/council.db")
        with postgres_database() if postgres else file as url:
            asyncio.run(run(url, f"{folder}/originals", files))


if __name__ == "__main__":
    main()

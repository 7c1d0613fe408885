"""How fast and how well things are found: python -m benchmarks.retrieval [PART ...]

The parts are recall, learning, erasing, speed and history. Each gets a new SQLite database, or
with --postgres a new one on the server that COUNCIL_TEST_POSTGRES_URL names.
"""

import argparse
import asyncio
import json
import random
import re
import time
from contextlib import nullcontext
from functools import cache
from itertools import accumulate
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import numpy as np
from platformdirs import user_cache_path
from sqlalchemy import text

from council_adapters.documents.originals import FolderOriginals
from council_adapters.documents.reader import DocumentReader
from council_adapters.embeddings.local import LocalEmbedder
from council_core.domain.people import Surface
from council_core.ports.documents import Reading, Section
from council_core.services.knowledge.service import Knowledge
from council_storage.sqlite.file import REWRITE_BYTES
from council_storage.storage import open_storage
from council_storage.tables import debate_terms, debates, entries, summaries
from tests import samples
from tests.databases import postgres_database
from tests.storage.making import ADA, HELD, STOPPED, add, begin, place

QUESTIONS = Path(__file__).with_name("retrieval_questions.jsonl")
"""Invented notes of a company, each with a question that it answers. Model-labelled."""
HERE = place()

MODELS = user_cache_path("council") / "models"

chance = random.Random(1)


@cache
def vocabulary():
    """The model's 21,000 whole English words, commonest first, with odds by Zipf's law."""
    tokenizer = json.loads(next(MODELS.glob("*all-MiniLM*/**/tokenizer.json")).read_bytes())
    words = [word for word in tokenizer["model"]["vocab"] if re.fullmatch("[a-z]{2,}", word)]
    return words, list(accumulate(1 / rank for rank in range(10, len(words) + 10)))


def prose(length):
    words, odds = vocabulary()
    return " ".join(chance.choices(words, cum_weights=odds, k=length)).capitalize() + "."


async def milliseconds(call):
    start = time.perf_counter()
    await call
    return 1000 * (time.perf_counter() - start)


async def recall(storage, hybrid, keywords, embedder):
    pairs = [json.loads(line) for line in QUESTIONS.read_text().splitlines()]
    await hybrid.learn(HERE, ADA, Reading("Notes", [Section("", p["passage"]) for p in pairs]))
    await hybrid.embed_missing()
    for name, knowledge in (("hybrid", hybrid), ("full text alone", keywords)):
        hits = 0
        for pair in pairs:
            found = await knowledge.recall(HERE, pair["question"], debate="d")
            assert found.caveat is None, found.caveat
            hits += pair["passage"] in [passage.text for passage in found.passages[:5]]
        print(f"recall at 5, {name}: {hits} of {len(pairs)} ({hits / len(pairs):.0%})")


async def debate(storage, appends):
    while True:
        appends.append(await milliseconds(add(storage, "d", HELD)))
        await asyncio.sleep(0.05)


async def learning(storage, hybrid, keywords, embedder):
    async def ticker():
        while True:
            stalls.append(await milliseconds(asyncio.sleep(0.002)) - 2)

    async def progress(done, total):
        reports.append(done)

    pdf = samples.pdf([" ".join(prose(20) for _ in range(20)) for _ in range(300)])
    await begin(storage)
    await add(storage, "d", HELD)
    stalls, appends, reports = [], [], []
    watchers = [asyncio.create_task(ticker()), asyncio.create_task(debate(storage, appends))]
    start = time.perf_counter()
    reading = await DocumentReader().read("report.pdf", pdf)
    document = await hybrid.learn(HERE, ADA, reading, original=pdf, progress=progress)
    for watcher in watchers:
        watcher.cancel()
    await asyncio.wait(watchers)
    print(
        f"learning 300 pages: {document.passages} passages in {time.perf_counter() - start:.0f} s, "
        f"{len(reports)} progress reports; longest event-loop stall {max(stalls):.0f} ms, "
        f"a debate's slowest read and append {max(appends):.0f} ms"
    )


async def erasing(storage, hybrid, keywords, embedder):
    # As near as it safely gets to the largest SQLite file that an erasure rewrites.
    for _ in range(14):
        pages = [Section(f"page {n}", prose(140)) for n in range(500)]
        await keywords.learn(HERE, ADA, Reading(prose(3), pages))
    notes = [Reading(prose(3), [Section("", prose(99))]) for _ in range(5)]
    documents = [await keywords.learn(HERE, ADA, note) for note in notes]
    size = ""
    if storage.database.dialect == "sqlite":
        held = await storage.database.value(text("PRAGMA page_count")) * 4096
        assert held <= REWRITE_BYTES
        size = f" from {held / 2**20:.0f} MB"
    await begin(storage)
    appends = []
    running = asyncio.create_task(debate(storage, appends))
    times = [await milliseconds(keywords.forget_document(HERE.workspace, d.id)) for d in documents]
    running.cancel()
    await asyncio.wait([running])
    print(
        f"erasing five documents{size}: median {median(times):.0f} ms each; "
        f"a debate's slowest read and append {max(appends):.0f} ms"
    )


async def speed(storage, hybrid, keywords, embedder):
    # Stored vectors are random, which costs the same to search. Queries use the real model.
    noise = np.random.default_rng(1)
    for _ in range(100):
        pages = [Section(f"page {n}", prose(140)) for n in range(500)]
        document = await keywords.learn(HERE, ADA, Reading(prose(3), pages))
        vectors = noise.standard_normal((500, 384))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        by_id = dict(zip(document.passage_ids(500), vectors, strict=True))
        await storage.knowledge.save_vectors(embedder.name, by_id)
    await settle(storage)
    await hybrid.embed_missing()

    for name, knowledge in (("hybrid", hybrid), ("full text alone", keywords)):
        first = await milliseconds(knowledge.recall(HERE, prose(10), debate="d"))
        queries = [prose(chance.randint(4, 30)) for _ in range(200)]
        times = [await milliseconds(knowledge.recall(HERE, q, debate="d")) for q in queries]
        assert (await knowledge.recall(HERE, prose(10), debate="d")).caveat is None
        print(
            f"50,000 passages, {name}: median {median(times):.0f} ms, "
            f"95th percentile {quantiles(times, n=20)[-1]:.0f} ms, first {first:.0f} ms"
        )


async def history(storage, hybrid, keywords, embedder):
    log, found = storage.log, storage.workspace("w").debates
    questions = [f"Ship {'oddly' if n % 2 else 'evenly'}2 {prose(3)}" for n in range(100)]
    for n, question in enumerate(questions):
        await begin(storage, f"d{n}", question, STOPPED, thread=f"t{n}")
        await log.mark_shown(f"d{n}", 2)
    lookups = {
        "get": lambda: found.get("d7", HERE),
        "in_thread": lambda: found.in_thread("c", "t7"),
        "in_channel": lambda: found.in_channel(HERE),
        "list": lambda: found.search(HERE),
        "search, one word": lambda: found.search(HERE, "ship"),
        "search, no match": lambda: found.search(HERE, "ship nowhere"),
        "search, words never together": lambda: found.search(HERE, "oddly2 evenly2"),
        "read": lambda: log.read("d7"),
        "abandoned": lambda: log.abandoned(99),
        "unsettled": lambda: log.unsettled(Surface.DISCORD, 0),
        "ahead_of": lambda: log.ahead_of("d7", 99),
        "idle_since": lambda: log.idle_since("w", 0),
    }

    async def timed():
        await settle(storage)
        return [
            median([await milliseconds(call()) for _ in range(41)]) for call in lookups.values()
        ]

    few = await timed()
    await multiply(storage, 1000)
    for name, before, after in zip(lookups, few, await timed(), strict=True):
        print(f"{name:30} 100 debates {before:5.2f} ms, 100,000 {after:5.2f} ms")


async def multiply(storage, times):
    """Copy the hundred debates in SQL, into the same channel, under new ids and threads."""
    copies = f"WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM c WHERE n < {times - 1})"
    changes = {name: f"{name} + 100 * n" for name in ("number", "debate")}
    changes |= {name: f"{name} || '-' || n" for name in ("id", "thread")}
    for table in (debates, summaries, entries, debate_terms):
        names = table.c.keys()
        values = ", ".join(changes.get(name, name) for name in names)
        insert = f"INSERT INTO {table.name} ({', '.join(names)})"
        await storage.database.change(text(f"{copies} {insert} SELECT {values} FROM {table}, c"))


async def settle(storage):
    """What PostgreSQL's autovacuum would soon do by itself."""
    if storage.database.dialect == "postgresql":
        await storage.database.read(lambda connection: connection.execute(text("VACUUM ANALYZE")))


async def run(part, url, folder):
    embedder = LocalEmbedder(MODELS, patience=300)
    await embedder.embed(["Load the model before anything is timed."])
    storage, originals = await open_storage(url), FolderOriginals(folder)
    hybrid, keywords = (
        Knowledge(storage.knowledge, model, originals, DocumentReader(), time.time)
        for model in (embedder, None)
    )
    try:
        await part(storage, hybrid, keywords, embedder)
    finally:
        await storage.close()
        await embedder.aclose()


def main():
    parts = {part.__name__: part for part in (recall, learning, erasing, speed, history)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}: choose from {', '.join(parts)}")
    for name in options.parts:
        with TemporaryDirectory() as folder:
            file = nullcontext(f"sqlite:///{folder}/council.db")
            with postgres_database() if options.postgres else file as url:
                asyncio.run(run(parts[name], url, Path(folder) / "originals"))


if __name__ == "__main__":
    main()

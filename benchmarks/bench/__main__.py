"""Print the table of docs/performance.md. `make bench ROWS="alone crowd"` runs only those parts."""

import argparse
import asyncio
import os
import sys

from benchmarks.bench import alone, crowd, lasting, latency, slack_crowd, threads
from benchmarks.bench.table import markdown

PARTS = {
    "alone": alone.beside_the_others,
    "latency": latency.first_moments,
    "evidence": crowd.interrupted,
    "crowd": crowd.all_at_once,
    "many": crowd.few_watched,
    "replies": threads.long_replies,
    "queue": threads.long_queue,
    "channel": threads.crowded_channel,
    "slack": slack_crowd.all_at_once,
    "history": lasting.long_history,
    "memory": lasting.memory,
}


async def measure(names):
    rows = []
    for name in names:
        print(f"Measuring {name}…", file=sys.stderr)
        rows += await PARTS[name]()
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    names = parser.parse_args().parts
    if unknown := set(names) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}: choose from {', '.join(PARTS)}")
    if sys.platform != "linux":
        parser.error("memory and CPU time are read from /proc, so this needs Linux")
    load = os.getloadavg()[0]
    print(markdown(asyncio.run(measure(names)), load))


main()

"""200 debates on the Discord and Slack stand-ins, under kills, 429s, 5xx and lost responses.

Run: python -m benchmarks.faults [--seed N] [--kills-only]
"""

import argparse
import asyncio
import math
import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.faults.checks import CHECKS, complaints
from tests.faults.run import fault_run

RESUME_TARGET = 15
AT_ONCE = 60


def report(outcome):
    """Returns whether all is well."""
    records, restarts = outcome.records, outcome.restarts
    facts = [fact for each in records for fact in each.case.facts]
    print(f"{len(records)} debates:", _counted(Counter(each.debate.status for each in records)))
    print(
        f"{len(facts)} facts: {sum(fact.while_down for fact in facts)} while the bot was down,",
        f"{sum(bool(fact.earlier_text) for fact in facts)} edited,",
        f"{sum(fact.deleted for fact in facts)} deleted,",
        f"{sum(fact.reopens for fact in facts)} to reopen",
    )
    asks = [remark.asks for each in records for remark in each.case.remarks]
    print(f"{sum(asks)} questions and {len(asks) - sum(asks)} bits of chatter")
    print(f"{len(restarts)} kills, which left {sum(r.drafts for r in restarts)} half-written posts")
    print("Faults:", _counted(outcome.faults))

    print("\nSeconds from the start of the process until it served, and until open threads moved")
    print(f"{'threads':>8}{'serving':>9}{'first':>8}{'median':>8}{'last':>8}")
    for restart in restarts:
        if times := sorted(restart.moved_after.values()):
            spread = f"{times[0]:8.1f}{statistics.median(times):8.1f}{times[-1]:8.1f}"
            print(f"{len(times):8}{restart.ready_after:9.1f}{spread}")
    times = [seconds for restart in restarts for seconds in restart.moved_after.values()]
    in_time = sum(seconds <= RESUME_TARGET for seconds in times)
    median = statistics.median(times or [math.nan])
    print(f"{in_time} of {len(times)} moved within {RESUME_TARGET} s. Median {median:.1f} s.\n")

    wrong = complaints(records)
    for name in (check.__name__ for check in CHECKS):
        found = wrong.get(name, [])
        print(f"{len(found):4} {name.replace('_', ' ')}", *found[:10], sep="\n       ")
    return not wrong


def _counted(counts):
    return ", ".join(f"{n} {kind.replace('_', ' ')}" for kind, n in sorted(counts.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--debates", type=int, default=200)
    parser.add_argument("--kills-only", action="store_true", help="no call fails, no line drops")
    given, began = parser.parse_args(), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        run = fault_run(
            Path(folder),
            seed=given.seed,
            debates=given.debates,
            at_once=AT_ONCE,
            kills=math.inf,
            kills_only=given.kills_only,
        )
        all_is_well = report(asyncio.run(run))
    print(f"\nSeed {given.seed}, {time.monotonic() - began:.0f} s")
    sys.exit(0 if all_is_well else 1)


if __name__ == "__main__":
    main()

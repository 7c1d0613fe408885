"""Debates on the Discord and Slack stand-ins, under kills, 429s, 5xx and lost responses.

Run: python -m benchmarks.faults [--debates N] [--jobs N] [--seed N] [--kills-only]

Each 200 debates get an installation and a seed of their own. A run mostly waits, for leases and
rate limits, so `--jobs` of them at once take little longer than one.
"""

import argparse
import asyncio
import math
import os
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from council_adapters.chat.delivery.bundles import is_bundle
from tests.faults.checks import CHECKS, complaints
from tests.faults.run import fault_run

RESUME_TARGET = 15
DEBATES_A_RUN, AT_ONCE = 200, 60


@dataclass
class Findings:
    """What one installation's run came to, small enough to pass between processes."""

    counts: dict
    """By heading, how many there were of each kind."""
    resumed: list
    """For each thread that a kill left open, the seconds from the next start until it moved."""
    wrong: dict


def run(seed, debates, *, kills_only):
    with tempfile.TemporaryDirectory() as folder:
        options = {"at_once": AT_ONCE, "kills": math.inf, "kills_only": kills_only}
        outcome = asyncio.run(fault_run(Path(folder), seed=seed, debates=debates, **options))
    records, restarts = outcome.records, outcome.restarts
    facts = [fact for each in records for fact in each.case.facts]
    remarks = [remark for each in records for remark in each.case.remarks]
    counts = {
        "Debates": Counter(each.debate.status if each.debate else "lost" for each in records),
        "Facts": {
            "in all": len(facts),
            "while the bot was down": sum(fact.while_down for fact in facts),
            "edited": sum(bool(fact.earlier_text) for fact in facts),
            "deleted": sum(fact.deleted for fact in facts),
            "to reopen": sum(fact.reopens for fact in facts),
        },
        "Remarks": Counter("questions" if each.asks else "bits of chatter" for each in remarks),
        "Posts": {
            "left half written by a kill": sum(restart.drafts for restart in restarts),
            "shared by several turns": sum(is_bundle(key) for r in records for key in r.posted),
        },
        "Faults": {"kill": len(restarts), **outcome.faults},
    }
    wrong = {
        check: [f"seed {seed}, {complaint}" for complaint in found]
        for check, found in complaints(records).items()
    }
    firsts = (f"{check}: {found[0]}" for check, found in wrong.items())
    print(f"Seed {seed} {'failed' if wrong else 'passed'}.", *firsts, sep="\n  ", file=sys.stderr)
    return Findings(counts, [s for each in restarts for s in each.moved_after.values()], wrong)


def report(findings):
    """Returns whether all is well."""
    totals = defaultdict(Counter)
    for each in findings:
        for heading, counts in each.counts.items():
            totals[heading].update(counts)
    for heading, counts in totals.items():
        print(f"{heading}: {_counted(counts)}")

    times = [seconds for each in findings for seconds in each.resumed] or [math.nan]
    print(
        f"\nAfter a kill, {sum(seconds <= RESUME_TARGET for seconds in times)} of {len(times)}",
        f"open threads moved within {RESUME_TARGET} s of the start.",
        f"Median {statistics.median(times):.1f} s, slowest {max(times):.1f} s.\n",
    )
    for name in (check.__name__ for check in CHECKS):
        found = [complaint for each in findings for complaint in each.wrong.get(name, [])]
        print(f"{len(found):4} {name.replace('_', ' ')}", *found[:10], sep="\n       ")
    return not any(each.wrong for each in findings)


def _counted(counts):
    return ", ".join(f"{n} {kind.replace('_', ' ')}" for kind, n in counts.items())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--debates", type=int, default=DEBATES_A_RUN)
    parser.add_argument("--jobs", type=int, default=1, help="installations that run at once")
    parser.add_argument("--kills-only", action="store_true", help="no call fails, no line drops")
    given, began = parser.parse_args(), time.monotonic()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or every restart compiles its modules
    sizes = [min(DEBATES_A_RUN, left) for left in range(given.debates, 0, -DEBATES_A_RUN)]
    seeds = range(given.seed, given.seed + len(sizes))
    with ProcessPoolExecutor(given.jobs, max_tasks_per_child=1) as pool:
        findings = list(pool.map(partial(run, kills_only=given.kills_only), seeds, sizes))
    all_is_well, spent = report(findings), os.times()
    cpu = spent.children_user + spent.children_system
    print(f"\nSeed {given.seed}, {time.monotonic() - began:.0f} s, with {cpu:.0f} s of CPU")
    sys.exit(0 if all_is_well else 1)


if __name__ == "__main__":
    main()

"""Does a track record beat the majority and the best member? See docs/evaluation.md.

    python benchmarks/track_record.py ANSWERS.csv [MORE.csv ...]

Each seeded panel is five models drawn at random, fitted on some questions and scored on others.
A file with a `set` column is measured one set at a time. Subjects are left out unless
--subjects is given, because live debates have none.
"""

import argparse
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev

from council_adapters.evaluation.recorded.answers import read_recorded
from council_adapters.evaluation.recorded.held_out import best_member, score_member, score_rule
from council_adapters.evaluation.report import Contender
from council_adapters.evaluation.scoring import calibration
from council_adapters.minimiser import minimise
from council_core.domain.councils.tally import Voting
from council_core.domain.councils.track_record import Case, fit
from council_core.errors import CouncilError
from council_core.presentation.messages import explain

PANEL = 5
FITTED = (200, 20)


def measure_panel(cases, models, rng, options):
    """One panel's figures, for each number of questions fitted."""
    panel = set(rng.sample(models, min(PANEL, len(models))))
    # A small set keeps half of its questions for scoring.
    sizes = sorted({min(size, len(cases) // 2) for size in FITTED}, reverse=True)
    drawn = [
        Case(
            votes=[vote for vote in case.votes if vote.model in panel],
            truth=case.truth,
            subject=case.subject if options.subjects else None,
        )
        for case in rng.sample(cases, min(len(cases), sizes[0] + options.scored))
    ]
    unseen = drawn[sizes[0] :]
    majority = Contender("majority")
    score_rule(majority, unseen, Voting.MAJORITY)
    for size in sizes:
        started = time.process_time()
        record = fit(drawn[:size], minimise)
        seconds = time.process_time() - started
        rule, best = Contender("rule"), Contender("best")
        score_rule(rule, unseen, Voting.CONFIDENCE, record)
        score_member(best, unseen, best_member(drawn[:size]))
        calibrated = calibration(rule.claims)
        yield (
            (size, len(unseen)),
            {
                "majority": 100 * fmean(majority.marks),
                "best": 100 * fmean(best.marks),
                "rule": 100 * fmean(rule.marks),
                "error": calibrated.error if calibrated else float("nan"),
                "seconds": seconds,
            },
        )


def lead(panels, over):
    gaps = [panel["rule"] - panel[over] for panel in panels]
    return f"{fmean(gaps):+.2f} ± {1.96 * stdev(gaps) / len(gaps) ** 0.5:.2f}"


def measure_set(name, cases, options):
    models = sorted({vote.model for case in cases for vote in case.votes})
    results = defaultdict(list)
    for seed in range(options.seed, options.seed + options.panels):
        for sizes, figures in measure_panel(cases, models, random.Random(seed), options):
            results[sizes].append(figures)
    for (fitted, scored), panels in results.items():
        mean = {key: fmean(panel[key] for panel in panels) for key in panels[0]}
        print(
            f"| {name} | {fitted} | {scored} | {mean['majority']:.1f}% | {mean['best']:.1f}% "
            f"| {mean['rule']:.1f}% | {lead(panels, 'best')} | {lead(panels, 'majority')} "
            f"| {mean['error']:.3f} | {1000 * mean['seconds']:.0f} ms |",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path, help="recorded answers, as CSV")
    parser.add_argument("--panels", type=int, default=200)
    parser.add_argument("--scored", type=int, default=2000, help="held-out questions a panel")
    parser.add_argument("--seed", type=int, default=0, help="the first panel's seed")
    parser.add_argument("--subjects", action="store_true", help="also learn trust by subject")
    options = parser.parse_args()
    if options.panels < 2 or options.scored < 1:
        parser.error("use at least 2 panels and 1 scored question")

    print(
        "| Questions | Fitted on | Scored on | Majority | Best member | Track record "
        "| Over best | Over majority | Calibration error | One fit |"
    )
    print("|---|" + "---:|" * 9)
    for path in options.files:
        sets = defaultdict(list)
        for question in read_recorded(path).questions:
            if question.case.truth is not None:
                sets[question.set or path.stem].append(question.case)
        for name, cases in sets.items():
            measure_set(name, cases, options)


if __name__ == "__main__":
    try:
        main()
    except CouncilError as error:
        raise SystemExit(explain(error)) from None

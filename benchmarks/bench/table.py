"""Figures, their targets, and the Markdown that shows them."""

import math
import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    measure: str
    value: float
    most: float
    unit: str = ""
    """Empty for a ratio."""
    detail: str = ""

    def cells(self):
        places = 3 if not self.unit else 1 if self.value < 10 else 0
        result = f"{self.value:.{places}f} {self.unit}".strip()
        target = f"{self.most:g} {self.unit}".strip()
        met = "yes" if self.value <= self.most else "**no**"
        return self.measure, f"{target} or less", result, met, self.detail


def percentile(values, percent):
    """By nearest rank, so it is always a value that was measured."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


def markdown(rows, load):
    lines = [("Measure", "Target", "Result", "Met", "Behind it"), ("---",) * 5]
    table = "\n".join(f"| {' | '.join(cells)} |" for cells in lines + [r.cells() for r in rows])
    named = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return (
        f"{table}\n\nOn {len(os.sched_getaffinity(0))} cores "
        f"({named[1] if named else platform.machine()}) with Python {platform.python_version()}. "
        f"The load average was {load:.1f} at the start."
    )

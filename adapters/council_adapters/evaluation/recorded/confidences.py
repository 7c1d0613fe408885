"""Reads a column of stated confidences, as fractions or percentages."""

import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from council_adapters.evaluation.files import BadEvaluationFile, quoted

_STATED = re.compile(r"\+?((?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,3})?)\s*(%?)")
_FIX = "Write every confidence from 0 to 1, or as a percentage with its % sign."


def read_confidences(path: Path, cells: Mapping[int, str], *, percent: bool) -> dict[int, float]:
    """From 0 to 1, by line. Whether a bare 1 is 1% or 100% is settled by the whole column."""
    marked, bare = {}, {}
    for line, cell in cells.items():
        stated = _STATED.fullmatch(cell)
        if not stated or (number := Decimal(stated[1].replace(",", "."))) > 100:
            raise BadEvaluationFile(path, f"{quoted(cell)} is not a confidence. {_FIX}", line)
        if stated[2] or percent:
            marked[line] = float(number / 100)
        else:
            bare[line] = number

    large = [line for line, number in bare.items() if number > 1]
    fractions = [line for line, number in bare.items() if 0 < number < 1]
    if large and fractions:
        odd, usual = (lines[0] for lines in sorted([large, fractions], key=len))
        problem = (
            f"confidence {cells[odd]} is on another scale than {cells[usual]} on line {usual}."
        )
        raise BadEvaluationFile(path, f"{problem} {_FIX}", odd)
    if large and max(bare.values()) <= 10:
        problem = f"confidence {cells[large[0]]} could be out of 5, 10 or 100."
        raise BadEvaluationFile(path, f"{problem} {_FIX}", large[0])
    return marked | {line: float(number / (100 if large else 1)) for line, number in bare.items()}

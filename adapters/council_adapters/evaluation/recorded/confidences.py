"""Reads a column of stated confidences, as fractions or percentages."""

import re
from collections.abc import Mapping
from decimal import Decimal
from pathlib import Path

from council_adapters.evaluation.files import BadEvaluationFile, quoted

_STATED = re.compile(r"\+?((?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,3})?)\s*(%?)")


def read_confidences(path: Path, cells: Mapping[int, str], *, percent: bool) -> dict[int, float]:
    """Returns each line's, from 0 to 1. The whole column settles whether 1 is 1% or 100%."""
    marked, bare = {}, {}
    for line, cell in cells.items():
        stated = _STATED.fullmatch(cell)
        if not stated or (number := Decimal(stated[1].replace(",", "."))) > 100:
            raise BadEvaluationFile(path, "not_a_confidence", line, cell=quoted(cell))
        if stated[2] or percent:
            marked[line] = float(number / 100)
        else:
            bare[line] = number

    large = [line for line, number in bare.items() if number > 1]
    fractions = [line for line, number in bare.items() if 0 < number < 1]
    if large and fractions:
        odd, usual = (lines[0] for lines in sorted([large, fractions], key=len))
        other = cells[usual]
        raise BadEvaluationFile(path, "two_scales", odd, cell=cells[odd], other=other, usual=usual)
    if large and max(bare.values()) <= 10:
        raise BadEvaluationFile(path, "unknown_scale", large[0], cell=cells[large[0]])
    return marked | {line: float(number / (100 if large else 1)) for line, number in bare.items()}

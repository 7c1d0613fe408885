"""Turning a table that was read into the outline and the blocks of rows that are stored."""

import json
from collections.abc import Sequence

from council_core.domain.tables import Column, Outline
from council_core.ports.documents import Cell, Table
from council_core.ports.knowledge import PackedTable
from council_core.text import clip, well_formed

CELLS_A_BLOCK = 10_000
"""Few enough that encoding, storing or sending one block holds nothing up."""
SAMPLE_ROWS = 5
MOST_VALUES, LONGEST_VALUE = 20, 60


def pack(tables: Sequence[Table]) -> list[PackedTable]:
    """Returns the tables as they are stored. It is slow for large ones, so run it in a thread."""
    return [PackedTable(_outline(table), _blocks(table)) for table in tables if table.columns]


def _blocks(table: Table) -> list[str]:
    width = len(table.columns)
    size = max(CELLS_A_BLOCK // width, 1)
    return [
        _json([[*row, *[None] * (width - len(row))] for row in table.rows[start : start + size]])
        for start in range(0, len(table.rows), size)
    ]


def _outline(table: Table) -> Outline:
    last = len(table.rows) - 1
    spread = {last * step // (SAMPLE_ROWS - 1) for step in range(SAMPLE_ROWS) if table.rows}
    sample = (
        [clip(cell, LONGEST_VALUE) if isinstance(cell, str) else cell for cell in table.rows[at]]
        for at in sorted(spread)
    )
    return Outline(
        name=well_formed(table.name),
        columns=tuple(
            _column(name, [row[at] for row in table.rows if at < len(row)])
            for at, name in enumerate(table.columns)
        ),
        rows=len(table.rows),
        sample=tuple(map(_json, sample)),
    )


def _column(name: str, cells: Sequence[Cell]) -> Column:
    texts = [cell for cell in cells if isinstance(cell, str)]
    values = {text: None for text in texts}  # noqa: C420  # fromkeys would hold the GIL throughout.
    few = len(values) <= MOST_VALUES and all(len(value) <= LONGEST_VALUE for value in values)
    return Column(
        name=well_formed(name),
        numbers=sum(isinstance(cell, int | float) for cell in cells),
        texts=len(texts),
        values=tuple(map(well_formed, values)) if few else (),
    )


def _json(value: object) -> str:
    return well_formed(json.dumps(value, ensure_ascii=False, separators=(",", ":")))

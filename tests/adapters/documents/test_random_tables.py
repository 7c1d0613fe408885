"""Random tables in every format: no value may come out under a heading that was not above it."""

import random
from itertools import count

import pytest

from tests.adapters.documents.reading import read
from tests.adapters.documents.writers import TABLES

SHEETS = {"csv", "xlsx", "xls", "xlsb", "ods"}


def random_table(chance, serial, width, *, headed):
    """Returns rows of texts that are all different, their merges, and the headings over each."""
    numeric = [column > 0 and chance.random() < 0.6 for column in range(width)]
    rows = [
        [f"{'' if figure else chance.choice('uvw')}{next(serial)}" for figure in numeric]
        for _ in range(chance.randint(3, 6))
    ]
    # The first record stays whole, since a column that holds nothing leaves no trace in a PDF.
    for row in rows[1:]:
        row[chance.randrange(1, width)] = ""
    merges, names = [], [""] * width
    if chance.random() < 0.4:
        merges.append((headed + 1, 0, headed + 2, 0))
        rows[2][0] = ""
    if headed:
        names = [f"H{chr(97 + next(serial) % 26)}{'abcde'[column]}" for column in range(width)]
        header, column = list(names), chance.randrange(1, width)
        if (roll := chance.random()) < 0.5:
            header[column], names[column] = "", names[column - 1] if roll < 0.3 else ""
            merges += [(0, column - 1, 0, column)] if roll < 0.3 else []
        rows.insert(0, header)
    above = {text: (c, names[c]) for row in rows[headed:] for c, text in enumerate(row) if text}
    return rows, merges, above


def random_sheet(seed, extension):
    chance, serial = random.Random(seed), count(101)
    width, rows, merges, above = chance.randint(3, 5), [], [], {}
    for number in range(chance.randint(1, 3) if extension in SHEETS else 1):
        # Markdown's first row is a header. A later table without one differs in its width.
        headed = extension == "md" or chance.random() < 0.7
        own_width = width if headed or not number else 5 + number
        table, joined, headings = random_table(chance, serial, own_width, headed=headed)
        merges += [
            (top + len(rows), left, low + len(rows), right) for top, left, low, right in joined
        ]
        rows, above = [*rows, *table, []], above | headings
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows[:-1]], merges, above


@pytest.mark.parametrize("extension", TABLES)
def test_no_value_is_under_a_heading_that_was_not_above_it(extension):
    named = 0
    for seed in range(8 if extension == "pptx" else 25):
        rows, merges, above = random_sheet(seed, extension)
        reading = read(f"a.{extension}", TABLES[extension](rows, merges))

        shown = {
            (text.strip(), column)
            for section in reading.sections
            for line in section.text.splitlines()
            for column, text in enumerate(line.split("|")[1:-1])
        }
        assert shown >= {(text, column) for text, (column, _) in above.items()}, seed
        computed = [
            (str(value), name)
            for table in reading.tables
            for row in table.rows
            for name, value in zip(table.columns, row, strict=True)
            if str(value) in above
        ]
        assert {value for value, _ in computed} == above.keys(), seed
        for value, name in computed:
            column, heading = above[value]
            letter = "ABCDEFGH"[column]
            assert name in {letter, heading, f"{heading} ({letter})"}, seed
            named += name != letter
    assert named > 20

"""Splits CSV and its kin into rows."""

import csv
import io
import re
from collections.abc import Iterator

from council_adapters.documents.decoding import unfenced

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet would show it, and its cells."""

DELIMITERS = ["\t", ";", ",", "|"]
_SAMPLE = re.compile(r".{0,8000}\n|.{0,8000}", re.DOTALL)
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def delimited_rows(text: str) -> Iterator[Row]:
    """Yields the rows that hold anything, with trimmed cells. Excel's `sep=` line is obeyed."""
    from clevercsv import Detector

    text = unfenced(text)
    if stated := _SEPARATOR_LINE.match(text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        dialect = Detector().detect(next(_SAMPLE.finditer(text))[0], DELIMITERS)
        delimiter = (dialect and dialect.delimiter) or ","
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for number, cells in enumerate(rows, 1):
        if any(trimmed := [cell.strip() for cell in cells]):
            yield number, trimmed

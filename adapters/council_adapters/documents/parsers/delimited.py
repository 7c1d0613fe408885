"""Splits CSV and its kin into rows."""

import csv
import io
import re
from collections.abc import Iterator

from council_adapters.documents.decoding import unfenced
from council_adapters.documents.tables.grid import Row

DELIMITERS = ["\t", ";", ",", "|"]
_SAMPLE = re.compile(r".{0,8000}\n|.{0,8000}", re.DOTALL)
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)


def delimited_rows(text: str) -> Iterator[Row]:
    """Yields the rows that hold anything, with trimmed cells. Excel's `sep=` line is obeyed."""
    return _rows(*_with_delimiter(text))


def repaired_rows(text: str) -> tuple[list[Row], int | None]:
    """Returns the rows, and the first line with a quote that never closes, which stays as text."""
    text, delimiter = _with_delimiter(text)
    edge = rf"[{re.escape(delimiter)}\n]"
    closed = rf'"(?:[^"]|"")*+" *(?={edge}|$)'
    quoted = re.compile(rf'(?:^|(?<={edge})) *(?:{closed}|(?P<open>"(?:(?!{edge}).)*))')
    unclosed: list[int] = []

    def escape(cell: re.Match[str]) -> str:
        if not cell["open"]:
            return cell[0]
        if cell["open"].count('"') % 2:
            unclosed.append(cell.start())
        return '"{}"'.format(cell["open"].replace('"', '""'))

    rows = list(_rows(quoted.sub(escape, text) if '"' in text else text, delimiter))
    return rows, text.count("\n", 0, unclosed[0]) + 1 if unclosed else None


def _with_delimiter(text: str) -> tuple[str, str]:
    from clevercsv import Detector

    text = unfenced(text)
    if stated := _SEPARATOR_LINE.match(text):
        return text[stated.end() :], stated[1]
    sample = next(_SAMPLE.finditer(text))[0]
    dialect = Detector().detect(sample, DELIMITERS)
    return text, (dialect and dialect.delimiter) or ","


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for number, cells in enumerate(rows, 1):
        if any(trimmed := [cell.strip() for cell in cells]):
            yield number, trimmed

"""Finds the header, the rows and the models' columns in a CSV file of recorded answers."""

from collections.abc import Sequence
from pathlib import Path

from council_adapters.documents.parsers.delimited import delimited_rows
from council_adapters.documents.tables.grid import Row
from council_adapters.evaluation.files import (
    BadEvaluationFile,
    answer_key,
    field_name,
    quoted,
    read_text,
)
from council_core.reasons import Reason

# How R, pandas, SQL and Excel write a cell with no value. The case matters: "Na" is sodium.
MISSING = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null"}).union(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
_TOTALS = frozenset({"total", "totals", "grandtotal"})
_LONG = ("question_id", "model", "gold", "answer")
_KNOWN = {field_name(name): name for name in (*_LONG, "confidence", "set", "subject", "category")}
_NEVER_MODELS = frozenset({"", "unnamed0", "index", "id", "question", "options", "noptions"})


class AnswerTable:
    def __init__(self, path: Path) -> None:
        self.path = path
        rows = list(delimited_rows(read_text(path).text))
        if not rows:
            raise BadEvaluationFile(path, "empty")
        # A title may stand above the header.
        top = max(range(min(len(rows), 20)), key=lambda at: _known_names(rows[at][1]))
        self.line, self.header = rows[top]
        self.rows = [self._padded(row) for row in rows[top + 1 :] if row[1] != self.header]
        self.notes: list[Reason] = []
        if self._ends_in_totals():
            self.notes.append(Reason.of("EVAL_ASSUMED.totals", line=self.rows.pop()[0]))
        self.columns: dict[str, int] = {}
        for at, title in enumerate(self.header):
            name = _KNOWN.get(field_name(title), title.casefold())
            if name and self.columns.setdefault(name, at) != at:
                raise BadEvaluationFile(path, "repeated_column", self.line, name=quoted(title))
        self.is_long = not self.columns.keys().isdisjoint({"model", "answer", "confidence"})
        needed = _LONG if self.is_long else ("question_id", "gold")
        if missing := [name for name in needed if name not in self.columns]:
            raise BadEvaluationFile(path, "missing_column", self.line, names=missing)
        if not self.rows:
            raise BadEvaluationFile(path, "no_rows")

    def _ends_in_totals(self) -> bool:
        # Only the first column: further right, "total" may well be an answer.
        labels = [field_name(cells[0]) for _, cells in self.rows]
        return len(labels) > 1 and labels[-1] in _TOTALS and labels[-1] not in labels[:-1]

    def _padded(self, row: Row) -> Row:
        line, cells = row
        if any(cells[len(self.header) :]):
            raise BadEvaluationFile(self.path, "long_row", line)
        if any("\n" in cell for cell in cells) and len(cells) < len(self.header):
            raise BadEvaluationFile(self.path, "open_quote", line)
        return line, cells + [""] * (len(self.header) - len(cells))

    def cell(self, cells: Sequence[str], name: str) -> str:
        text = cells[self.columns[name]] if name in self.columns else ""
        return "" if text in MISSING else text

    def required(self, row: Row, name: str) -> str:
        if text := row[1][self.columns[name]]:
            return text
        raise BadEvaluationFile(self.path, "empty_cell", row[0], name=name)


def find_model_columns(table: AnswerTable) -> dict[str, int]:
    """Returns the columns that hold something of the same kind as a gold answer."""

    def kinds(at: int) -> set[str]:
        return {_kind(cell) for cell in {cells[at] for _, cells in table.rows} - MISSING}

    golds = kinds(table.columns["gold"])
    others = {title: at for at, title in enumerate(table.header) if field_name(title) not in _KNOWN}
    models = {
        title: at
        for title, at in others.items()
        if field_name(title) not in _NEVER_MODELS and (not golds or golds & kinds(at))
    }
    if not models:
        raise BadEvaluationFile(table.path, "no_answers", table.line)
    if ignored := [title for title in others if title and title not in models]:
        table.notes.append(Reason.of("EVAL_ASSUMED.not_models", names=", ".join(ignored)))
    return models


def _kind(answer: str) -> str:
    key = answer_key(answer)
    if key.removeprefix("-").replace(".", "", 1).isdigit():
        return "0"
    return "a" if len(key) == 1 and key.isalpha() else key


def _known_names(cells: Sequence[str]) -> int:
    return len({field_name(cell) for cell in cells} & _KNOWN.keys())

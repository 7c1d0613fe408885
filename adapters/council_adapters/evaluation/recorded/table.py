"""Finds the header, the rows and the models' columns in a CSV file of recorded answers."""

from collections.abc import Sequence
from pathlib import Path

from council_adapters.documents.parsers.delimited import Row, delimited_rows
from council_adapters.evaluation.files import (
    BadEvaluationFile,
    answer_key,
    field_name,
    quoted,
    read_text,
)

# How R, pandas, SQL and Excel write a cell with no value. The case matters: "Na" is sodium.
MISSING = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null"}).union(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
)
_TOTALS = frozenset({"total", "totals", "grandtotal"})
_LONG = ("question_id", "model", "gold", "answer")
_KNOWN = {field_name(name): name for name in (*_LONG, "confidence", "set", "subject", "category")}
_NEVER_MODELS = frozenset({"", "unnamed0", "index", "id", "question", "options", "noptions"})
_LAYOUTS = "Use the columns question_id, model, gold, answer; or question_id, gold and one a model."


class AnswerTable:
    def __init__(self, path: Path) -> None:
        self.path = path
        rows = list(delimited_rows(read_text(path).text))
        if not rows:
            raise BadEvaluationFile(path, f"it is empty. {_LAYOUTS}")
        # A title may stand above the header.
        top = max(range(min(len(rows), 20)), key=lambda at: _known_names(rows[at][1]))
        self.line, self.header = rows[top]
        self.rows = [self._padded(row) for row in rows[top + 1 :] if row[1] != self.header]
        self.notes: list[str] = []
        if self._ends_in_totals():
            self.notes.append(f"Line {self.rows.pop()[0]}, a row of totals, was left out.")
        self.columns: dict[str, int] = {}
        for at, title in enumerate(self.header):
            name = _KNOWN.get(field_name(title), title.casefold())
            if name and self.columns.setdefault(name, at) != at:
                problem = f"two columns are named {quoted(title)}. Rename or remove one."
                raise BadEvaluationFile(path, problem, self.line)
        self.is_long = not self.columns.keys().isdisjoint({"model", "answer", "confidence"})
        needed = _LONG if self.is_long else ("question_id", "gold")
        if missing := [name for name in needed if name not in self.columns]:
            problem = f"there is no {' or '.join(missing)} column. {_LAYOUTS}"
            raise BadEvaluationFile(path, problem, self.line)
        if not self.rows:
            raise BadEvaluationFile(path, "it has a header but no answers. Add some rows.")

    def _ends_in_totals(self) -> bool:
        # Only the first column: further right, "total" may well be an answer.
        labels = [field_name(cells[0]) for _, cells in self.rows]
        return len(labels) > 1 and labels[-1] in _TOTALS and labels[-1] not in labels[:-1]

    def _padded(self, row: Row) -> Row:
        line, cells = row
        if any(cells[len(self.header) :]):
            problem = "this row has more cells than the header. Quote cells that hold a separator."
            raise BadEvaluationFile(self.path, problem, line)
        if any("\n" in cell for cell in cells) and len(cells) < len(self.header):
            raise BadEvaluationFile(
                self.path, "a quote opens here and never closes. Close it.", line
            )
        return line, cells + [""] * (len(self.header) - len(cells))

    def cell(self, cells: Sequence[str], name: str) -> str:
        text = cells[self.columns[name]] if name in self.columns else ""
        return "" if text in MISSING else text

    def required(self, row: Row, name: str) -> str:
        if text := row[1][self.columns[name]]:
            return text
        raise BadEvaluationFile(
            self.path, f"{name} is empty. Fill it in or remove the row.", row[0]
        )


def find_model_columns(table: AnswerTable) -> dict[str, int]:
    """The columns that hold answers: those with something of the same kind as a gold answer."""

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
        raise BadEvaluationFile(table.path, f"no column holds answers. {_LAYOUTS}", table.line)
    if ignored := [title for title in others if title and title not in models]:
        table.notes.append(f"Columns that were not read as models: {', '.join(ignored)}.")
    return models


def _kind(answer: str) -> str:
    key = answer_key(answer)
    if key.removeprefix("-").replace(".", "", 1).isdigit():
        return "0"
    return "a" if len(key) == 1 and key.isalpha() else key


def _known_names(cells: Sequence[str]) -> int:
    return len({field_name(cell) for cell in cells} & _KNOWN.keys())

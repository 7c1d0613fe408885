"""Reads answers that models have already given: one row an answer, or one column a model."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from council_adapters.documents.decoding import Row, delimited_rows
from council_adapters.evaluation.confidences import read_confidences
from council_adapters.evaluation.files import (
    BadEvaluationFile,
    answer_key,
    field_name,
    quoted,
    read_text,
)
from council_core.councils.ballots import Vote
from council_core.councils.track_record import Case

# How R, pandas, SQL and Excel write an empty cell. The case matters: "Na" is sodium.
_MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"})
_LONG = ("question_id", "model", "gold", "answer")
_KNOWN = {field_name(name): name for name in (*_LONG, "confidence", "set", "subject", "category")}
_NEVER_MODELS = frozenset({"", "unnamed0", "index", "id", "question", "options", "noptions"})
_LAYOUTS = "Use the columns question_id, model, gold, answer; or question_id, gold and one a model."


class RecordedQuestion(NamedTuple):
    set: str
    id: str
    case: Case
    """Its truth is None where the file gives no gold. Answers are `answer_key`s."""


class Recorded(NamedTuple):
    questions: list[RecordedQuestion]
    models: list[str]
    spellings: dict[str, str]
    """How the file first wrote each `answer_key`."""
    notes: list[str]
    """What was assumed in reading, for the user to check."""

    @property
    def cases(self) -> list[Case]:
        """The questions that have a gold, ready for `fit`."""
        return [each.case for each in self.questions if each.case.truth is not None]


@dataclass
class _Draft:
    subject: str
    gold: str = ""
    gold_line: int = 0
    answers: dict[str, tuple[int, str]] = field(default_factory=dict)
    """Each model's line and answer."""


class _Table:
    def __init__(self, path: Path) -> None:
        self.path = path
        rows = list(delimited_rows(read_text(path)))
        if not rows:
            raise BadEvaluationFile(path, f"it is empty. {_LAYOUTS}")
        # A title may stand above the header.
        top = max(range(min(len(rows), 20)), key=lambda at: _known_names(rows[at][1]))
        self.line, self.header = rows[top]
        self.rows = [self._padded(row) for row in rows[top + 1 :] if row[1] != self.header]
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
        return "" if text in _MISSING else text

    def required(self, row: Row, name: str) -> str:
        if text := row[1][self.columns[name]]:
            return text
        raise BadEvaluationFile(
            self.path, f"{name} is empty. Fill it in or remove the row.", row[0]
        )


def read_recorded(path: Path) -> Recorded:
    """A missing answer is an abstention.

    Raises:
        BadEvaluationFile: With the line and the fix.
    """
    table = _Table(path)
    notes: list[str] = []
    drafts = _drafts(table, {} if table.is_long else _model_columns(table, notes))
    stated = _stated_confidences(table)
    by_model: dict[str, list[float]] = defaultdict(list)
    unstated = 0
    for draft in drafts.values():
        for model, (line, answer) in draft.answers.items():
            by_model[model] += [stated[line]] if line in stated else []
            unstated += bool(answer) and line not in stated
    usual = fmean(stated.values()) if stated else 1
    typical = {model: fmean(each) if each else usual for model, each in by_model.items()}
    if stated and unstated:
        notes.append(f"Answers with no confidence ({unstated:,}) took their model's average.")

    spellings: dict[str, str] = {}

    @cache
    def key(answer: str) -> str | None:
        if not answer:
            return None
        spellings.setdefault(answer_key(answer), answer)
        return answer_key(answer)

    @cache  # Votes repeat, and sharing them keeps a large file small in memory.
    def vote(model: str, answer: str, confidence: float) -> Vote:
        return Vote(voter=model, model=model, choice=key(answer), confidence=confidence)

    models, questions = sorted(by_model), []
    for (group, name), draft in drafts.items():
        truth = key(draft.gold)
        votes = tuple(
            vote(model, answer, stated.get(line, typical[model]))
            for model, (line, answer) in sorted(draft.answers.items())
        )
        case = Case(votes=votes, truth=truth, subject=(draft.subject or group).casefold() or None)
        questions.append(RecordedQuestion(group, name, case))
    return Recorded(questions, models, spellings, notes)


def _drafts(table: _Table, model_columns: dict[str, int]) -> dict[tuple[str, str], _Draft]:
    drafts: dict[tuple[str, str], _Draft] = {}
    names: dict[str, str] = {}
    for row in table.rows:
        line, cells = row
        question = table.required(row, "question_id")
        subject = table.cell(cells, "subject") or table.cell(cells, "category")
        draft = drafts.setdefault((table.cell(cells, "set"), question), _Draft(subject))
        gold = table.cell(cells, "gold")
        for written, answer in _answers(table, row, model_columns):
            model = names.setdefault(written.casefold(), written)
            if model in draft.answers:
                whose = f" for {quoted(model)}" if table.is_long else ""
                problem = (
                    f"duplicate row: question {quoted(question)}{whose} is also on line "
                    f"{draft.answers[model][0]}. Remove one, or tell them apart with a set column."
                )
                raise BadEvaluationFile(table.path, problem, line)
            draft.answers[model] = line, answer
        if gold and not draft.gold:
            draft.gold, draft.gold_line = gold, line
        elif gold and answer_key(gold) != answer_key(draft.gold):
            problem = (
                f"question {quoted(question)} has gold {quoted(gold)} here and "
                f"{quoted(draft.gold)} on line {draft.gold_line}. Correct one of them."
            )
            raise BadEvaluationFile(table.path, problem, line)
    return drafts


def _answers(table: _Table, row: Row, model_columns: dict[str, int]) -> Iterator[tuple[str, str]]:
    if table.is_long:
        yield table.required(row, "model"), table.cell(row[1], "answer")
    for model, at in model_columns.items():
        yield model, "" if row[1][at] in _MISSING else row[1][at]


def _stated_confidences(table: _Table) -> dict[int, float]:
    if "confidence" not in table.columns:
        return {}
    cells = {
        line: cell
        for line, row in table.rows
        if (cell := table.cell(row, "confidence")) and table.cell(row, "answer")
    }
    percent = "%" in table.header[table.columns["confidence"]]
    return read_confidences(table.path, cells, percent=percent)


def _model_columns(table: _Table, notes: list[str]) -> dict[str, int]:
    """The columns that hold answers: those with something of the same kind as a gold answer."""

    def kinds(at: int) -> set[str]:
        return {_kind(cell) for cell in {cells[at] for _, cells in table.rows} - _MISSING}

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
        notes.append(f"Columns that were not read as models: {', '.join(ignored)}.")
    return models


def _kind(answer: str) -> str:
    key = answer_key(answer)
    if key.removeprefix("-").replace(".", "", 1).isdigit():
        return "0"
    return "a" if len(key) == 1 and key.isalpha() else key


def _known_names(cells: Sequence[str]) -> int:
    return len({field_name(cell) for cell in cells} & _KNOWN.keys())

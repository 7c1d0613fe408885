"""Reads answers that models have already given: one row an answer, or one column a model."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from council_adapters.documents.tables.grid import Row
from council_adapters.evaluation.files import (
    BadEvaluationFile,
    answer_key,
    label_key,
    quoted,
)
from council_adapters.evaluation.recorded.confidences import read_confidences
from council_adapters.evaluation.recorded.table import MISSING, AnswerTable, find_model_columns
from council_core.domain.councils.track_record import Case
from council_core.domain.councils.vote import Vote
from council_core.reasons import Reason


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
    notes: list[Reason]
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


def read_recorded(path: Path) -> Recorded:
    """Returns the file's questions with their votes. A missing answer is an abstention.

    Raises:
        BadEvaluationFile: With the line and the fix.
    """
    table = AnswerTable(path)
    drafts = _drafts(table, {} if table.is_long else find_model_columns(table))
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
        table.notes.append(Reason.of("EVAL_ASSUMED.confidence", count=unstated))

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
        case = Case(votes=votes, truth=truth, subject=label_key(draft.subject or group) or None)
        questions.append(RecordedQuestion(group, name, case))
    return Recorded(questions, models, spellings, table.notes)


def _drafts(table: AnswerTable, model_columns: dict[str, int]) -> dict[tuple[str, str], _Draft]:
    drafts: dict[tuple[str, str], _Draft] = {}
    model_name, set_name = _first_spelling(), _first_spelling()
    for row in table.rows:
        line, cells = row
        question = table.required(row, "question_id")
        subject = table.cell(cells, "subject") or table.cell(cells, "category")
        draft = drafts.setdefault((set_name(table.cell(cells, "set")), question), _Draft(subject))
        gold = table.cell(cells, "gold")
        for written, answer in _answers(table, row, model_columns):
            model = model_name(written)
            if model in draft.answers:
                raise BadEvaluationFile(
                    table.path,
                    "repeated_answer" if table.is_long else "repeated_row",
                    line,
                    question=quoted(question),
                    model=quoted(model),
                    first=draft.answers[model][0],
                )
            draft.answers[model] = line, answer
        if gold and not draft.gold:
            draft.gold, draft.gold_line = gold, line
        elif gold and answer_key(gold) != answer_key(draft.gold):
            golds = {"gold": quoted(gold), "other": quoted(draft.gold), "first": draft.gold_line}
            raise BadEvaluationFile(
                table.path, "two_golds", line, question=quoted(question), **golds
            )
    return drafts


def _first_spelling() -> Callable[[str], str]:
    """Returns a function that gives each name as the file first wrote it."""
    seen: dict[str, str] = {}
    return cache(lambda name: seen.setdefault(label_key(name), name))


def _answers(
    table: AnswerTable, row: Row, model_columns: dict[str, int]
) -> Iterator[tuple[str, str]]:
    if table.is_long:
        yield table.required(row, "model"), table.cell(row[1], "answer")
    for model, at in model_columns.items():
        yield model, "" if row[1][at] in MISSING else row[1][at]


def _stated_confidences(table: AnswerTable) -> dict[int, float]:
    if "confidence" not in table.columns:
        return {}
    cells = {
        line: cell
        for line, row in table.rows
        if (cell := table.cell(row, "confidence")) and table.cell(row, "answer")
    }
    percent = "%" in table.header[table.columns["confidence"]]
    return read_confidences(table.path, cells, percent=percent)

"""Reads questions with known answers, from JSON Lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from council_adapters.documents.decoding import tidy, unfenced
from council_adapters.evaluation.files import (
    BadEvaluationFile,
    answer_key,
    field_name,
    read_text,
)
from council_core.record import Record

_BETWEEN_OBJECTS = re.compile(r"(?:[\s,\[\]]+|(?://|#).*)*")
_FINAL_ANSWER = re.compile(r"(?:^|\s)####(?!#)")


class Question(Record):
    line: int
    text: str
    answer: str

    def accepts(self, answer: str | None) -> bool:
        return answer is not None and answer_key(answer) == answer_key(self.answer)


def holds_questions(path: Path) -> bool:
    """Whether the file is for `read_questions` rather than `read_recorded`."""
    if path.suffix.casefold() in {".jsonl", ".ndjson", ".json"}:
        return True
    return re.search(r'^[ \[]*\{\s*"', read_text(path).text[:1000], re.MULTILINE) is not None


def read_questions(path: Path) -> list[Question]:
    """Returns the questions. Of a worked answer that ends in "#### 18", only the 18 is kept."""
    questions: dict[str, Question] = {}
    for line, value in json_objects(path):
        fields = {field_name(key): _text(each) for key, each in value.items()}
        fields["answer"] = _FINAL_ANSWER.split(fields.get("answer", ""))[-1].strip()
        for name in ("question", "answer"):
            if not fields.get(name):
                raise BadEvaluationFile(path, "missing_field", line, name=name)
        if first := questions.get(fields["question"]):
            raise BadEvaluationFile(path, "repeated_question", line, first=first.line)
        questions[fields["question"]] = Question(
            line=line,
            text=fields["question"],
            answer=fields["answer"],
        )
    if not questions:
        raise BadEvaluationFile(path, "no_questions")
    return list(questions.values())


def json_objects(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yields each object and its line, whether they come one a line, indented or in an array."""
    text = unfenced(read_text(path).text)
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
    line, start, end = 1, 0, 0
    while (gap := _BETWEEN_OBJECTS.match(text, end)) and gap.end() < len(text):
        line += text.count("\n", start, gap.end())
        start = gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            value = None
        if not isinstance(value, dict):
            raise BadEvaluationFile(path, "not_an_object", line)
        yield line, value


def _text(value: object) -> str:
    return tidy(str(value)).strip() if isinstance(value, str | bool) else ""

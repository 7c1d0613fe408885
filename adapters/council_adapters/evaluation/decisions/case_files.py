"""Reads open decisions with their checklists, from TOML or JSON Lines."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field, StringConstraints, ValidationError

from council_adapters.evaluation.files import BadEvaluationFile, read_text
from council_adapters.evaluation.live.questions import holds_questions, json_objects
from council_core.conversation.intake import MAX_TEXT
from council_core.conversation.uploads import MAX_FILES
from council_core.errors import CouncilError
from council_core.record import Record

SHIPPED = Path(__file__).with_name("cases") / "decisions.toml"

_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_TEXT)]
_Files = Annotated[tuple[str, ...], Field(max_length=MAX_FILES)]


class Late(Record):
    model_config = ConfigDict(extra="forbid")

    text: _Text
    files: _Files = ()


class Case(Record):
    model_config = ConfigDict(extra="forbid")

    id: Annotated[str, StringConstraints(pattern=r"^\w[\w-]{0,59}$")]
    """It names the case's folder too."""
    question: _Text
    checklist: Annotated[tuple[_Text, ...], Field(min_length=1, max_length=20)]
    """What a good answer must contain. Only the judge sees it."""
    files: _Files = ()
    """Paths from the folder of the file of cases."""
    late: tuple[Late, ...] = ()
    written_by: str = ""

    @property
    def every_file(self) -> list[str]:
        return [*self.files, *(name for fact in self.late for name in fact.files)]


def holds_cases(path: Path) -> bool:
    if path.suffix.casefold() == ".toml":
        return True
    return holds_questions(path) and any("checklist" in each for _, each in json_objects(path))


def read_cases(path: Path) -> list[Case]:
    """Returns the cases. One with no id is named by its number."""
    cases: dict[str, Case] = {}
    for number, given in enumerate(_entries(path), 1):
        try:
            case = Case.model_validate({"id": str(number), **given})
        except ValidationError as invalid:
            fault = invalid.errors()[0]
            field = ".".join(map(str, fault["loc"]))
            raise BadEvaluationFile(
                path, "bad_case", number=number, field=field, fault=fault["msg"]
            ) from None
        if cases.setdefault(case.id.casefold(), case) is not case:
            raise BadEvaluationFile(path, "repeated_case", name=case.id)
    if not cases:
        raise BadEvaluationFile(path, "no_cases")
    return list(cases.values())


def chosen(cases: Sequence[Case], names: str) -> list[Case]:
    """Returns the cases whose ids are in a list such as "lease, ab-test"."""
    by_id = {case.id.casefold(): case for case in cases}
    wanted = dict.fromkeys(re.findall(r"[^\s,]+", names.casefold()) or [names])
    if unknown := next((name or '""' for name in wanted if name not in by_id), None):
        raise CouncilError("INVALID_USAGE.no_case", name=unknown, names=tuple(by_id))
    return [by_id[name] for name in wanted]


def _entries(path: Path) -> list[dict[str, Any]]:
    if path.suffix.casefold() != ".toml":
        return [each for _, each in json_objects(path)]
    try:
        entries = tomllib.loads(read_text(path).text).get("case")
    except tomllib.TOMLDecodeError as error:
        raise BadEvaluationFile(path, "not_toml", fault=str(error)) from None
    if not (isinstance(entries, list) and all(isinstance(each, dict) for each in entries)):
        raise BadEvaluationFile(path, "no_cases")
    return entries

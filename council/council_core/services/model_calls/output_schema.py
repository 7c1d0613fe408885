"""The shape of a structured answer: the schema that is sent, and the reading of what comes back.

Schemas are strict, because small models need bounds to finish. Reading is lenient, because a
paid answer with a long line or a missing extra is still worth having.
"""

import contextlib
import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)
from pydantic_core import from_json

from council_core.record import Record
from council_core.services.model_calls.sentences import marked_as_cut, whole_sentences
from council_core.text import clip, half_width, one_line, well_formed, words

SPEECH, SPEECH_ALIAS = "reasoning", "explanation"
"""A turn's speech is read under either name, since some models are asked for the second."""

CHECKS = "checks"
"""The field that asks for checks. An answer that fills it is not the last, so it is not shown."""

_CHOICES = "choices"
_NOTHING = {words(each) for each in ("", "none", "null", "n/a", "na", "nothing", "no error", "no")}
_NOTHING |= set(map(words, ["ninguno", "ninguna", "nada", "aucun", "aucune", "rien", "keine"]))
_NOTHING |= set(
    map(words, ["nenhum", "nenhuma", "无", "無", "没有", "暂无", "なし", "特になし", "없음"])
)


class Answer(Record):
    purpose: ClassVar[str]
    max_tokens: ClassVar[int]
    prose: ClassVar[str | None] = None
    """The field that people watch being written."""

    @model_validator(mode="before")
    @classmethod
    def _null_is_missing(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data

    @field_validator("*", mode="wrap")
    @classmethod
    def _extras_may_slip(
        cls, value: Any, read: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> Any:
        """Drops a faulty optional field, or the faulty item of one, and keeps the rest."""
        field = cls.model_fields[info.field_name or ""]
        if field.is_required():
            return read(value)
        if field.default != ():
            return _or_else(read, value, field.default)
        items = value if isinstance(value, list) else [value]
        return tuple(kept for item in items for kept in _or_else(read, [item], ()) if kept)


def _or_else(read: ValidatorFunctionWrapHandler, value: Any, default: Any) -> Any:
    try:
        return read(value)
    except ValidationError:
        return default


def _as_text(value: Any) -> Any:
    if isinstance(value, int | float):
        return json.dumps(value, allow_nan=False)
    return well_formed(value).strip() if isinstance(value, str) else value


def _as_fraction(value: Any) -> Any:
    if isinstance(value, str):
        return _as_fraction(float(value.strip(" %")) / (100 if "%" in value else 1))
    # Up to 10 it may be marks out of ten, so that is sent back.
    return value / 100 if isinstance(value, int | float) and 10 < value <= 100 else value


def _ended(bound: int, longest: int, end: Callable[[str], str]) -> BeforeValidator:
    """Gives an ending to a string that a decoder closed at its bound, or that we must shorten."""

    def ended(value: Any) -> Any:
        cut = isinstance(value, str) and (len(value) == bound or len(value) > longest)
        return end(value[:longest]) if cut else value

    return BeforeValidator(ended)


def _bounded(length: int) -> Any:
    return Field(json_schema_extra={"maxLength": length})


# Each bound is about twice what prompts ask for, since a decoder stops there in mid-word.
_LABEL, _LINE, _PARAGRAPH, _SPEECH = 100, 400, 750, 1400

Text = Annotated[str, BeforeValidator(_as_text)]
_OneLine = Annotated[Text, AfterValidator(one_line)]
_MAY_BE_NOTHING = AfterValidator(lambda text: "" if words(text) in _NOTHING else text)
Label = Annotated[_OneLine, _bounded(_LABEL), _ended(_LABEL, _LABEL, marked_as_cut)]
Line = Annotated[_OneLine, _bounded(_LINE), _ended(_LINE, 440, whole_sentences)]
Remark = Annotated[Line, _MAY_BE_NOTHING]
"""A line that is often left empty, which models have many ways of writing."""
Paragraph = Annotated[_OneLine, _bounded(_PARAGRAPH), _ended(_PARAGRAPH, 900, whole_sentences)]
Passage = Annotated[
    Text, _bounded(_PARAGRAPH), _ended(_PARAGRAPH, 1200, whole_sentences), _MAY_BE_NOTHING
]
"""A paragraph or a short list, which keeps its line breaks."""
Speech = Annotated[Text, _bounded(_SPEECH), _ended(_SPEECH, 12_000, whole_sentences)]
Confidence = Annotated[float, Field(ge=0, le=1), BeforeValidator(_as_fraction)]


def filled(text: str) -> str:
    if not text:
        raise ValueError("it is empty")
    return text


def at_most(items: int) -> Any:
    return Field(default=(), json_schema_extra={"maxItems": items})


def offered(choices: str) -> Any:
    """Makes a field an enum of the form's choices by this name. Other text is still read."""
    return Field(json_schema_extra={_CHOICES: choices})


def within(choices: str) -> AfterValidator:
    """Makes an answer malformed unless this `offered` field holds one of its choices."""

    def check(value: str, info: ValidationInfo) -> str:
        allowed: Sequence[str] = (info.context or {})[choices]
        found = [c for c in allowed if c == value] or [
            c for c in allowed if _loosely(c) == _loosely(value)
        ]
        if not found:
            raise ValueError(f"it must be one of {json.dumps(list(allowed), ensure_ascii=False)}")
        return found[0]

    return AfterValidator(check)


def _literal(choice: str) -> str:
    """Returns a choice without double quotes or line breaks, which OpenAI refuses in an enum."""
    return one_line(choice).replace('"', "'")


def _loosely(choice: str) -> str:
    return half_width(_literal(choice)).strip("[]【】［］（）@.。 ").casefold()


class Malformed(Exception):
    """An answer that cannot be used. The message tells the model what to mend."""


A = TypeVar("A", bound=Answer)


@dataclass(frozen=True)
class Form(Generic[A]):
    """An answer's type, with the choices that one call offers and the fields that it omits."""

    answer: type[A]
    choices: Mapping[str, Sequence[str]] = field(default_factory=dict)
    omit: Collection[str] = ()

    def schema(self) -> dict[str, Any]:
        source = _pydantic_schema(self.answer)
        kept = {name: node for name, node in source["properties"].items() if name not in self.omit}
        return self._strict({**source, "properties": kept}, source.get("$defs", {}))

    def _strict(self, node: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]]
        strict: dict[str, Any] = {
            key: node[key]
            for key in ("type", "enum", "maxLength", "maxItems", "minimum", "maximum")
            if key in node
        }
        if _CHOICES in node:
            strict["enum"] = list(dict.fromkeys(map(_literal, self.choices[node[_CHOICES]])))
        if "items" in node:
            strict["items"] = self._strict(node["items"], definitions)
        if "properties" in node:
            fields = {k: self._strict(v, definitions) for k, v in node["properties"].items()}
            strict |= {"properties": fields, "required": list(fields)}
            strict["additionalProperties"] = False
        return strict

    def read(self, text: str) -> A:
        """Returns the answer in a completion's text, which must be one JSON object.

        Raises:
            Malformed: Whatever else the text is.
        """
        data = None
        with contextlib.suppress(ValueError, RecursionError):
            data = json.loads(text, strict=False)
        if not isinstance(data, dict):
            raise Malformed("It was not one complete JSON object.")
        try:
            return self.answer.model_validate(self._asked(data), context=self.choices)
        except ValidationError as invalid:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in invalid.errors()[:4])
            raise Malformed(clip("; ".join(faults), 600)) from None

    def prose_so_far(self, text: str) -> str:
        """Returns the streamed field of an answer that is still arriving, past any preamble."""
        with contextlib.suppress(ValueError):
            unfinished = well_formed(text[text.index("{") :])
            partial = from_json(unfinished, allow_partial="trailing-strings")
            asked = self._asked(partial)
            if isinstance(prose := asked.get(self.answer.prose or ""), str) and not asked.get(
                CHECKS
            ):
                return well_formed(prose).strip()
        return ""

    def _asked(self, data: dict[str, Any]) -> dict[str, Any]:
        asked = {name: value for name, value in data.items() if name not in self.omit}
        return {SPEECH: asked[SPEECH_ALIAS], **asked} if SPEECH_ALIAS in asked else asked


@cache
def _pydantic_schema(answer: type[Answer]) -> dict[str, Any]:
    return answer.model_json_schema()

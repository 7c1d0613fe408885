"""The base of every wire model, and the kinds of field that several share."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from typing import Annotated, Any, TypeVar, cast

from pydantic import (
    AliasGenerator,
    AliasPath,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    WithJsonSchema,
)
from pydantic.alias_generators import to_camel

from council_core.domain.debate.state import Debate
from council_core.language import speaking
from council_core.presentation.messages import explain
from council_core.reasons import Reason

Json = dict[str, Any]


class Shape(BaseModel):
    """A JSON object with camelCase keys.

    `model_validate` reads one from the attributes of a domain object: those with the same names
    as its fields, or those that `taken_from` names.
    """

    model_config = ConfigDict(
        from_attributes=True,
        validate_by_name=True,
        alias_generator=AliasGenerator(serialization_alias=to_camel),
        serialize_by_alias=True,
        json_schema_serialization_defaults_required=True,
        defer_build=True,
    )

    @classmethod
    def json_of(cls, source: object) -> Json:
        return cls.model_validate(source).to_json()

    def to_json(self) -> Json:
        return self.model_dump(mode="json")

    def to_text(self) -> str:
        """Returns the JSON as one line of ASCII."""
        try:
            # Each streamed piece passes here, and `model_dump_json` is slower by its options.
            return self.__pydantic_serializer__.to_json(self, ensure_ascii=True).decode()
        except ValueError:  # pydantic's quicker writer refuses half of a surrogate pair.
            return json.dumps(self.to_json())


def taken_from(*path: str) -> Any:
    """Returns a field that is read from this attribute of the domain object, or chain of them."""
    return Field(validation_alias=AliasPath(*path))


def absent_if_empty() -> Any:
    """Returns an optional field whose key is left out, where others would be null."""
    return Field(default=None, exclude_if=lambda value: not value)


def number(value: float) -> int | float:
    """Returns a whole number as an integer, so that a weight of 1 does not read as 1.0."""
    return int(value) if abs(value) < 2**53 and value == int(value) else value


def _iso_time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def _evidence_id(evidence: int) -> str:
    return f"E{evidence}"


Number = Annotated[float, PlainSerializer(number), WithJsonSchema({"type": "number"})]
Timestamp = Annotated[float, PlainSerializer(_iso_time)]
EvidenceId = Annotated[int, PlainSerializer(_evidence_id)]
# Not a serializer on Reason: pydantic would share that with the log, which would then store words.
Explained = Annotated[
    str, BeforeValidator(lambda why: explain(why) if isinstance(why, Reason) else why)
]


Mapper = TypeVar("Mapper", bound=Callable[..., Any])


def in_debates_language(of: Mapper) -> Mapper:
    """Makes a class method word its shape in the language of the debate that it is given first."""

    @wraps(of)
    def worded(cls: type, debate: Debate, *more: object) -> object:
        with speaking(debate.language):
            return of(cls, debate, *more)

    return cast(Mapper, worded)

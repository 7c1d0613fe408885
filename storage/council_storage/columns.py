"""Column types that hold any Python string on both databases, and records as JSON."""

import json
import re

from pydantic import BaseModel
from pydantic_core import to_jsonable_python
from sqlalchemy import BigInteger, Dialect, Integer, Text, TypeDecorator

# PostgreSQL refuses NUL, and neither driver can encode a lone surrogate. Each is stored as a
# noncharacter followed by a private-use twin, so escaped text still compares as it should.
_MARK = "\ufdd0"
_TWINS = 0xF0000
_UNSTORABLE = re.compile(f"[\0\ud800-\udfff{_MARK}]")
_ESCAPED = re.compile(f"{_MARK}([\U000f0000-\U000fffff])")


class AnyText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None or (value.isascii() and "\0" not in value):
            return value
        return _UNSTORABLE.sub(lambda found: _MARK + chr(_TWINS + ord(found[0])), value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if value is None or _MARK not in value:
            return value
        return _ESCAPED.sub(lambda found: chr(ord(found[1]) - _TWINS), value)


Serial = BigInteger().with_variant(Integer(), "sqlite")
"""A primary key that the database counts up. SQLite does that only for a plain INTEGER."""


def to_json(record: BaseModel) -> str:
    # pydantic's own JSON refuses lone surrogates, and writes NaN as a null that it cannot read.
    return json.dumps(
        record.model_dump(), ensure_ascii=False, separators=(",", ":"), default=to_jsonable_python
    )

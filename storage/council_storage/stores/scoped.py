"""What the stores of one workspace share."""

import json
from typing import Any, TypeVar

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Executable, FromClause, bindparam

from council_storage.database import AnyRow, Database

R = TypeVar("R", bound=BaseModel)

LARGEST_COUNT = 2**31 - 1


def within(table: FromClause) -> ColumnElement[bool]:
    """The condition that keeps a statement to the store's own workspace."""
    return table.c.workspace == bindparam("within")


def bounded(count: int) -> int:
    """An offset or limit that both databases take alike, whatever number somebody typed."""
    return min(max(count, 0), LARGEST_COUNT)


class Scoped:
    def __init__(self, database: Database, workspace: str) -> None:
        self._database = database
        self._workspace = workspace

    def _with(self, **values: object) -> dict[str, object]:
        return {"within": self._workspace, **values}

    async def _rows(self, query: Executable, /, **values: object) -> list[AnyRow]:
        return await self._database.rows(query, **self._with(**values))

    async def _value(self, query: Executable, /, **values: object) -> Any:
        return await self._database.value(query, **self._with(**values))

    async def _records(self, kind: type[R], query: Executable, /, **values: object) -> list[R]:
        rows = await self._rows(query, **values)
        return [kind.model_validate(json.loads(row.body)) for row in rows]

    async def _record(self, kind: type[R], query: Executable, /, **values: object) -> R | None:
        return next(iter(await self._records(kind, query, **values)), None)

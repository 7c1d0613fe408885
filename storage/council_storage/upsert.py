"""INSERT … ON CONFLICT, which the two databases spell alike but SQLAlchemy builds apart."""

from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, CursorResult, Table
from sqlalchemy.dialects import postgresql, sqlite


class Upsert:
    """On a conflict over `key` (the primary key by default), it changes only what is named."""

    def __init__(
        self,
        table: Table,
        *,
        key: Sequence[str] = (),
        replace: Sequence[str] = (),
        add: Sequence[str] = (),
        merge: Callable[[Any], dict[str, ColumnElement[Any]]] | None = None,
    ) -> None:
        conflict = list(key) or [column.name for column in table.primary_key]
        self._statements = {}
        for dialect, insert in (
            ("sqlite", sqlite.insert(table)),
            ("postgresql", postgresql.insert(table)),
        ):
            new = insert.excluded
            changes: dict[str, Any] = {name: new[name] for name in replace}
            changes |= {name: table.c[name] + new[name] for name in add}
            changes |= merge(new) if merge else {}
            self._statements[dialect] = (
                insert.on_conflict_do_update(index_elements=conflict, set_=changes)
                if changes
                else insert.on_conflict_do_nothing(index_elements=conflict)
            ).execution_options(preserve_rowcount=True)

    def __call__(self, connection: Connection, /, **row: object) -> bool:
        """Whether a row was inserted or changed."""
        return self.many(connection, [row]).rowcount > 0

    def many(self, connection: Connection, rows: Sequence[dict[str, Any]]) -> CursorResult[Any]:
        return connection.execute(self._statements[connection.dialect.name], rows)

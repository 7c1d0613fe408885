"""Small named texts, of one workspace or of the whole installation."""

from sqlalchemy import Connection, Table, bindparam, delete, select

from council_storage.database import Database
from council_storage.tables import installation_values, workspace_values
from council_storage.upsert import Upsert


class _Statements:
    def __init__(self, table: Table) -> None:
        this = [column == bindparam(column.name) for column in table.primary_key]
        self.get = select(table.c.value).where(*this)
        self.put = Upsert(table, replace=["value"])
        # Rewriting the old value locks it, so it cannot be deleted before we read it back.
        self.keep = Upsert(table, merge=lambda new: {"value": table.c.value})
        self.delete = delete(table).where(*this)


_OF_WORKSPACE = _Statements(workspace_values)
_OF_INSTALLATION = _Statements(installation_values)
_EVERYWHERE = select(workspace_values).where(workspace_values.c.name == bindparam("name"))


class SqlValues:
    def __init__(self, database: Database, workspace: str | None = None) -> None:
        self._database = database
        self._sql = _OF_INSTALLATION if workspace is None else _OF_WORKSPACE
        self._owner = {} if workspace is None else {"workspace": workspace}

    async def get(self, name: str) -> str | None:
        rows = await self._database.lookup(self._sql.get, name=name, **self._owner)
        return rows[0].value if rows else None

    async def put(self, name: str, value: str) -> None:
        await self._database.write(
            lambda connection: self._sql.put(connection, name=name, value=value, **self._owner)
        )

    async def put_if_absent(self, name: str, value: str) -> str:
        def work(connection: Connection) -> str:
            self._sql.keep(connection, name=name, value=value, **self._owner)
            return str(connection.scalar(self._sql.get, {"name": name, **self._owner}))

        return await self._database.write(work)

    async def delete(self, name: str) -> None:
        await self._database.change(self._sql.delete, name=name, **self._owner)
        await self._database.scrub()


async def workspaces_with(database: Database, name: str) -> dict[str, str]:
    return {row.workspace: row.value for row in await database.rows(_EVERYWHERE, name=name)}

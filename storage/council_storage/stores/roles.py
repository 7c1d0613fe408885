"""The roles that a workspace has written for itself."""

from sqlalchemy import bindparam, delete, select

from council_core.domain.councils.roles import Role
from council_storage.columns import to_json
from council_storage.stores.scoped import Scoped, within
from council_storage.tables import roles
from council_storage.upsert import Upsert

_SAVE = Upsert(roles, replace=["author", "body"])
_AUTHOR = select(roles.c.author).where(within(roles), roles.c.key == bindparam("key"))
_DELETE = delete(roles).where(within(roles), roles.c.key == bindparam("key"))
_ALL = select(roles.c.body).where(within(roles))


class SqlRoles(Scoped):
    async def save(self, role: Role, author: str) -> None:
        row = {"workspace": self._workspace, "key": role.key, "body": to_json(role)}
        await self._database.write(lambda connection: _SAVE(connection, author=author, **row))

    async def delete(self, key: str) -> None:
        await self._database.change(_DELETE, **self._with(key=key))

    async def author_of(self, key: str) -> str | None:
        author: str | None = await self._value(_AUTHOR, key=key)
        return author

    async def all(self) -> list[Role]:
        return sorted(await self._records(Role, _ALL), key=lambda role: role.key)

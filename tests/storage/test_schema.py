import asyncio
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from council_core.errors import CouncilError
from council_core.presentation.messages import explain
from council_storage.knowledge.tables import SEARCH_INDEX
from council_storage.storage import open_storage
from council_storage.tables import metadata
from tests.databases import postgres_database
from tests.refusals import refused
from tests.storage.making import begin


async def test_the_migrations_make_the_tables_that_the_code_uses(storage):
    def ours(name, _kind, _parents):
        return not (name or "").startswith(SEARCH_INDEX)

    def differences(connection):
        context = MigrationContext.configure(connection, opts={"include_name": ours})
        return compare_metadata(context, metadata)

    def keys_and_conditions(connection):
        """What Alembic does not compare."""
        found, where = inspect(connection), f"{connection.dialect.name}_where"
        for name, table in metadata.tables.items():
            key = found.get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
            partial = {
                i["name"] for i in found.get_indexes(name) if where in i.get("dialect_options", {})
            }
            assert partial == {i.name for i in table.indexes if i.kwargs[where] is not None}

    assert await storage.database.read(differences) == []
    await storage.database.read(keys_and_conditions)


async def start_several(url):
    started = await asyncio.gather(*(open_storage(url) for _ in range(3)))
    await begin(started[0])
    seen = [len(await storage.log.read("d")) for storage in started]
    for storage in started:
        await storage.close()
    return seen


async def test_several_may_start_at_once_on_a_new_file(tmp_path):
    assert await start_several(f"sqlite:///{tmp_path}/new folder/council.db") == [1, 1, 1]


async def test_several_may_start_at_once_on_a_new_postgres_database():
    with postgres_database() as url:
        assert await start_several(url) == [1, 1, 1]


async def test_a_database_from_a_newer_version_is_refused(storage, database_url):
    await storage.database.change(text("UPDATE alembic_version SET version_num = '9999'"))
    with refused(match=r"newer Council.*9999"):
        await open_storage(database_url)
    assert await storage.database.value(text("SELECT * FROM alembic_version")) == "9999"


async def test_a_refused_file_keeps_every_byte(tmp_path):
    newer, other = tmp_path / "newer.db", tmp_path / "notes.txt"
    with closing(sqlite3.connect(newer)) as connection:
        connection.execute("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    other.write_text("Not a database. " * 100)

    for file, code in [(newer, "DATABASE_TOO_NEW"), (other, "NOT_A_DATABASE")]:
        before = file.read_bytes()
        with pytest.raises(CouncilError) as raised:
            await open_storage(f"sqlite:///{file}")
        assert (raised.value.code, file.read_bytes()) == (code, before)
    assert set(tmp_path.iterdir()) == {newer, other}


@pytest.mark.parametrize("url", ["", "council.db", "sqlite://", "sqlite:///:memory:", "db:hunter2"])
async def test_a_bad_address_is_explained_and_not_quoted(url):
    with refused(match="COUNCIL_DATABASE_URL must") as raised:
        await open_storage(url)
    assert "hunter2" not in explain(raised.value)

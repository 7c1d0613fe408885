import time

import numpy as np
import pytest
from sqlalchemy import select, text

from council_adapters.documents.originals import FolderOriginals
from council_adapters.documents.reader import DocumentReader
from council_core.domain.usage import Usage
from council_core.errors import CouncilError
from council_core.ports.stores import Delivery, Progress
from council_storage.copying import copy_installation
from council_storage.storage import open_storage
from council_storage.tables import metadata
from tests.refusals import refused
from tests.standins.embedder import TopicEmbedder
from tests.storage.knowledge.library import Library, filler
from tests.storage.making import add, begin, briefed, charge, council, place

AWKWARD = "Ship \0 \ud800 \\N\ton\nFriday 🚀?"


@pytest.fixture
async def target(postgres_url):
    storage = await open_storage(postgres_url)
    yield storage
    await storage.close()


def library(storage, folder):
    return Library(
        storage.knowledge, TopicEmbedder(), FolderOriginals(folder), DocumentReader(), time.time
    )


async def fill(storage, folder, name):
    workspace = storage.workspace("w")
    await begin(storage, name, AWKWARD, at=1.1234567890123e9)
    await add(storage, name, briefed("Wait"))
    await workspace.councils.create(council(name))
    await workspace.councils.make_current("c", name)
    await workspace.values.put(name, "")
    await storage.installation.put(name, AWKWARD)
    await storage.deliveries.save(name, [Delivery(key="card", progress=Progress.SENT)])
    await storage.ledger.reserve(charge(name), Usage(input_tokens=5, cost=0.25), {})
    await library(storage, folder).add(f"The car is {name}.", *filler(20))


async def contents(storage):
    def plain(value):
        # PostgreSQL keeps vectors as 16-bit floats.
        return np.asarray(value, "f2").tobytes() if isinstance(value, list | np.ndarray) else value

    return {
        table.name: [
            [plain(value) for value in row]
            for row in await storage.database.rows(select(table).order_by(*table.primary_key))
        ]
        for table in metadata.sorted_tables
    }


async def test_a_copy_holds_everything_and_carries_on(
    sqlite_storage, sqlite_url, target, postgres_url, tmp_path
):
    await fill(sqlite_storage, tmp_path, "red")

    copied = await copy_installation(sqlite_url, postgres_url)

    original = await contents(sqlite_storage)
    assert await contents(target) == original
    assert copied == {name: len(rows) for name, rows in original.items()}
    assert copied["knowledge_vectors"] == 21
    [found] = await target.workspace("w").debates.search(place(), "friday")
    assert found.question == AWKWARD
    for query in ("automobile", "red"):
        assert await library(target, tmp_path).find(query) == ["The car is red."]

    await fill(target, tmp_path, "blue")
    assert [c.id for c in await target.workspace("w").councils.page(0, 9)] == ["red", "blue"]


async def test_a_database_in_use_is_left_alone(sqlite_storage, sqlite_url, target, postgres_url):
    await begin(sqlite_storage)
    await target.installation.put("key", "theirs")
    before = await contents(target)

    with refused(match="already holds"):
        await copy_installation(sqlite_url, postgres_url)
    assert await contents(target) == before


async def test_a_copy_that_fails_leaves_the_target_empty(
    sqlite_storage, sqlite_url, target, postgres_url, tmp_path
):
    await fill(sqlite_storage, tmp_path, "red")
    await sqlite_storage.database.change(text("UPDATE knowledge_vectors SET vector = x'0000c07f'"))

    with refused(match="knowledge_vectors"):
        await copy_installation(sqlite_url, postgres_url)
    assert not any((await contents(target)).values())


async def test_wrong_addresses_are_refused_before_anything_is_made(sqlite_url, tmp_path):
    missing = f"sqlite:///{tmp_path}/missing.db"
    for source, target, code in [
        (missing, sqlite_url, "NOTHING_TO_COPY"),
        (sqlite_url, missing, "BAD_DATABASE_URL"),
        (sqlite_url, "postgress:nowhere", "BAD_DATABASE_URL"),
    ]:
        with pytest.raises(CouncilError) as raised:
            await copy_installation(source, target)
        assert raised.value.code == code
    assert not (tmp_path / "missing.db").exists()


async def test_a_malformed_target_is_not_blamed_on_the_setting(sqlite_url):
    with refused("BAD_DATABASE_URL", match="^POSTGRES_URL is not of the form"):
        await copy_installation(sqlite_url, "postgresql://jo:p@ss@word/db")

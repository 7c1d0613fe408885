"""What SQLite's files hold after an erasure, and what a backup holds."""

import asyncio
import random

import pytest
from sqlalchemy import text

from council_core.errors import CouncilError
from council_core.ports.stores import Delivery, Progress
from council_storage.storage import open_storage
from tests.storage.making import HELD, add, begin, briefed, evidence


def on_disk(storage):
    path = storage.database.path
    return path.read_bytes() + path.with_name(f"{path.name}-wal").read_bytes()


async def test_an_erased_debate_leaves_no_copy(sqlite_storage):
    storage, chance = sqlite_storage, random.Random(1)
    secrets = {f"d{n}": f"secret{n:02}x" for n in range(24)}
    for debate, secret in secrets.items():
        await begin(storage, debate, f"Is {secret} true?")
        card = Delivery(key="card", progress=Progress.SENT, digest=secret)
        await storage.deliveries.save(debate, [card])
    # Rows of every size, in no order, so that pages split and rows move between them.
    for debate in chance.choices(list(secrets), k=200):
        await add(storage, debate, evidence(secrets[debate] * chance.choice([1, 8, 60, 900])))
    for debate, secret in secrets.items():
        await add(storage, debate, briefed(secret))

    for debate in chance.sample(list(secrets), 20):
        secret = secrets.pop(debate).encode()
        assert on_disk(storage).count(secret) > 0
        await storage.log.erase(debate)
        assert on_disk(storage).count(secret) == 0
    for debate, secret in secrets.items():
        assert (await storage.log.summary(debate)).verdict == secret


async def test_a_deleted_value_leaves_no_copy(sqlite_storage):
    for token in ("first-secret", "second-secret"):
        await sqlite_storage.installation.put("token", token)
    assert on_disk(sqlite_storage).count(b"-secret") >= 2
    await sqlite_storage.installation.delete("token")
    assert on_disk(sqlite_storage).count(b"-secret") == 0


async def test_a_backup_taken_while_writing_is_consistent(sqlite_storage, tmp_path):
    async def keep_writing():
        while True:
            await add(sqlite_storage, "d", evidence("word " * 500), HELD)
            written.set()

    await begin(sqlite_storage)
    written, lengths = asyncio.Event(), []
    writer = asyncio.create_task(keep_writing())
    for n in range(3):
        written.clear()
        await written.wait()
        await sqlite_storage.backup(tmp_path / f"{n}.db")
    writer.cancel()
    await asyncio.wait([writer])

    for n in range(3):
        copy = await open_storage(f"sqlite:///{tmp_path}/{n}.db")
        entries = await copy.log.read("d")
        assert await copy.database.value(text("PRAGMA integrity_check")) == "ok"
        assert (await copy.log.heads(["d"]))["d"].seq == len(entries)
        assert entries[-1].event == HELD
        lengths.append(len(entries))
        await copy.close()
    assert lengths == sorted(set(lengths))


async def test_a_backup_never_replaces_a_file(sqlite_storage, tmp_path):
    taken = tmp_path / "taken.db"
    taken.write_text("mine")
    with pytest.raises(CouncilError, match="already exists"):
        await sqlite_storage.backup(taken)
    assert taken.read_text() == "mine"

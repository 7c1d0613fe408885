"""What SQLite's files hold after an erasure, and what a backup holds."""

import asyncio
import random

from sqlalchemy import text

from council_core.ports.stores import Delivery, Progress
from council_storage.sqlite import file as sqlite_file
from council_storage.storage import open_storage
from tests.refusals import refused
from tests.storage.making import HELD, add, begin, briefed, evidence


def on_disk(storage):
    path = storage.database.path
    files = (path, path.with_name(f"{path.name}-wal"))
    return b"".join(file.read_bytes() for file in files if file.exists())


async def interleave(storage):
    """Debates whose rows SQLite has moved between pages. Returns a word that is only in each."""
    chance = random.Random(2)
    secrets = {f"d{n}": f"secret{n:02}x" for n in range(60)}
    for debate, secret in secrets.items():
        await begin(storage, debate, f"Is {secret} true?")
    for debate in chance.choices(list(secrets), k=400):
        await add(storage, debate, evidence(secrets[debate] * chance.choice([1, 3, 8, 30, 60])))
    for debate in chance.sample(list(secrets), 60):
        await add(storage, debate, briefed(secrets[debate] * chance.choice([1, 9, 20])))
        card = Delivery(key="card", progress=Progress.SENT, digest=secrets[debate])
        await storage.deliveries.save(debate, [card])
    return {debate: secrets[debate].encode() for debate in chance.sample(list(secrets), 40)}


async def test_an_erased_debate_leaves_no_copy(sqlite_storage):
    for debate, secret in (await interleave(sqlite_storage)).items():
        assert on_disk(sqlite_storage).count(secret) > 0
        await sqlite_storage.log.erase(debate)
        assert on_disk(sqlite_storage).count(secret) == 0
    assert len(await sqlite_storage.log.idle_since("w", 99)) == 20


async def test_a_large_file_is_rewritten_by_the_last_to_close_it(sqlite_url, monkeypatch):
    monkeypatch.setattr(sqlite_file, "REWRITE_BYTES", 0)
    first, last = await open_storage(sqlite_url), await open_storage(sqlite_url)
    secrets = await interleave(first)
    for debate in secrets:
        await first.log.erase(debate)

    await first.close()
    assert await last.database.value(text("PRAGMA freelist_count")) > 0
    await last.close()

    assert [secret for secret in secrets.values() if secret in on_disk(last)] == []
    reopened = await open_storage(sqlite_url)
    assert await reopened.database.value(text("PRAGMA freelist_count")) == 0
    await reopened.close()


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
    with refused(match="already exists"):
        await sqlite_storage.backup(taken)
    assert taken.read_text() == "mine"

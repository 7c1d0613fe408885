"""A file that was acknowledged is read, whatever then happens to the process."""

import asyncio

import pytest
from sqlalchemy import func, select

from council_core.background import Background
from council_core.conversation.uploads import Upload
from council_core.ports.documents import FileKey
from council_storage.stores.unread_files import PART_BYTES
from council_storage.tables import due_times, unread_files
from tests.room import FastClock

BILL = b"The March bill was 6,604 dollars."


@pytest.fixture
async def process(database_url, open_room, tmp_path):
    clock, chores = FastClock(), Background()

    async def start(*, hangs):
        """One that `hangs` never finishes reading a file, and drives no debate."""
        settings = {"COUNCIL_DATABASE_URL": database_url, "COUNCIL_DATA_DIR": tmp_path}
        room = await open_room(templates=True, clock=clock, **settings)
        if hangs:
            room.engine.reader.read = lambda *_: asyncio.Event().wait()
            await room.installation.local.close()
            await room.seat()
        else:
            clock.skip(600)
            chores.spawn(room.installation.local.revive())
            chores.spawn(room.app.intake.resume_abandoned())
        return room

    yield start
    await chores.cancel()


async def rows_in(room, table):
    return await room.installation.storage.database.value(select(func.count()).select_from(table))


async def test_another_process_reads_what_one_that_died_had_acknowledged(process):
    first = await process(hangs=True)
    debate_id = await first.deliberate(file=Upload.of("plan.txt", b"Ship in May."), rounds=0)
    await first.run("evidence", text="The bill.", file=Upload.of("bill.txt", BILL))
    await first.app.intake.close()

    second = await process(hangs=False)
    debate = await second.ended(debate_id)

    files = [file for piece in debate.evidence.values() for file in piece.attachments]
    assert [(file.name, file.problem) for file in files] == [("plan.txt", None), ("bill.txt", None)]
    [passage] = await second.engine.knowledge.passages("local", [f"{files[1].document}-0"])
    assert passage.text == BILL.decode()
    assert await rows_in(second, unread_files) == 0
    async with asyncio.timeout(10):
        while await rows_in(second, due_times):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


async def test_a_file_is_stored_whole_and_goes_with_its_evidence_or_its_debate(process):
    room, data = await process(hangs=True), bytes(range(256)) * (PART_BYTES // 200)
    debate_id = await room.deliberate(file=Upload.of("plan.txt", b"Ship in May."))
    await room.run("evidence", text="The logs.", file=Upload.of("logs.txt", data))
    store, key = room.engine.storage.unread_files, FileKey(debate_id, 1, "logs.txt")
    assert await store.get(key) == ("logs.txt", data)

    await room.run("withdraw", number=1, debate=debate_id)
    assert await store.get(key) is None
    assert await rows_in(room, unread_files) == 1
    await room.app.debates.erase(debate_id)
    assert await rows_in(room, unread_files) == 0

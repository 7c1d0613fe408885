"""What users stored with any release opens, whole, in this one. Never edit or remake `stored/`."""

import json
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest

from council_bot.cli.backup import back_up
from council_bot.settings import Settings
from council_core.debate.driver import drive
from council_core.domain.debate.events import Entry
from council_core.domain.debate.summary import Status
from council_storage.copying import copy_installation
from tests.databases import postgres_database
from tests.marked import stored as marks_stored
from tests.release.make_fixture import PLANNER, POLICY, STORED, TOTAL, readings, record
from tests.room import caller
from tests.scripts import SHIP, WAIT, asking, hold_views, verdict

WORDING = {"worded", "lean", "line", "workings"}
RELEASES = sorted(each.name for each in STORED.iterdir())


@pytest.fixture(params=RELEASES)
def folder(request, tmp_path):
    return shutil.copytree(STORED / request.param, tmp_path / "stored")


@pytest.fixture(params=["sqlite", "copied to postgres"])
async def url(request, folder):
    sqlite = f"sqlite:///{folder / 'council.db'}"
    if request.param == "sqlite":
        yield sqlite
    else:
        with postgres_database() as postgres:
            await copy_installation(sqlite, postgres)
            yield postgres


def facts(value, path=""):
    """Each plain value with its path, but for the wording that Council itself supplies."""
    if isinstance(value, dict):
        worded = value.get("type") in {"moderator:note", "council:answer"}
        ours = WORDING | {"text"} if worded else WORDING
        kept = ((key, each) for key, each in value.items() if key not in ours)
        return {fact for key, each in kept for fact in facts(each, f"{path}.{key}")}
    if isinstance(value, list):
        return {fact for at, each in enumerate(value) for fact in facts(each, f"{path}[{at}]")}
    return {(path, value)}


async def test_it_opens_whole(open_room, model, folder, url):
    expected = json.loads((folder / "expected.json").read_text())
    room = await open_room(COUNCIL_DATABASE_URL=url, COUNCIL_DATA_DIR=folder)

    assert facts(expected["readings"]) - facts(await readings(room, expected["finished"])) == set()
    assert "right 1 of 4" in (await room.run("show")).text
    assert "Ask who owns the data." in (await room.run("role", name="Data Steward")).text
    assert "$1.50" in (await room.run("config", caller(admin=True))).text
    assert "openai/local" in await spending(room)
    voted = await room.run("cast", caller("Ben"), proposal=expected["proposal"], choice="reject")
    assert "2 reject" in voted.fields[0].text

    hold_views(model)
    await drive(room.engine, expected["running"])
    assert (await room.ended(expected["running"])).status is Status.COMPLETE
    assert [call.member for call in model.calls_for("turn")] == ["Alice"]

    await room.decide("May we ship on a Friday after noon?", rounds=0)
    assert 'id="policy.pdf, page 2"' in model.calls[-1].prompt
    assert POLICY in model.calls[-1].prompt


@pytest.mark.parametrize("folder", RELEASES[1:], indirect=True)
async def test_what_0_2_added_opens_whole_and_goes_on(open_room, model, folder, url):
    records = json.loads((folder / "expected.json").read_text())["records"]
    decided, quick, spanish, erased = (
        records[name] for name in ("decided", "quick", "spanish", "erased")
    )
    room = await open_room(COUNCIL_DATABASE_URL=url, COUNCIL_DATA_DIR=folder)
    hold_views(model)

    for each in records.values():
        assert facts(each) - facts({"id": each["id"]} | await record(room, each["id"])) == set()
    assert "1,734" in (await room.run("checks", debate=decided["id"])).text
    assert decided["export"]["brief"]["peoplesBallot"] == {"votes": {WAIT: 1}, "differs": True}
    assert decided["export"]["decision"]["owner"] == {"name": "Ben", "accepted": True}
    assert (await room.ended(spanish["id"])).language == "es"
    assert spanish["id"] in (await room.run("history", search="oficina")).text
    assert "Their password is […]" in (await room.run("export", debate=erased["id"])).file.content
    assert await marks_stored(room) == set()

    model.on("turn", always=True).answer(checks=asking("compute", f"2 * {TOTAL}"))
    debated = await room.run("debate_this", PLANNER, answer=quick["id"])
    assert verdict(await room.ended(debated.debate)) == SHIP
    assert "Result: 3468" in model.calls[-1].prompt

    review = datetime.fromisoformat(decided["export"]["decision"]["review"]["at"])
    room.app.clock.skip(max(0, review.timestamp() - room.app.clock.now() + 1))
    async with room.maintained():
        await room.until(decided["id"], lambda debate: debate.follow_up.awaits_outcome)


async def test_a_debate_that_was_left_at_any_stage_finishes_and_takes_its_outcome(
    open_room, model, folder
):
    file = folder / "council.db"
    with closing(sqlite3.connect(file)) as stored:
        rows = stored.execute("SELECT event FROM entries WHERE debate = 1 ORDER BY seq").fetchall()
    events = [Entry(seq=1, at=0, event=json.loads(body)).event for (body,) in rows]
    kinds = [event.kind for event in events]
    stages = ("framed", "turn_taken", "reviewed", "ballot_cast", "tallied", "brief_written")
    cuts = [max(n for n, kind in enumerate(kinds) if kind == stage) for stage in stages]
    room = await open_room(COUNCIL_DATABASE_URL=f"sqlite:///{file}", COUNCIL_DATA_DIR=folder)
    hold_views(model)

    left = {cut: await room.engine.journal.open(*events[:cut]) for cut in cuts}
    for cut, debate_id in left.items():
        await drive(room.engine, debate_id)
        assert verdict(await room.ended(debate_id)) == SHIP, kinds[cut]
    # Only now, since each outcome moves the track record that weighs later ballots.
    for cut, debate_id in left.items():
        recorded = await room.run("outcome", debate=debate_id, result=WAIT)
        assert "**Carol** had it." in recorded.text, kinds[cut]


@pytest.mark.parametrize("folder", RELEASES[:1], indirect=True)
async def test_backing_up_or_copying_upgrades_no_file_so_that_one_can_go_back(folder, url):
    file, backup = folder / "council.db", folder / "backup.db"

    await back_up(Settings(council_database_url=f"sqlite:///{file}"), backup)

    for each in (file, backup):
        with closing(sqlite3.connect(each)) as stored:
            assert stored.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]


async def spending(room):
    return dict(await room.engine.storage.ledger.breakdown("local", "model", since=0))

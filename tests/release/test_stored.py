"""What users stored with any release opens, whole, in this one. Never edit or remake `stored/`."""

import json
import shutil

import pytest

from council_core.debate.driver import drive
from council_core.domain.debate.summary import Status
from council_storage.copying import copy_installation
from tests.databases import postgres_database
from tests.release.make_fixture import POLICY, STORED, readings
from tests.room import caller
from tests.scripts import hold_views


@pytest.fixture(params=sorted(each.name for each in STORED.iterdir()))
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
        kept = ((key, each) for key, each in value.items() if not (worded and key == "text"))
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


async def spending(room):
    return dict(await room.engine.storage.ledger.breakdown("local", "model", since=0))

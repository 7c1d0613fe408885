"""Which runner an installation gets, and what it does while Temporal is away."""

import asyncio
import socket
import subprocess
import sys

import pytest

from council_bot.cli.worker import checks, run_worker
from council_bot.settings import Settings
from council_core.domain.debate.summary import Status
from council_core.services.journal import LEASE
from tests.adapters.runners.cluster import MISSING, Temporal, has_programs
from tests.refusals import refused

working = pytest.importorskip("council_adapters.runners.temporal_worker", exc_type=ImportError)

OPEN_AND_LIST_IMPORTS = """
import asyncio, sys
from council_bot.settings import Settings
from council_bot.wiring import open_installation

async def main():
    settings = Settings(
        council_database_url=sys.argv[1], council_embedding_model="none"
    )
    async with open_installation(settings, environ={}) as installation:
        assert installation.runner is installation.local
        print(*sys.modules)

asyncio.run(main())
"""


@pytest.fixture
def deaf_address():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def test_one_process_on_sqlite_imports_nothing_of_the_rest(sqlite_url):
    command = [sys.executable, "-c", OPEN_AND_LIST_IMPORTS, sqlite_url]
    imported = set(subprocess.check_output(command, text=True).split())

    assert "council_adapters.runners.local" in imported
    assert not imported & {"temporalio", "psycopg", "council_storage.postgres.notify"}


@pytest.mark.parametrize(
    "address", ["127.0.0.1", "http://127.0.0.1:7233", "127.0.0.1:0", "127.0.0.1:70000", ":7233"]
)
async def test_a_malformed_address_is_refused(open_room, address):
    with refused(match="COUNCIL_TEMPORAL_ADDRESS must be HOST:PORT"):
        await open_room(templates=True, COUNCIL_TEMPORAL_ADDRESS=address)


async def test_a_worker_without_temporal_says_what_it_needs():
    with refused(match="needs COUNCIL_TEMPORAL_ADDRESS"):
        await run_worker(Settings(), port=0)


async def test_a_workers_port_that_is_taken_is_named(sqlite_url, deaf_address):
    settings = Settings(
        council_database_url=sqlite_url,
        council_embedding_model="none",
        council_temporal_address=deaf_address,
    )
    with refused(match=f"cannot listen on {deaf_address}"):
        await run_worker(settings, port=int(deaf_address.partition(":")[2]))


async def test_doctor_says_when_temporal_is_away(open_room, deaf_address):
    room = await open_room(templates=True, COUNCIL_TEMPORAL_ADDRESS=deaf_address)
    with refused(match=f"Temporal at {deaf_address} is out of reach"):
        await checks(room.installation)


async def test_a_debate_between_workers_keeps_its_place_in_the_queue(open_room, deaf_address):
    room = await open_room(
        templates=True, COUNCIL_TEMPORAL_ADDRESS=deaf_address, COUNCIL_MAX_DEBATES=1
    )
    await room.seat()
    undriven, later = await room.deliberate(), await room.deliberate()
    await room.engine.clock.sleep(LEASE)

    await room.installation.local.start(later)

    debate = await room.until(later, lambda d: d.sitting.queued_behind or d.sitting.started)
    assert not debate.sitting.started
    await room.installation.local.start(undriven)
    assert (await room.ended(later)).status is Status.COMPLETE


@pytest.mark.skipif(not has_programs(), reason=MISSING)
async def test_sqlite_works_too_and_two_databases_keep_apart(open_room, tmp_path):
    temporal = Temporal(tmp_path).start()
    settings = {"templates": True, "COUNCIL_TEMPORAL_ADDRESS": temporal.address}
    try:
        gateway, worker = await open_room(**settings), await open_room(**settings)
        stranger = await open_room(**settings, COUNCIL_DATABASE_URL=f"sqlite:///{tmp_path}/b.db")
        runner = worker.installation.runner
        await gateway.seat()
        debate = await gateway.deliberate()
        chores = asyncio.gather(
            working.work(worker.installation.storage.log, worker.installation.local, runner),
            runner.revive(),
            return_exceptions=True,
        )
        try:
            assert (await gateway.ended(debate)).status is Status.COMPLETE
            assert [c.health for c in await checks(gateway.installation)] == ["good"]
            assert "no worker" in (await checks(stranger.installation))[0].text
        finally:
            chores.cancel()
            await asyncio.wait([chores])
            chores.exception()
    finally:
        temporal.kill()

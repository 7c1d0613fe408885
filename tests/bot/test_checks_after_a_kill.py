import json
from asyncio.subprocess import DEVNULL

from council_core.debate.driver import drive
from tests.scripts import hold_views
from tests.serving import start_council


async def test_no_finished_check_runs_again(tmp_path, sqlite_url, open_room, model, searxng):
    hold_views(model)
    search = [{"kind": "search", "request": "support price"}]
    model.on("turn", member="Alice", always=True).answer(checks=search)
    speaking = model.on("turn", member="Alice", when=lambda c: 'id="C1' in c.prompt).hold(
        before_headers=True
    )
    room = await open_room(COUNCIL_SEARCH_PROVIDER="searxng")
    await room.seat()
    env = model.env() | searxng.env() | {"COUNCIL_DATABASE_URL": sqlite_url}
    arguments = ("deliberate", "Ship?", "--council", "Board", "--rounds", "0", "--json")
    process = await start_council(tmp_path, *arguments, env=env, stdin=DEVNULL)
    debate_id = json.loads(await process.stdout.readline())["debateId"]
    await speaking.reached(timeout=90)

    process.kill()
    await process.communicate()
    room.engine.clock.skip(60)  # Its lease runs out.
    await drive(room.engine, debate_id)

    debate = await room.ended(debate_id)
    assert debate.brief
    assert debate.checks_made == 1
    assert searxng.queries == ["support price"]

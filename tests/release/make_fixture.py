"""Writes what a release's users might have stored, for every later release to open.

Run once for each release: python -m tests.release.make_fixture
"""

import asyncio
import json
from importlib.metadata import version
from pathlib import Path

from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.commands.actions import perform
from council_core.conversation.uploads import Upload
from council_core.presentation.wire.stream import follow
from tests import samples
from tests.room import Room, caller
from tests.scripts import WAIT, hold_views, in_round, tag_of
from tests.standins.models import Failure, ModelStandin

STORED = Path(__file__).with_name("stored")
POLICY = "We never ship on a Friday after noon."


async def readings(room, finished):
    """What programs can read of it. Later releases may add to this, but not change it."""
    councils = (await perform(room.context(), {"action": "list_councils"}))["metadata"]["councils"]
    asked = ({"action": "get_council", "councilId": each["id"]} for each in councils)
    return {
        "councils": [(await perform(room.context(), each))["metadata"] for each in asked],
        "export": json.loads(
            (await room.run("export", debate=finished, format="json")).file.content
        ),
        "events": [event.to_json() async for event in follow(room.app.debates, finished)],
    }


async def fill(room, model):
    await room.run("config", caller(admin=True), debate_cap=1.5, pace=0)
    await room.run("role", name="Data Steward", brief="Ask who owns the data.")
    await room.run("learn", file=Upload.of("policy.pdf", samples.pdf(["Contents", POLICY])))
    await room.run("create", name="Jury", topic="Anything", preset="panel")
    await room.seat(voting="confidence")
    await room.run("add", name="Dee", role="data steward", perspective="données", weight=1.5)

    hold_views(model)
    model.on("turn", member="Dee", when=in_round(1)).fail(Failure.TOO_LONG)
    probe = {"kind": "probe", "text": "How many?"}
    model.on("review").answer(interventions=lambda call: [probe | {"member": tag_of("Bob")(call)}])
    held = model.on("turn", member="Carol", when=in_round(2)).hold()
    quoted = [{"ref": "E1", "quote": "load test failed"}]
    model.on(
        "turn", member="Bob", when=lambda call: "E1" in call.prompt.partition("<source")[2]
    ).answer(answer=WAIT, changed_by="E1", sources=quoted)
    model.on("ballot", member="Carol").answer(error_in=tag_of("Bob"), error="He counts it twice.")
    model.on("brief").answer(risks=["A rollback"], next_steps=["Retest"], would_change=["A pass"])
    finished = await room.deliberate(by=caller(paced=True), rounds=1)
    await held.reached()
    await room.run("evidence", text="The load test failed.", file=Upload.of("run.txt", b"p99 9 s"))
    await room.ended(finished)
    await room.run("ask", member="Carol", question="Why wait?")
    await room.run("outcome", debate=finished, result=WAIT)
    vote = await room.run("vote", proposal="Freeze features")
    await room.run("cast", **vote.buttons[1].options)

    held = model.on("turn", member="Alice", when=in_round(2)).hold()
    running = await room.deliberate("Should we hire a release manager?", rounds=1)
    await held.reached()
    await room.until(running, lambda debate: debate.latest_round.thinking == ["alice"])
    ids = {
        "finished": finished,
        "running": running,
        "proposal": vote.buttons[0].options["proposal"],
    }
    return ids | {"readings": await readings(room, finished)}


async def main():
    folder = STORED / version("council-bot")
    folder.mkdir(parents=True)
    async with ModelStandin() as model:
        settings = Settings(
            _env_file=None,
            council_database_url=f"sqlite:///{folder}/council.db",
            council_embedding_model="none",
            council_pace=0,
            **{name.lower(): value for name, value in model.env().items()},
        )
        async with open_installation(settings, environ={}) as installation:
            expected = await fill(Room(installation), model)
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    asyncio.run(main())

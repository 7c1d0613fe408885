"""Writes what a release's users might have stored, for every later release to open.

Run once for each release: python -m tests.release.make_fixture
"""

import asyncio
import json
import tomllib
from pathlib import Path

from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.commands.actions import perform
from council_core.conversation.uploads import Upload
from council_core.presentation.wire.stream import follow
from tests import samples
from tests.marked import erased, marked
from tests.room import Room, caller
from tests.scripts import SHIP, WAIT, asking, hold_views, in_round, tag_of
from tests.standins.models import Failure, ModelStandin

STORED = Path(__file__).with_name("stored")
POLICY = "We never ship on a Friday after noon."
COSTS = {"Sheet1": [["item", "amount"], ["hosting", 1200], ["support", 534]]}
TOTAL = 'sum(row["amount"] for row in tables["costs.xlsx/Sheet1"])'
SECRET = marked(1)
PLANNER = caller(channel="plans")


async def record(room, debate):
    """What programs can read of a debate. Later releases may add to this, but not change it."""
    exported = await room.run("export", debate=debate, format="json")
    return {
        "export": json.loads(exported.file.content),
        "events": [event.to_json() async for event in follow(room.app.debates, debate)],
    }


async def readings(room, finished):
    councils = (await perform(room.context(), {"action": "list_councils"}))["metadata"]["councils"]
    asked = ({"action": "get_council", "councilId": each["id"]} for each in councils)
    found = [(await perform(room.context(), each))["metadata"] for each in asked]
    return {"councils": found} | await record(room, finished)


async def checked_and_decided(room, model):
    """It computes on a table, Ben backs the loser, and he owns the decision and its review."""
    await room.run("learn", file=Upload.of("costs.xlsx", samples.xlsx(COSTS)))
    computing = model.on("turn", always=True).answer(checks=asking("compute", TOTAL, subject="Sum"))
    writing = model.on("brief").hold(before_headers=True)
    writing.answer(summary="It costs $1,734 (C1).", reasons=["It is cheap"], terms=["For a year"])
    debate = await room.deliberate("Can we afford hosting and support?", PLANNER, rounds=0)
    await writing.reached()
    await room.run("back", caller("Ben"), debate=debate, option=WAIT)
    writing.release()
    await room.ended(debate)
    computing.remove()
    await room.run("decide", debate=debate, option=SHIP, when="in 6 weeks", owner="Ben")
    await room.run("accept", caller("Ben"), debate=debate)
    return debate


async def in_spanish(room, model):
    options = ["Mudarse", "Quedarse"]
    model.on("frame").answer(language="es", options=options)
    rules = [
        model.on("turn", always=True).answer(
            answer=options[0], reasoning="El año será más barato."
        ),
        model.on("ballot", always=True).answer(choice=options[0]),
    ]
    debate = await room.decide("¿Nos mudamos de oficina?", PLANNER, rounds=0)
    for rule in rules:
        rule.remove()
    return debate.id


async def with_words_erased(room, model):
    debate = (await room.decide("Should we change vendor?", PLANNER, rounds=0)).id
    model.on("turn", member="Bob").answer(reasoning=f"Their password is {SECRET}, I hear.")
    await room.run("evidence", PLANNER, debate=debate, text=f"The 2 passwords are {SECRET}.")
    await room.until(debate, lambda state: state.admitted and not state.running)
    await room.run("withdraw", PLANNER, debate=debate, number=1)
    await erased(room)
    return debate


async def fill_with_what_0_2_added(room, model):
    """In a channel of its own. Returns each debate's id and record, by what it is there for."""
    await room.run("use", PLANNER, council="Board")
    ids = {
        "decided": await checked_and_decided(room, model),
        "quick": (await room.run("quick", PLANNER, question="Close on Mondays?")).debate,
        "spanish": await in_spanish(room, model),
        "erased": await with_words_erased(room, model),
    }
    return {name: {"id": each} | await record(room, each) for name, each in ids.items()}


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
    records = await fill_with_what_0_2_added(room, model)

    held = model.on("turn", member="Alice", when=in_round(2)).hold()
    running = await room.deliberate("Should we hire a release manager?", rounds=1)
    await held.reached()
    await room.until(running, lambda debate: debate.latest_round.thinking == ["alice"])
    ids = {
        "finished": finished,
        "running": running,
        "proposal": vote.buttons[0].options["proposal"],
    }
    return ids | {"readings": await readings(room, finished), "records": records}


async def main():
    project = tomllib.loads((STORED.parents[2] / "pyproject.toml").read_text())["project"]
    folder = STORED / project["version"]
    folder.mkdir(parents=True)
    async with ModelStandin() as model:
        settings = Settings(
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

"""Files shown whole or in order, and the tables that a debate can compute on."""

import re

import pytest
from sqlalchemy import delete, func, select, update

from council_core.conversation.uploads import Upload
from council_core.debate.prompting.sources import PromptSources
from council_storage.knowledge.tables import UNREAD, documents, row_blocks
from tests.refusals import refused
from tests.room import caller


def spending(rows, name="spend.csv"):
    lines = (f"Vendor {n},{'SaaS' if n % 3 else 'Travel'},{n}.25" for n in range(rows))
    return Upload.of(name, "\n".join(["vendor,category,amount", *lines]).encode())


def vendors_in(prompt):
    return [int(number) for number in re.findall(r"\| Vendor (\d+) \|", prompt)]


async def tables_of(room, debate):
    return (await PromptSources.gather(room.engine, debate)).tables


async def sizes(room, debate):
    code = "{name: len(rows) for name, rows in tables.items()}"
    return await room.engine.sandbox.compute(code, await tables_of(room, debate))


@pytest.fixture
async def plain(open_room):
    room = await open_room(templates=True)
    await room.seat()
    return room


async def test_a_file_that_fits_is_shown_whole_and_in_order_to_every_call(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=64_000)
    await room.seat()
    debate = await room.decide("What did SaaS cost?", file=spending(300), rounds=0)

    assert all(vendors_in(call.prompt) == list(range(300)) for call in model.calls)
    assert 'tables["spend.csv"] has 300 rows' in model.calls[0].prompt
    assert '"category": 300 texts ["Travel", "SaaS"]' in model.calls[0].prompt
    assert "CAVEAT.read_in_part" not in {each.key for each in debate.brief.caveats}


@pytest.mark.parametrize(
    "limit", [{"COUNCIL_MODEL_WINDOW": 8192}, {"COUNCIL_TOKENS_PER_DOLLAR": 100_000}]
)
async def test_a_file_over_the_window_or_the_budget_is_in_order_with_gaps(open_room, model, limit):
    room = await open_room(**{"COUNCIL_MODEL_WINDOW": 64_000} | limit)
    await room.seat()
    await room.decide("Should we drop Vendor 550?", file=spending(600), rounds=0)

    prompt = model.calls_for("turn")[0].prompt
    shown = vendors_in(prompt)
    assert shown == sorted(shown)
    assert 550 in shown
    runs = [run for part in prompt.split("[… not shown …]") if (run := vendors_in(part))]
    assert len(runs) > 1
    assert all(run == list(range(run[0], run[-1] + 1)) for run in runs)
    assert "Only some rows of E0, spend.csv are shown" in prompt


async def test_a_large_table_is_sampled_and_computed_on_whole(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=200_000)
    await room.seat()
    code = 'sum(row["amount"] for row in tables["spend.csv"])'
    model.on("frame").answer(checks=[{"kind": "compute", "request": code}])
    debate = await room.decide("Should we drop Vendor 4321?", file=spending(5000), rounds=0)

    prompt = model.calls_for("turn")[0].prompt
    assert 'tables["spend.csv"] has 5000 rows' in prompt
    assert '["Vendor 4999","SaaS",4999.25]' in prompt
    assert 4321 in vendors_in(prompt)
    assert len(vendors_in(prompt)) < 150
    assert debate.checks[1].value == "12498750.0"
    assert "CAVEAT.read_in_part" not in {each.key for each in debate.brief.caveats}


async def test_a_large_table_of_short_rows_is_not_sent_whole_with_every_call(open_room, model):
    room = await open_room(COUNCIL_MODEL_WINDOW=200_000)
    await room.seat()
    rows = "\n".join(["n,usd", *(f"{n},7" for n in range(2600))])
    await room.decide(file=Upload.of("short.csv", rows.encode()), rounds=0)

    assert 0 < model.calls_for("turn")[0].prompt.count("| 7 |") < 1300


async def test_the_newest_file_keeps_its_name_and_a_withdrawn_one_is_gone(plain):
    await plain.run("learn", file=spending(1))
    [taught] = await plain.engine.knowledge.documents(caller().place)
    debate = await plain.decide(file=spending(2), rounds=0)
    await plain.run("evidence", text="Corrected.", file=spending(3), debate=debate.id)
    debate = await plain.ended(debate.id)

    expected = {"spend.csv": 3, "spend.csv (E0)": 2, f"spend.csv ({taught.id})": 1}
    assert await sizes(plain, debate) == str(expected)
    debate.evidence[1].withdrawn = True
    assert await sizes(plain, debate) == str({"spend.csv": 2, f"spend.csv ({taught.id})": 1})


async def test_a_follow_up_has_the_earlier_tables_and_a_private_channel_keeps_its_own(room):
    board = caller(channel="board", private_to="board")
    await room.seat({"Alice": "analyst"}, board)
    await room.run("learn", board, file=spending(1, "pay.csv"))
    await room.decide(by=board, file=spending(2, "bonus.csv"), rounds=0)

    follow_up = await room.decide(by=board, rounds=0)
    assert await sizes(room, follow_up) == str({"bonus.csv": 2, "pay.csv": 1})
    assert await sizes(room, await room.decide(rounds=0)) == "{}"


async def test_a_debate_on_a_quick_answer_keeps_its_tables_when_that_is_erased(plain):
    quick = (await plain.run("quick", question="What did SaaS cost?", file=spending(4))).debate
    debate = await plain.ended((await plain.run("debate_this", answer=quick)).debate)
    await plain.engine.knowledge.forget_debate(caller().place.workspace, quick)

    assert await sizes(plain, debate) == str({"spend.csv": 4})


async def test_forgetting_a_file_erases_its_rows(plain):
    debate = await plain.decide(file=spending(4), rounds=0)
    tables = await tables_of(plain, debate)
    await plain.engine.knowledge.forget_debate(caller().place.workspace, debate.id)

    database = plain.installation.storage.database
    assert await database.value(select(func.count()).select_from(row_blocks)) == 0
    with refused("COMPUTE_FAILED", match="spend.csv has been erased"):
        await plain.engine.sandbox.compute('tables["spend.csv"]', tables)


async def test_a_spreadsheet_from_before_tables_is_read_again_from_its_original(plain):
    await plain.run("learn", file=spending(4))
    database = plain.installation.storage.database
    await database.change(delete(row_blocks))
    await database.change(update(documents).values(outlines=UNREAD))

    assert await sizes(plain, await plain.decide(rounds=0)) == str({"spend.csv": 4})

import asyncio
import sys

import pytest

from council_core.commands import COMMANDS
from council_core.domain.debate.summary import Status
from tests.room import caller

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")
server_for = pytest.importorskip("council_adapters.mcp.server").server_for

QUESTION = {"question": "Should we ship on Friday?"}


def text(result):
    return result.content[0].text


def process(sqlite_url, folder):
    env = {"COUNCIL_DATABASE_URL": sqlite_url, "COUNCIL_EMBEDDING_MODEL": "none"}
    command = {"command": sys.executable, "args": ["-m", "council_bot", "mcp"]}
    return mcp.StdioServerParameters(**command, env=env, cwd=folder)


async def test_the_official_client_runs_a_debate_over_stdio(sqlite_url, tmp_path):
    progress = []

    async def note(done, total, message):
        progress.append((done, message))

    async with mcp.Client(process(sqlite_url, tmp_path), mode="legacy") as client:
        tools = (await client.list_tools()).tools
        result = await client.call_tool("deliberate", QUESTION, progress_callback=note)
        revised = await client.call_tool("evidence", {"text": "The load test failed."})
        exported = await client.call_tool("export", {})

    assert [tool.name for tool in tools] == [c.name for c in COMMANDS.values() if c.listed]
    assert not result.is_error
    debate = result.structured_content
    assert debate["state"] == "COMPLETE"
    assert debate["brief"]["recommendation"] in text(result)
    assert debate["debateId"] in text(result)
    assert "not advice" in text(result)
    steps = [done for done, message in progress if message]
    assert len(steps) > 1
    assert steps == sorted(set(steps))
    assert text(revised).startswith("Taken as **E1**")
    assert revised.structured_content["state"] == "COMPLETE"
    assert "The load test failed." in text(exported)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_cancelling_the_call_stops_the_debate(room, model, mode):
    held = model.on("turn", always=True).hold()

    async with mcp.Client(server_for(room.app), mode=mode) as client:
        calling = asyncio.create_task(client.call_tool("deliberate", QUESTION))
        call = await held.reached()
        [debate] = await room.context().stores.debates.search(caller().place)
        calling.cancel()

        assert (await room.ended(debate.id)).status is Status.STOPPED
        await model.until(lambda: call.cancelled)


async def test_a_debate_that_ends_without_a_brief_is_an_error(room, model):
    held = model.on("turn", always=True).hold()

    async with mcp.Client(server_for(room.app)) as client:
        calling = asyncio.create_task(client.call_tool("deliberate", QUESTION))
        await held.reached()
        await client.call_tool("stop", {})
        result = await calling

    assert result.is_error
    assert text(result).startswith("DEBATE_STOPPED")


async def test_schemas_come_from_the_options_and_offer_no_file(open_room):
    room = await open_room(templates=True)

    async with mcp.Client(server_for(room.app)) as client:
        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}

    assert schemas["add"]["required"] == ["name", "role", "perspective"]
    assert schemas["deliberate"]["properties"]["rounds"]["maximum"] == 2
    assert "weighted" in schemas["create"]["properties"]["voting"]["enum"]
    assert not [name for name, schema in schemas.items() if "file" in schema["properties"]]


async def test_refusals_name_their_code_and_deleting_asks_first(open_room):
    room = await open_room(templates=True)
    member = {"name": "Al", "role": "critic", "perspective": "cost", "model": "openai/dear"}
    refusals = [
        ("deliberate", {}, "MISSING_QUESTION"),
        ("learn", {"file": "notes.txt"}, "UNKNOWN_OPTION"),
        ("add", member, "MODEL_NOT_ALLOWED"),
        ("pause", {}, "UNKNOWN_COMMAND"),
    ]
    councils = room.context().stores.councils

    async with mcp.Client(server_for(room.app)) as client:
        await client.call_tool("create", {"name": "Board", "topic": "Releases"})
        for name, arguments, code in refusals:
            result = await client.call_tool(name, arguments)
            assert (result.is_error, text(result).partition(":")[0]) == (True, code)

        assert "`yes`" in text(await client.call_tool("delete", {}))
        assert await councils.count() == 1
        await client.call_tool("delete", {"yes": True})
        assert await councils.count() == 0

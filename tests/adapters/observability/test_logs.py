import asyncio
import contextlib
import json
import logging
import sys
import warnings

import aiohttp
import discord
import pytest
import sqlalchemy
from aiohttp import web
from aiohttp.test_utils import TestServer
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from council_bot.telemetry import observed
from council_core.errors import CouncilError
from tests.standins.models import Failure

TEXT = "Zanzibar"
SECRET = "quokka" * 12
ours = logging.getLogger("council_core.example")


def lines(capsys):
    written = capsys.readouterr().err
    assert TEXT not in written
    assert "quokka" not in written
    return [json.loads(line) for line in written.splitlines()]


@pytest.fixture
async def refusing_platform():
    async def refuse(request):
        body = {"ok": False, "error": TEXT, "message": f"Cannot post {TEXT}"}
        return web.json_response(body, status=400)

    app = web.Application()
    app.router.add_route("*", "/{path:.*}", refuse)
    async with TestServer(app) as server:
        yield str(server.make_url("/api"))


async def test_a_debate_is_logged_by_its_ids_alone(settings, open_room, model, capsys):
    model.on("turn", always=True).answer(reasoning=f"{TEXT} is far.", answer=TEXT)
    model.on("turn", member="Bob").fail(Failure.BAD_KEY)  # The provider repeats the key.
    with observed(settings(council_log_level="debug")) as observer:
        room = await open_room(observer=observer, COUNCIL_API_KEY=SECRET)
        await room.seat({TEXT: "analyst", "Bob": "optimist", "Carol": "critic"})
        debate = await room.decide(f"Move to {TEXT}?", rounds=0)
        await room.run("evidence", text=f"{TEXT} is warm.")
        await room.ended(debate.id)

    told = [line for line in lines(capsys) if line.get("debate") == debate.id]
    assert {"debate opened", "reopened", "brief written"} <= {line["event"] for line in told}
    assert [line["cause"] for line in told if line["event"] == "member absent"] == ["bad_key"]
    assert told[0]["person"] == "ann"


async def test_discord_logs_no_webhook_token(
    settings, refusing_platform, monkeypatch, caplog, capsys
):
    monkeypatch.setattr(discord.http.Route, "BASE", refusing_platform)
    caplog.set_level(logging.DEBUG, "discord")
    with observed(settings()):
        async with aiohttp.ClientSession() as session:
            with pytest.raises(discord.HTTPException) as refused:
                await discord.Webhook.partial(1, SECRET, session=session).send(TEXT)
        ours.error("post failed: %s", refused.value, exc_info=refused.value)

    assert SECRET in caplog.text
    *theirs, last = lines(capsys)
    assert any(line["event"].endswith("status code 400") for line in theirs)
    assert last["event"].startswith("post failed: discord.errors.HTTPException: status 400")


async def test_slack_logs_no_message(settings, refusing_platform, caplog, capsys):
    caplog.set_level(logging.DEBUG, "slack_sdk")
    client = AsyncWebClient(SECRET, base_url=f"{refusing_platform}/")
    with observed(settings()), pytest.raises(SlackApiError):
        await client.chat_postMessage(channel="C1", text=TEXT)

    assert TEXT in caplog.text
    assert any(line["event"].startswith("Sending a request") for line in lines(capsys))


def test_an_exception_keeps_its_causes_and_loses_its_words(settings, caplog, capsys):
    insert = sqlalchemy.text("INSERT INTO nowhere VALUES (:text)")
    with observed(settings()), sqlalchemy.create_engine("sqlite://").connect() as connection:
        try:
            connection.execute(insert, {"text": TEXT})
        except sqlalchemy.exc.OperationalError as error:
            group = ExceptionGroup(
                TEXT, [error, CouncilError("NO_MEMBERS", TEXT), OSError(28, TEXT)]
            )
            ours.error("step failed", exc_info=group, extra={"debate": "abc"})

    assert f"parameters: ('{TEXT}',)" in caplog.text
    [line] = lines(capsys)
    assert line["debate"] == "abc"
    for kept in ("sqlite3.OperationalError", ".do_execute", "NO_MEMBERS", "No space left"):
        assert kept in line["exception"]


def test_warnings_and_the_event_loop_quote_nothing(settings, capsys):
    with observed(settings()), contextlib.closing(asyncio.new_event_loop()) as loop:
        warnings.showwarning(f"Unexpected value {TEXT}", UserWarning, "library.py", 1)
        loop.call_exception_handler(
            {"message": "Failed", "task": TEXT, "exception": KeyError(TEXT)}
        )

    assert [line["logger"] for line in lines(capsys)] == ["py.warnings", "asyncio"]


@pytest.mark.parametrize(
    "slip",
    [
        SECRET,
        "quokka-from-the-environment",
        "postgresql://council:quokka@db/council",
        "https://discord.com/api/webhooks/1/quokka",
        "xoxb-123-quokka-of-another-workspace",
    ],
)
def test_a_secret_that_we_let_slip_is_hidden(settings, monkeypatch, capsys, slip):
    monkeypatch.setenv("GROQ_API_KEY", "quokka-from-the-environment")
    with observed(settings(discord_token=SECRET)):
        ours.warning("cannot use %s", slip, extra={"given": slip})

    [line] = lines(capsys)
    assert "[secret]" in line["event"]
    assert "[secret]" in line["given"]


def test_a_terminal_gets_lines_to_read(settings, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with observed(settings(council_log_level="warning")):
        ours.info("too quiet")
        ours.warning("member absent", extra={"debate": "abc"})

    [line] = capsys.readouterr().err.splitlines()
    assert "member absent" in line
    assert "abc" in line
    assert "{" not in line

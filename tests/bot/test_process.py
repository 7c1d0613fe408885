"""What only a real process shows. No model is configured, which keeps each one cheap."""

import asyncio
import json
import os
import socket

import aiohttp
import pytest

from tests.serving import Server, start_council
from tests.standins.discord import DiscordStandin
from tests.standins.slack import SlackStandin

IMPORTS = {"PYTHONPROFILEIMPORTTIME": 1}


def imported(profile):
    return {line.rpartition("|")[2].strip() for line in profile.decode().splitlines()}


class OnScreen:
    """`council` in a pseudo-terminal."""

    @classmethod
    async def start(cls, folder, *arguments, **env):
        self = cls()
        self.keys, theirs = pytest.importorskip("pty").openpty()
        self.shown, self._reader = b"", asyncio.StreamReader()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        env |= {"TERM": "xterm-256color", "NO_COLOR": ""}
        self.process = await start_council(folder, *arguments, env=env, **streams)
        self._theirs = theirs
        asyncio.get_running_loop().add_reader(self.keys, self._read)
        return self

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        asyncio.get_running_loop().remove_reader(self.keys)
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()
        os.close(self.keys)
        os.close(self._theirs)

    async def until(self, text):
        self.shown += await asyncio.wait_for(self._reader.readuntil(text.encode()), 60)

    def _read(self):
        self._reader.feed_data(os.read(self.keys, 65_536))


async def test_help_loads_neither_the_table_nor_pydantic(tmp_path):
    process = await start_council(tmp_path, "--help", env=IMPORTS)
    shown, profile = await process.communicate()

    assert b"deliberate  Debate a question" in shown
    assert "typer" in imported(profile)
    assert not imported(profile) & {"council_core.commands", "pydantic", "rich", "asyncio"}


async def test_an_ascii_locale_loses_nothing_and_no_heavy_library_loads(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": 0, "PYTHONCOERCECLOCALE": 0}
    model = {"COUNCIL_MODEL": "openai/local", "COUNCIL_API_BASE": "http://127.0.0.1:9"}
    env = ascii_only | model | IMPORTS
    process = await start_council(tmp_path, "create", "Café 中", "Menus", env=env)
    shown, profile = await process.communicate()

    assert (process.returncode, shown.splitlines()[0]) == (0, b"Cafe ?")
    assert "sqlalchemy" in imported(profile)
    assert not imported(profile) & {"litellm", "discord", "slack_bolt", "slack_sdk", "fastapi"}
    assert not imported(profile) & {"aiohttp", "numpy", "pgvector", "psycopg"}

    # Each answer comes while the input is still open.
    action = await start_council(tmp_path, "action", env=ascii_only)
    action.stdin.write(b'{"action": "list_councils"}\n')
    answer = json.loads(await action.stdout.readline())
    await action.communicate(b"")
    assert answer["metadata"]["councils"][0]["name"] == "Café 中"


async def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    process = await start_council(tmp_path, "deliberate", "Ship on Friday?", stdout=writer)
    os.close(writer)

    assert await process.stderr.read() == b""
    assert await process.wait() == 1


async def test_a_person_types_evidence_and_stops(tmp_path):
    starting = OnScreen.start(tmp_path, "deliberate", "Ship on Friday?", COUNCIL_PACE=60)
    async with await starting as screen:
        await screen.until("· template")
        os.write(screen.keys, b"The load test failex\x7fd\r")
        await screen.until("✗ Round 1 withdrawn")
        await screen.until("The load test failed")
        await screen.until("Round 1 again")
        os.write(screen.keys, b"good point\r")
        await screen.until("not evidence; enter !")
        os.write(screen.keys, b"!\r")
        await screen.until("E2")
        os.write(screen.keys, b"\x03")
        await screen.until("What was said stays")

        assert await screen.process.wait() == 130
        assert b"\x1b[1;3" in screen.shown  # bold, in a colour


async def test_serve_says_what_is_on_and_drains_on_sigterm(tmp_path):
    async with Server(tmp_path) as server, aiohttp.ClientSession() as client:
        async with client.get(f"{server.url}/healthz") as response:
            assert response.status == 200

        assert await server.terminate() == 0
    for said in (server.url, "COUNCIL_MODEL", "DISCORD_TOKEN", "SLACK_BOT_TOKEN"):
        assert said in server.output
    assert "#token=ey" not in server.output
    assert "Traceback" not in server.output


async def test_serve_shows_a_person_the_sign_in_link(tmp_path):
    async with await OnScreen.start(tmp_path, "serve", COUNCIL_HTTP_PORT=0) as screen:
        await screen.until("Council is running")

    assert b"/#token=ey" in screen.shown
    assert b":0/" not in screen.shown


async def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        env = {"COUNCIL_HTTP_PORT": busy.getsockname()[1]}
        process = await start_council(tmp_path, "serve", env=env)
        shown, complaint = await process.communicate()

    assert (process.returncode, shown) == (1, b"")
    assert b"CANNOT_LISTEN" in complaint
    assert b"COUNCIL_HTTP_PORT" in complaint


async def test_a_platform_that_is_slow_to_answer_does_not_hold_up_the_other(tmp_path):
    async with DiscordStandin(time_scale=1) as discord, SlackStandin() as slack:
        discord.faults.rate_limit(lambda _: True, retry_after=1)
        async with Server(tmp_path, discord.env() | slack.env()):
            refused, retried, *_ = discord.calls

    assert refused.status == 429
    assert slack.calls[0].at < retried.at


async def test_a_start_that_one_platform_refuses_ends_with_its_fix(tmp_path):
    async with DiscordStandin() as discord, SlackStandin() as slack:
        env = discord.env() | slack.env() | {"SLACK_BOT_TOKEN": "xoxb-wrong"}
        process = await start_council(tmp_path, "serve", env=env)
        _, complaint = await process.communicate()

    assert process.returncode == 1
    assert "SLACK_BOT_TOKEN" in complaint.decode()
    assert "Traceback" not in complaint.decode()

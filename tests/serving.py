"""The real `council` command, in a process of its own.

async with Server(tmp_path, model.env() | discord.env()) as server:
    ...  # server.url answers, and the platforms have been started
    await server.kill()
    await server.start()  # again, on the same port and database
    assert await server.terminate() == 0
"""

import asyncio
import os
import socket
import sys
from asyncio.subprocess import DEVNULL, PIPE, STDOUT
from contextlib import suppress

COUNCIL = (sys.executable, "-m", "council_bot")
READY = "Council is running."
PATIENCE = 90

_SETTINGS = ("COUNCIL_", "DISCORD_", "SLACK_", "OTEL_")


def environment(folder, given=None):
    """With its data in `folder`, no waits, and no setting or key of this machine."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not (name.startswith(_SETTINGS) or name.endswith("_API_KEY"))
    }
    ours = {"COUNCIL_DATA_DIR": folder, "COUNCIL_EMBEDDING_MODEL": "none", "COUNCIL_PACE": 0}
    return inherited | {name: str(value) for name, value in (ours | (given or {})).items()}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


async def start_council(folder, *arguments, env=None, stdin=PIPE, stdout=PIPE, stderr=PIPE):
    """It runs in `folder`, so that no developer's .env is read."""
    return await asyncio.create_subprocess_exec(
        *COUNCIL,
        *arguments,
        cwd=folder,
        env=environment(folder, env),
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        limit=2**22,
    )


class Server:
    """`council serve` on a free port. `output` is all that it has printed, on both streams."""

    def __init__(self, folder, env=None):
        self.folder = folder
        self.env = {"COUNCIL_HTTP_PORT": free_port(), **(env or {})}
        self.port = int(self.env["COUNCIL_HTTP_PORT"])
        self.url = f"http://127.0.0.1:{self.port}"
        self.output = ""
        self.process = None

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def start(self):
        """Returns once it is up. Fails, with what it printed, if it ends first."""
        self.output, self._printed = "", asyncio.Event()
        self.process = await start_council(
            self.folder, "serve", env=self.env, stdin=DEVNULL, stderr=STDOUT
        )
        self._reading = asyncio.create_task(self._read())
        try:
            await self.printed(READY)
        except BaseException:
            await self.kill()
            raise

    async def printed(self, text):
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while text not in self.output and not self.process.stdout.at_eof():
                    await self._printed.wait()
                    self._printed.clear()
        assert text in self.output, f"council serve never printed {text!r}:\n{self.output}"

    async def terminate(self):
        """SIGTERM. Returns its exit status."""
        self.process.terminate()
        return await self._ended()

    async def kill(self):
        with suppress(ProcessLookupError):
            self.process.kill()
        await self._ended()

    async def run(self, *arguments):
        """Another `council` command on the same installation. Returns what it printed."""
        other = await start_council(self.folder, *arguments, env=self.env, stdin=DEVNULL)
        printed, complaint = await other.communicate()
        assert other.returncode == 0, complaint.decode()
        return printed.decode()

    async def _ended(self):
        async with asyncio.timeout(PATIENCE):
            await self._reading
            return await self.process.wait()

    async def _read(self):
        while line := await self.process.stdout.readline():
            self.output += line.decode(errors="replace")
            self._printed.set()
        self._printed.set()

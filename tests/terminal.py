"""The `council` command in the test's own process, with real pipes for its streams."""

import io
import json
import os
from dataclasses import dataclass

import pytest

from council_bot.cli.main import run


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def code(self):
        assert self.status != 0
        return self.err.partition(":")[0]


@pytest.fixture
def pipe_in():
    """Call it to put a new pipe on standard input. It gives the end to write to."""
    before, opened = os.dup(0), []

    def open_pipe():
        reader, writer = os.pipe()
        os.dup2(reader, 0)
        os.close(reader)
        opened.append(io.FileIO(writer, "w"))
        return opened[-1]

    yield open_pipe
    for each in opened:
        each.close()
    os.dup2(before, 0)
    os.close(before)


@pytest.fixture
def council(sqlite_url, tmp_path, monkeypatch, capfd, pipe_in):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("COUNCIL_DATABASE_URL", sqlite_url)
    monkeypatch.setenv("COUNCIL_EMBEDDING_MODEL", "none")

    def run_council(*arguments, stdin=b""):
        with pipe_in() as pipe:
            pipe.write(stdin.encode() if isinstance(stdin, str) else stdin)
        return Ran(run(arguments), *capfd.readouterr())

    return run_council

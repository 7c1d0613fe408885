"""Real servers and workers, as processes of our own that can be killed and restarted."""

import asyncio
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

PROGRAMS = ("COUNCIL_TEST_POSTGRES_BIN", "COUNCIL_TEST_TEMPORAL_BIN")
MISSING = f"needs PostgreSQL and Temporal: set {' and '.join(PROGRAMS)}, as .ci/services start does"
READY = "worker is taking debates"


def has_programs():
    return all(map(os.environ.get, PROGRAMS))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(ready, process, log):
    """Another program's start sends no signal, so this one thing is polled."""
    deadline = time.monotonic() + 300
    while not ready():
        assert process.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)


class Process:
    def __init__(self, log, *command, **options):
        self.log = log
        self._command, self._options = [str(part) for part in command], options

    def start(self):
        with self.log.open("w") as output:
            self.process = subprocess.Popen(
                self._command, stdout=output, stderr=output, **self._options
            )
        return self

    def wait_for(self, text, since=0):
        wait_until(lambda: text in self.log.read_text()[since:], self.process, self.log)

    def expect(self, text):
        """A coroutine that waits for this to be logged from now on."""
        return asyncio.to_thread(self.wait_for, text, len(self.log.read_text()))

    def kill(self):
        self.process.kill()
        self.process.wait()


class Council(Process):
    def __init__(self, folder, name, settings, *arguments):
        ours = ("COUNCIL_", "DISCORD_", "SLACK_", "OTEL_")
        env = {
            key: value
            for key, value in os.environ.items()
            if not key.startswith(ours) and not key.endswith("_API_KEY")
        }
        env |= {key: str(value) for key, value in settings.items()}
        command = (sys.executable, "-m", "council_bot", *arguments)
        super().__init__(folder / f"{name}.log", *command, env=env, cwd=folder)

    def token(self):
        command = (*self._command[:3], "token")
        return subprocess.check_output(command, text=True, **self._options).strip()

    def logged(self, field):
        lines = self.log.read_text().splitlines()
        return next(json.loads(line)[field] for line in lines if f'"{field}"' in line)


class Temporal(Process):
    def __init__(self, folder):
        port = free_port()
        self.address = f"127.0.0.1:{port}"
        super().__init__(
            folder / "temporal.log",
            *(os.environ["COUNCIL_TEST_TEMPORAL_BIN"], "server", "start-dev", "--headless"),
            *("--ip", "127.0.0.1", "--port", port, "--db-filename", folder / "temporal.db"),
        )


class Postgres:
    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.url = f"postgresql://council@127.0.0.1:{self._port}/postgres"
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "-U", "council", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [Path(os.environ["COUNCIL_TEST_POSTGRES_BIN"], program), *arguments]
        command += ["-D", self._folder / "data"]
        subprocess.run(command, user=self._user, cwd="/", check=True, stdout=subprocess.DEVNULL)


class Cluster:
    def __init__(self, folder, postgres, temporal, stack, settings):
        self.folder, self.postgres, self.temporal, self._stack = folder, postgres, temporal, stack
        self.model_port = free_port()
        self.workers = {}
        """By model key. Each has its own, so a model call shows which worker made it."""
        self.settings = {
            "COUNCIL_DATABASE_URL": postgres.url,
            "COUNCIL_TEMPORAL_ADDRESS": temporal.address,
            "COUNCIL_DATA_DIR": folder,
            "COUNCIL_MODEL": "openai/local",
            "COUNCIL_API_BASE": f"http://127.0.0.1:{self.model_port}/v1",
            "COUNCIL_EMBEDDING_MODEL": "none",
            "COUNCIL_RATE_LIMIT": 0,
            **settings,
        }

    def run(self, name, *arguments, **settings):
        council = Council(self.folder, name, self.settings | settings, *arguments).start()
        self._stack.callback(council.kill)
        return council

    def living(self):
        return [worker for worker in self.workers.values() if worker.process.poll() is None]

    def staff(self, count=2):
        for _ in range(count - len(self.living())):
            key = f"worker-{len(self.workers) + 1}"
            self.workers[key] = self.run(key, "worker", COUNCIL_API_KEY=key)
        for worker in self.living():
            worker.wait_for(READY)


@contextmanager
def open_cluster(**settings):
    with ExitStack() as stack:
        folder, data = (
            Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="council-")))
            for _ in range(2)
        )
        temporal = Temporal(folder).start()
        stack.callback(temporal.kill)
        postgres = Postgres(data)
        postgres.start()
        stack.callback(postgres.crash)
        yield Cluster(folder, postgres, temporal, stack, settings)

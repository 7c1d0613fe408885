"""A whole installation in the test's own process: a real database, and litellm to a stand-in."""

import asyncio
import os
import time
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from council_adapters.models import litellm_loader
from council_bot.settings import Settings
from council_bot.wiring import open_installation
from council_core.commands import COMMANDS
from council_core.domain.people import LOCAL_WORKSPACE, Caller, Person, Place, Surface
from council_core.ports.clock import Clock
from council_core.presentation.views.thread import thread
from tests.standins.models import ModelStandin
from tests.standins.searxng import SearxngStandin

TRIO = {"Alice": "analyst", "Bob": "optimist", "Carol": "critic"}
_OURS = ("COUNCIL_", "DISCORD_", "SLACK_", "OTEL_")


class FastClock(Clock):
    def __init__(self, speed=10):
        self.speed = speed
        self._start = time.time()
        self._skipped = 0

    def now(self):
        return self._start + (time.time() - self._start) * self.speed + self._skipped

    def monotonic(self):
        return self.now() - self._start

    def skip(self, seconds):
        self._skipped += seconds

    async def sleep(self, seconds):
        await super().sleep(seconds / self.speed)

    def timeout(self, seconds):
        return super().timeout(seconds / self.speed)


def caller(name="Ann", *, admin=False, paced=False, operator=False, **place):
    where = {"surface": Surface.WEB, "workspace": LOCAL_WORKSPACE, "channel": "general"} | place
    person = Person(id=name.lower(), name=name)
    return Caller(person=person, place=Place(**where), admin=admin, paced=paced, operator=operator)


class Room:
    def __init__(self, installation):
        self.installation = installation
        self.app = installation.app
        self.engine = installation.app._engine
        # As if another process were following, so that turns stream whoever watches here.
        self.engine.signals.relays.append(lambda debate, signal: None)

    def context(self, by=None):
        return self.app.context(by or caller())

    async def run(self, command, /, by=None, **options):
        return await COMMANDS[command].run(self.context(by), options)

    async def seat(self, members=TRIO, by=None, **options):
        await self.run("create", by, name="Board", topic="Releases", **options)
        for name, role in members.items():
            await self.run("add", by, name=name, role=role, perspective=f"the {role}'s view")

    async def deliberate(self, question="Should we ship on Friday?", by=None, **options):
        return (await self.run("deliberate", by, question=question, **options)).debate

    async def decide(self, question="Should we ship on Friday?", by=None, **options):
        return await self.ended(await self.deliberate(question, by, **options))

    async def until(self, debate_id, condition):
        async with asyncio.timeout(60):
            with self.engine.signals.watch(debate_id) as watch:
                while not condition(debate := await self.engine.journal.load(debate_id)):
                    await watch.changed()
        return debate

    async def ended(self, debate_id):
        return await self.until(debate_id, lambda debate: not debate.running)

    @asynccontextmanager
    async def maintained(self):
        """As `council serve` keeps it."""
        chores = asyncio.create_task(self.app.maintain())
        try:
            yield
        finally:
            chores.cancel()
            await asyncio.gather(chores, return_exceptions=True)


def transcript(debate):
    return "\n\n".join(f"[{post.speaker.name}]\n{post.view.markdown()}" for post in thread(debate))


@pytest.fixture(autouse=True)
def no_settings_of_the_machine(monkeypatch):
    """A developer's own keys must never reach a test."""
    for name in list(os.environ):
        if (name.startswith(_OURS) and "_TEST_" not in name) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)


@pytest.fixture
async def model():
    async with ModelStandin() as server:
        yield server


@pytest.fixture
async def open_room(sqlite_url, model):
    """Takes settings by their names in the environment. `templates=True` configures no model."""
    async with AsyncExitStack() as stack:

        async def open_(*, templates=False, clock=None, observer=None, **given):
            values = {
                "COUNCIL_DATABASE_URL": sqlite_url,
                "COUNCIL_EMBEDDING_MODEL": "none",
                "COUNCIL_MODEL_TIMEOUT": 600,
                "COUNCIL_PACE": 0,
                "COUNCIL_MAX_QUEUED": 1000,
                **({} if templates else model.env()),
                **given,
            }
            settings = Settings(**{k.lower(): v for k, v in values.items()})
            opening = open_installation(
                settings, environ={}, clock=clock or FastClock(), observer=observer
            )
            return Room(await stack.enter_async_context(opening))

        yield open_


@pytest.fixture
async def room(open_room):
    return await open_room()


@pytest.fixture
async def searxng(monkeypatch):
    """Open the room with `COUNCIL_SEARCH_PROVIDER="searxng"` to use it."""
    await asyncio.to_thread(litellm_loader.load)
    async with SearxngStandin() as server:
        monkeypatch.setenv("SEARXNG_API_BASE", server.url)
        yield server

"""A chat platform's stand-in with the bot on it, in the test's own process."""

import asyncio
import re
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from types import ModuleType

from fastapi import FastAPI

from council_bot.services import discord
from council_core.domain.people import Surface
from tests.room import TRIO, FastClock
from tests.scripts import hold_views
from tests.standins.discord import DiscordStandin

QUESTION = "Should we ship on Friday?"


@dataclass(frozen=True)
class Platform:
    standin: Callable
    service: ModuleType
    persona_post: Callable
    """Whether a call to the stand-in posts a message in a thread."""
    delete_thread: Callable
    """Awaited with a thread and an admin."""
    install: Callable = lambda stage, admin: asyncio.sleep(0)
    """Awaited once a second workspace exists, with its admin, to let the bot into it."""


async def _delete_discord_thread(thread, admin):
    thread.delete()


DISCORD = Platform(
    # Its rate limits run as fast as the room's clock, so a call too many is a refusal.
    standin=lambda: DiscordStandin(time_scale=0.1),
    service=discord,
    persona_post=lambda call: call.name == "execute_webhook",
    delete_thread=_delete_discord_thread,
)


class Stage:
    """`ann` starts things, `ben` is anyone else, and `root` is an admin."""

    def __init__(self, platform, chat, open_room, model):
        self.platform, self.chat, self.model = platform, chat, model
        self._open_room = open_room
        self._running = AsyncExitStack()
        self._clock = FastClock()
        self.space = chat.add_workspace("Acme")
        self.channel = self.space.add_channel("general")
        self.ann, self.ben = self.space.add_person("Ann"), self.space.add_person("Ben")
        self.root = self.space.add_person("Root", admin=True)
        hold_views(model)

    async def start(self, **settings):
        """Again after `stop`, it is a new process on the same database."""
        # One clock, or a fast one would go back in time at the restart.
        self.room = await self._open_room(clock=self._clock, **self.chat.env() | settings)
        installation = self.room.installation
        await installation.models.ready()
        self._running.push_async_callback(installation.local.close)
        service = self.platform.service.running(installation, FastAPI())
        await self._running.enter_async_context(service)
        await self.chat.connected()
        return self

    async def stop(self):
        await self._running.aclose()

    async def seat(self, members=TRIO, channel=None):
        channel = channel or self.channel
        await self.ann.command(channel, "create", name="Board", topic="Releases")
        for name, role in members.items():
            await self.ann.command(channel, "add", name=name, role=role, perspective="delivery")

    async def deliberate(self, question=QUESTION, channel=None, rounds=0, **options):
        """Returns its thread."""
        channel = channel or self.channel
        before = set(channel.messages)
        await self.ann.command(channel, "deliberate", question=question, rounds=rounds, **options)
        card = await self.chat.until(
            lambda: next((m for m in channel.messages if m not in before and m.thread), None)
        )
        return card.thread

    async def held_debate(self, **options):
        """A debate whose first round waits for Carol, with Alice and Bob heard."""
        carol = self.model.on("turn", member="Carol").hold(before_headers=True)
        await self.seat()
        thread = await self.deliberate(**options)
        await carol.reached()
        for name in ("Alice", "Bob"):
            await self.sees(thread, f"{name} speaks", "% sure")
        return thread, carol

    async def sees(self, where, *texts):
        return await self.chat.until(lambda: next(iter(showing(where, *texts)), None))

    async def brief(self, thread, number=1):
        """Once the card has its verdict too, which is the last thing to change."""
        await self.chat.until(lambda: len(showing(thread, "Recommendation", "Cost")) >= number)
        await self.settled()
        return showing(thread, "Recommendation", "Cost")[number - 1]

    async def settled(self):
        """Until every debate has ended, and all of it is shown."""
        log = self.room.engine.storage.log
        surface = self.platform.service.__name__.rpartition(".")[2]
        for debate_id in await log.unsettled(Surface(surface), 0):
            debate = await self.room.ended(debate_id)
            with self.room.engine.signals.watch(debate_id) as watch:
                while (await log.heads([debate_id]))[debate_id].shown < debate.seq:
                    await watch.changed()

    async def debate(self, thread):
        """Its state, by the id on its card."""
        debate_id = re.findall(r"· ([a-z2-9]{10})\b", thread.starter.text)[-1]
        return await self.room.engine.journal.load(debate_id)


def showing(where, *texts):
    return [m for m in where.messages if not m.deleted and all(t in m.text for t in texts)]


def turns(thread):
    """Who has spoken, in order."""
    return [found[1] for m in thread.messages if (found := re.search(r"(\w+) speaks in", m.text))]

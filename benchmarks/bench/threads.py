"""What chat costs as it grows: a flood of long replies, a long queue, and a crowded channel."""

import asyncio
import random
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

from benchmarks.bench.client import PATIENCE, Council, council_serve
from benchmarks.bench.model_server import model_server
from benchmarks.bench.table import Row
from benchmarks.bench.writer import VOCABULARY
from tests.faults.crowd import eventually
from tests.standins.discord import DiscordStandin
from tests.standins.models import ModelStandin
from tests.standins.slack import SlackStandin

PLATFORMS = {
    "Discord": partial(DiscordStandin, time_scale=1),
    "Slack": partial(SlackStandin, rate_limits=True),
}
LONG_REPLY = {"Discord": 1_900, "Slack": 3_900}
"""Characters: nearly the most that each platform lets a person type in one message."""
FEW_REPLIES, MANY_REPLIES, BETWEEN_REPLIES = 20, 200, 0.1
QUEUED, IDLE_SECONDS = 300, 10
IN_A_CHANNEL = 10


@dataclass
class Office:
    """A workspace whose council is the panel, and the server that it talks to."""

    council: Council
    chat: object
    space: object

    async def ask(self, channel, question):
        """Returns the debate's card, once it has a thread. Each is asked by a new person."""
        person = self.space.add_person(f"Asker {time.monotonic_ns()}")
        await person.command(channel, "deliberate", question=question, council="Panel")

        def card():
            return next((m for m in channel.messages if question in m.text and m.thread), None)

        return await _until(card)

    async def time_debate(self, channel, question):
        """Returns the seconds from the command until the card has its verdict, and the posts."""
        asked_at = time.monotonic()
        card = await self.ask(channel, question)
        await _until(lambda: "Details" in card.buttons)
        return time.monotonic() - asked_at, len(card.thread.messages)


async def _until(condition):
    found = await eventually(condition, PATIENCE)
    assert found, "it never happened"
    return found


@asynccontextmanager
async def _office(platform, model_env, **settings):
    async with PLATFORMS[platform]() as chat:
        chat.acknowledge_within = chat.ack_seconds = PATIENCE
        async with council_serve(settings=model_env | chat.env() | settings) as council:
            await chat.connected()
            space = chat.add_workspace("Acme")
            await space.add_person("Ann", admin=True).command(
                space.add_channel("lobby"), "create", name="Panel", topic="Code", preset="panel"
            )
            yield Office(council, chat, space)


@asynccontextmanager
async def _stalled_office(platform, **settings):
    """Its members never finish a turn, so that the model costs nothing."""
    async with ModelStandin() as model:
        model.on("turn", always=True).hold(before_headers=True)
        async with _office(platform, model.env(), COUNCIL_MODEL_TIMEOUT=600, **settings) as office:
            yield office


async def long_replies(platforms=PLATFORMS):
    rows = []
    for platform in platforms:
        async with _stalled_office(platform) as office:
            await _flood(office, 1, LONG_REPLY[platform])  # the first pays for imports
            few, many = [
                await _flood(office, count, LONG_REPLY[platform])
                for count in (FEW_REPLIES, MANY_REPLIES)
            ]
        measure = f"CPU for {MANY_REPLIES} long replies on {platform} ÷ for {FEW_REPLIES}"
        rows.append(Row(measure, many / few, most=12, detail=f"{many:.2f} s and {few:.2f} s"))
    return rows


async def _flood(office, count, length):
    """Returns the CPU that so many people's replies cost, until the last has its receipt."""
    council, dice = office.council, random.Random(count)
    card = await office.ask(office.space.add_channel(f"flood-{count}"), f"Hire {count} people?")
    people = [office.space.add_person(f"Person {count}-{n}") for n in range(count)]
    await council.until_idle()
    before = council.cpu_seconds()
    for number, person in enumerate(people):
        filler = " ".join(dice.choices(VOCABULARY.split(), k=length // 3))
        await person.say(card.thread, f"Region {number} sold 40 units: {filler}"[:length])
        await asyncio.sleep(BETWEEN_REPLIES)
    await _until(lambda: any(f"E{count}" in m.text for m in card.thread.messages if m.from_bot))
    spent = council.cpu_seconds() - before
    await office.space.add_person(f"Admin {count}", admin=True).press(card, "Stop")
    return spent


async def long_queue(queued=QUEUED, **settings):
    async with _stalled_office(
        "Discord", COUNCIL_MAX_DEBATES=1, COUNCIL_MAX_QUEUED=1000, **settings
    ) as office:
        cards = [
            asyncio.create_task(office.ask(office.space.add_channel(f"team-{n}"), f"Hire {n}?"))
            for n in range(queued + 1)
        ]
        cards = await asyncio.gather(*cards)
        await _until(lambda: sum("Queued" in card.text for card in cards) == queued)
        await _until(lambda: all(card.thread.messages for card in cards))
        await office.council.until_idle()
        before = office.council.cpu_seconds()
        await asyncio.sleep(IDLE_SECONDS)
        spent = office.council.cpu_seconds() - before
    detail = f"{spent:.2f} s of CPU in {IDLE_SECONDS} s"
    return [Row(f"{queued} queued debates", 100 * spent / IDLE_SECONDS, 2, "% of a core", detail)]


async def crowded_channel(platforms=PLATFORMS):
    """The platforms run side by side, since these debates spend their time waiting."""
    async with model_server() as models:
        return await asyncio.gather(*(_crowded_channel(each, models) for each in platforms))


async def _crowded_channel(platform, models):
    async with _office(platform, models.env, COUNCIL_PACE=3) as office:
        quiet, busy = office.space.add_channel("quiet"), office.space.add_channel("busy")
        (alone, usual), *crowd = await asyncio.gather(
            office.time_debate(quiet, "Should we rewrite the monolith?"),
            *(
                office.time_debate(busy, f"Should team {n} rewrite the monolith?")
                for n in range(IN_A_CHANNEL)
            ),
        )
    slowest, posts = max(seconds for seconds, _ in crowd), sum(posts for _, posts in crowd)
    return Row(
        f"The slowest of {IN_A_CHANNEL} debates in one {platform} channel ÷ one in a quiet channel",
        slowest / alone,
        most=2,
        detail=f"{slowest:.0f} s and {alone:.0f} s, in {posts / len(crowd):.0f} posts and {usual}",
    )

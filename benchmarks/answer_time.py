"""How soon a team has an answer: the lean, the brief and a quick answer, on Discord and Slack.

Run: python -m benchmarks.answer_time [--show]

It is the real `council serve` at the default pace, on stand-ins with the platforms' rate limits.
There are four members, and every call takes 10 s and writes as much as its prompt allows. One
council stays split two to two for three rounds, and one agrees from the start. Their answers are
worded differently, so that the lean has to wait for the moderator.
"""

import argparse
import asyncio
import re
import sys
import tempfile
import time
from pathlib import Path

from council_bot.settings import Settings
from tests.room import TRIO
from tests.scripts import SHIP, WAIT, grouping, hold_views, in_round
from tests.serving import Server
from tests.standins.discord import DiscordStandin
from tests.standins.models import ModelStandin
from tests.standins.slack import SlackStandin

CALL, GLANCE, LONGEST_RUN = 10, 0.1, 200
MEMBERS = TRIO | {"Dee": "pessimist"}
SPLIT = {"Alice": SHIP, "Bob": SHIP, "Carol": WAIT, "Dee": WAIT}
AGREED = dict.fromkeys(MEMBERS, SHIP)
TARGETS = {"lean": 35, "three rounds": 130, "agreeing": 85, "quick": 25}
TOKENS_TARGET = 0.5
COST = re.compile(r"Cost: ([\d,]+) tokens")


def filler(words):
    return " ".join(["reason"] * words)


def script(model, views):
    hold_views(model, views)
    model.on("turn", always=True).answer(
        reasoning=lambda call: f"{call.member} speaks in call {call.number}. {filler(60)}",
        confidence=0.8,
    )
    model.on("turn", when=in_round(1), always=True).answer(
        answer=lambda call: f"{views[call.member]}, says {call.member}"
    )
    model.on("review", when=lambda call: "# Review round 1" in call.prompt, always=True).answer(
        options=grouping(views)
    )


async def seconds_until(condition, since):
    for _ in range(round(LONGEST_RUN / GLANCE)):
        if condition():
            break
        await asyncio.sleep(GLANCE)
    return time.monotonic() - since


async def seated(space, name):
    channel, ann = space.add_channel(name), space.add_person(name.title())
    await space.chat.connected()
    await ann.command(channel, "create", name=name, topic="Releases")
    for member, role in MEMBERS.items():
        await ann.command(channel, "add", name=member, role=role, perspective="delivery")
    return channel, ann


async def debate(chat, channel, ann):
    """Returns the seconds to the lean and to the brief, the tokens used, and the thread."""
    asked = time.monotonic()
    await ann.command(channel, "deliberate", question="Should we ship on Friday?")
    card = await chat.until(
        lambda: next((m for m in channel.messages if "Friday" in m.text and m.thread), None)
    )
    lean = await seconds_until(lambda: re.search("Leaning|Split between", card.text), asked)
    brief = await seconds_until(lambda: COST.search(card.thread.transcript()), asked)
    tokens = int(COST.search(card.thread.transcript())[1].replace(",", ""))
    return lean, brief, tokens, card.thread


async def quick(channel, ann):
    asked = time.monotonic()
    await ann.command(channel, "quick", question="Should we ship on Monday?")
    return await seconds_until(lambda: "Debate this" in channel.transcript(), asked)


async def run(views):
    """Returns each platform's debate, and the seconds that its quick answer took."""
    async with (
        DiscordStandin(time_scale=1) as discord,
        SlackStandin(rate_limits=True) as slack,
        ModelStandin(first_token_delay=CALL) as model,
    ):
        script(model, views)
        chats = {"Discord": discord, "Slack": slack}
        spaces = [chat.add_workspace("Acme") for chat in chats.values()]

        async def on(space):
            first, second = await seated(space, "board"), await seated(space, "side")
            return await asyncio.gather(debate(space.chat, *first), quick(*second))

        with tempfile.TemporaryDirectory() as folder:
            env = discord.env() | slack.env() | model.env()
            env["COUNCIL_DATABASE_URL"] = f"sqlite:///{folder}/council.db"
            env["COUNCIL_PACE"] = Settings.model_fields["council_pace"].default
            async with Server(Path(folder), env):
                return dict(zip(chats, await asyncio.gather(*map(on, spaces)), strict=True))


async def measure(show):
    """Prints each figure beside its target, and returns whether all were met."""
    splits, agreements = await asyncio.gather(run(SPLIT), run(AGREED))
    met = True
    for platform, (split, quickly) in splits.items():
        agreed, _ = agreements[platform]
        seconds = (max(split[0], agreed[0]), split[1], agreed[1], quickly)
        print(platform)
        for (name, target), took in zip(TARGETS.items(), seconds, strict=True):
            print(f"  {name:13}{took:6.1f} s (target {target})")
            met &= took <= target
        share = agreed[2] / split[2]
        print(f"  tokens {agreed[2]:,} of {split[2]:,}: {share:.2f} (target {TOKENS_TARGET})")
        met &= share <= TOKENS_TARGET
        if show:
            print(split[3].transcript(), agreed[3].transcript(), sep="\n\n")
    return met


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--show", action="store_true", help="print the threads")
    sys.exit(0 if asyncio.run(measure(parser.parse_args().show)) else 1)

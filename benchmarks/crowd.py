"""50 people reply to one debate, a reply a second in all, on Discord and Slack side by side.

Run: python -m benchmarks.crowd [--evidence-only] [--seed N] [--show]

It is the real `council serve` at the default pace, on stand-ins with the platforms' rate limits.
Four members debate for three rounds. The crowd posts from the moment that the thread opens until
the brief is in it. Every time is taken by watching the thread, ten times a second.

A gap runs from one turn's first appearance, as a draft or whole, to the next one's. The first
runs from the command, and the last to the brief. Nothing is taken off for restarts, holds, reviews
or the ballot. A receipt is late by the time from a reply until a post quotes it under its label.
"""

import argparse
import asyncio
import random
import re
import sys
import tempfile
import time
from collections import Counter
from itertools import count, pairwise
from pathlib import Path

from council_bot.settings import Settings
from tests.room import TRIO
from tests.scripts import hold_views
from tests.serving import Server
from tests.standins.discord import DiscordStandin
from tests.standins.models import ModelStandin
from tests.standins.slack import SlackStandin

GAP_TARGET, RECEIPT_TARGET = 20, 15
PEOPLE, LONGEST_RUN, GLANCE = 50, 150, 0.1
FIRST_TOKEN, NEXT_TOKEN = 1.0, 0.02
MEMBERS = TRIO | {"Dee": "pessimist"}
MIX = {
    "Store {n} sold {n}0 units last week.": 25,
    "the team in office {word} is away for the release": 15,
    "lol": 15,
    "👍": 10,
    "hmm, I never thought of it that way": 20,
    "Why would that matter to office {word}?": 15,
}
"""In percent. Plain rules can sort only the figures, "lol" and the emoji."""
EVIDENCE = tuple(MIX)[:2]

_PIECE = re.compile(r"E\d+\W* from .*?(Store \d+|office [a-j]+)\b")
_TURN = re.compile(r"speaks in call \d+")


class Watched:
    """One debate's thread, and when each thing first appeared in it."""

    def __init__(self, thread, asked_at):
        self.thread, self.asked_at = thread, asked_at
        self.said, self.owed, self.taken, self.turns = Counter(), {}, {}, {}
        self.brief_at = None

    @property
    def posts(self):
        return [message for message in self.thread.messages if message.from_bot]

    async def watch(self):
        while time.monotonic() < self.asked_at + LONGEST_RUN and not self._is_over():
            now = time.monotonic()
            for post in self.posts:
                for piece in _PIECE.findall(post.text):
                    self.taken.setdefault(piece, now)
                if _TURN.search(post.text):
                    self.turns.setdefault(post, now)
                if "Recommendation" in post.text:
                    self.brief_at = self.brief_at or now
            await asyncio.sleep(GLANCE)

    async def crowd(self, people, dice, mix):
        began = time.monotonic()
        for number in count(1):
            if self.brief_at:
                return
            [form] = dice.choices(list(mix), list(mix.values()))
            word = "".join(chr(ord("a") + int(digit)) for digit in str(number))
            text = form.format(n=number, word=word)
            if form in EVIDENCE:
                self.owed[re.search(r"Store \d+|office \w+", text)[0]] = time.monotonic()
            self.said[kind_of(text)] += 1
            await people[number % PEOPLE].say(self.thread, text)
            await asyncio.sleep(began + number - time.monotonic())

    def longest_gap(self, *, standing_only=False):
        shown = [at for post, at in self.turns.items() if not (standing_only and post.deleted)]
        times = sorted([self.asked_at, *shown, self.brief_at or self.asked_at + LONGEST_RUN])
        return max(later - earlier for earlier, later in pairwise(times))

    def latest_receipt(self):
        return max(self.taken.get(piece, float("inf")) - at for piece, at in self.owed.items())

    def _is_over(self):
        return self.brief_at and self.owed.keys() <= self.taken.keys()


def kind_of(text):
    if "?" in text:
        return "question"
    return "evidence" if "Store" in text or "office" in text else "chatter"


def sort_as_meant(call):
    """Returns the kind of the reply, which stands last in the prompt."""
    return kind_of(re.findall(r"office \w+ is|office \w+\?|hmm, I|Store \d", call.prompt)[-1])


async def debate_in(space, seed, mix):
    chat = space.chat
    channel, ann = space.add_channel("general"), space.add_person("Ann")
    people = [space.add_person(f"Guest{number}") for number in range(PEOPLE)]
    await chat.connected()
    await ann.command(channel, "create", name="Board", topic="Releases")
    for name, role in MEMBERS.items():
        await ann.command(channel, "add", name=name, role=role, perspective="delivery")
    asked_at = time.monotonic()
    await ann.command(channel, "deliberate", question="Should we ship on Friday?")
    card = await chat.until(
        lambda: next((m for m in channel.messages if "Friday" in m.text and m.thread), None)
    )
    watched = Watched(card.thread, asked_at)
    crowd = asyncio.create_task(watched.crowd(people, random.Random(seed), mix))
    await watched.watch()
    crowd.cancel()
    return watched


async def run(folder, seed, mix):
    async with (
        DiscordStandin(time_scale=1) as discord,
        SlackStandin(rate_limits=True) as slack,
        ModelStandin(first_token_delay=FIRST_TOKEN, token_delay=NEXT_TOKEN) as model,
    ):
        hold_views(model)
        model.on("triage", always=True).answer(kind=sort_as_meant)
        chats = {"Discord": discord, "Slack": slack}
        spaces = [chat.add_workspace("Acme") for chat in chats.values()]
        env = (
            discord.env()
            | slack.env()
            | model.env()
            | {"COUNCIL_DATABASE_URL": f"sqlite:///{folder}/council.db"}
        )
        pace = Settings.model_fields["council_pace"].default
        async with Server(folder, env | {"COUNCIL_PACE": pace}):
            debates = (debate_in(space, seed, mix) for space in spaces)
            return dict(zip(chats, await asyncio.gather(*debates), strict=True))


def report(platform, watched):
    """Returns whether both targets were met."""
    gap, late = watched.longest_gap(), watched.latest_receipt()
    said = ", ".join(f"{number} {kind}" for kind, number in sorted(watched.said.items()))
    receipts = sum(bool(_PIECE.search(post.text)) for post in watched.posts)
    took = f"{watched.brief_at - watched.asked_at:.0f} s" if watched.brief_at else "no brief"
    print(f"{platform}: {took}, {len(watched.turns)} turns, {receipts} receipts. Replies: {said}")
    print(f"  longest gap between turns {gap:5.1f} s (target {GAP_TARGET})")
    print(f"  without withdrawn turns   {watched.longest_gap(standing_only=True):5.1f} s")
    print(f"  latest receipt            {late:5.1f} s (target {RECEIPT_TARGET})")
    return bool(watched.brief_at) and gap <= GAP_TARGET and late <= RECEIPT_TARGET


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--evidence-only", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print the threads")
    given = parser.parse_args()
    mix = {EVIDENCE[0]: 1} if given.evidence_only else MIX
    with tempfile.TemporaryDirectory() as folder:
        results = asyncio.run(run(Path(folder), given.seed, mix))
    for watched in results.values() if given.show else ():
        print(watched.thread.transcript(), end="\n\n")
    met = [report(platform, watched) for platform, watched in results.items()]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()

"""Five debates at once in one Slack workspace: do they fit its limits, and stop for a reply?

Run: python -m benchmarks.slack

The bot is a real `council serve` on SQLite. Slack, with its rate limits on, and the model are
loopback stand-ins in this process, so both ends of a timing are read from one clock.
"""

import asyncio
import statistics
import tempfile
import time
from collections import Counter
from contextlib import asynccontextmanager
from pathlib import Path

from tests.scripts import hold_views
from tests.serving import Server
from tests.standins.models import ModelStandin
from tests.standins.slack import SlackStandin

AT_ONCE = 5
REPLIES = 25
MEMBERS = {"Alice": "analyst", "Bob": "optimist", "Carol": "critic", "Dan": "pessimist"}
TOKEN_DELAY = 0.02
PATIENCE = 600


@asynccontextmanager
async def workspace():
    with tempfile.TemporaryDirectory() as folder:
        async with (
            ModelStandin(token_delay=TOKEN_DELAY) as model,
            SlackStandin(rate_limits=True) as slack,
            Server(Path(folder), model.env() | slack.env() | {"COUNCIL_PACE": 3}),
        ):
            space = slack.add_workspace("Acme")
            ann, channel = space.add_person("Ann"), space.add_channel("general")
            await ann.command(channel, "create", name="Board", topic="Releases")
            for name, role in MEMBERS.items():
                await ann.command(channel, "add", name=name, role=role, perspective="delivery")
            # The first call to a model loads its library, which is no part of what is measured.
            await ann.type(channel, "vote Warm up", wait=False)
            await slack.until(lambda: "Warm up" in channel.transcript(), PATIENCE)
            yield slack, model, ann, channel


async def deliberate(slack, ann, channel, question):
    """Returns its card."""
    await ann.command(channel, "deliberate", question=question, council="Board")
    cards = await slack.until(lambda: [m for m in channel.messages if question in m.text], PATIENCE)
    return cards[0]


async def within_limits():
    """All in one channel, where they share a post a second."""
    async with workspace() as (slack, model, ann, channel):
        hold_views(model)
        began, before = time.monotonic(), len(slack.calls)
        cards = await asyncio.gather(
            *(deliberate(slack, ann, channel, f"Ship on day {n}?") for n in range(AT_ONCE))
        )
        await slack.until(lambda: all("Details" in card.buttons for card in cards), PATIENCE)
        calls = Counter(call.method for call in slack.calls[before:])
        limited = sum(refusal.error == "ratelimited" for refusal in slack.refusals)
        print(
            f"{AT_ONCE} debates in one channel: {time.monotonic() - began:.0f} s, "
            f"{calls['chat.postMessage']} posts, {calls['chat.update']} edits, "
            f"{limited} answers of 429, {len(slack.refusals) - limited} other refusals"
        )


async def streaming_debate(slack, model, ann, question):
    """Its card, and its members' calls, once all of them are streaming."""
    turns = model.on("turn", when=lambda call: question in call.prompt, times=len(MEMBERS))
    turns.answer(reasoning="It depends. " * 2000)
    card = await deliberate(slack, ann, ann.space.add_channel("room"), question)
    await model.until(lambda: sum(call.started.is_set() for call in turns.calls) == len(MEMBERS))
    await slack.until(lambda: card.thread.messages, PATIENCE)
    return card, turns.calls


async def time_reply(model, person, card, calls):
    """Milliseconds."""
    sent = time.monotonic()
    await person.say(card.thread, "The load test failed at 2,000 users.")
    await model.until(lambda: all(call.closed_at for call in calls))
    assert all(call.cancelled for call in calls)
    return (max(call.closed_at for call in calls) - sent) * 1000


async def replies():
    """Each is its author's first, and is sent while five debates are streaming."""
    times, streaming = [], []
    async with workspace() as (slack, model, ann, _):
        people = [ann.space.add_person(f"Person {n}") for n in range(REPLIES)]
        for day in range(REPLIES + AT_ONCE - 1):
            streaming.append(await streaming_debate(slack, model, ann, f"Ship on day {day}?"))
            if len(streaming) == AT_ONCE:
                card, calls = streaming.pop(0)
                times.append(await time_reply(model, people.pop(), card, calls))
                await ann.press(card, "Stop")
    print(
        f"{len(times)} replies, from sending to the last model connection closing: "
        f"median {statistics.median(times):.0f} ms, "
        f"90th percentile {statistics.quantiles(times, n=10)[-1]:.0f} ms, "
        f"slowest {max(times):.0f} ms"
    )


async def main():
    await replies()
    await within_limits()


if __name__ == "__main__":
    asyncio.run(main())

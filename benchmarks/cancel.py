"""From a reply in a Discord thread to the last of the round's model connections closing.

Run: python -m benchmarks.cancel

The bot is a real `council serve` on SQLite. Discord and the model are loopback stand-ins in this
process, so both ends are read from one clock. Four members are streaming when each reply is sent.
"""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from tests.serving import Server
from tests.standins.discord import DiscordStandin
from tests.standins.models import ModelStandin

REPLIES = 20
MEMBERS = {"Alice": "analyst", "Bob": "optimist", "Carol": "critic", "Dan": "pessimist"}
TOKEN_DELAY = 0.02


async def one_reply(chat, model, ann, channel):
    """Milliseconds."""
    await ann.command(channel, "create", name=channel.name, topic="Releases")
    for name, role in MEMBERS.items():
        await ann.command(channel, "add", name=name, role=role, perspective="delivery")
    round_ = model.on("turn", times=len(MEMBERS)).answer(reasoning="It depends. " * 500)
    await ann.command(channel, "deliberate", question="Should we ship on Friday?")
    [thread] = await chat.until(lambda: channel.threads, 90)
    await chat.until(lambda: any("It depends." in m.text for m in thread.messages), 90)
    await model.until(lambda: sum(c.started.is_set() for c in round_.calls) == len(MEMBERS))

    sent = time.monotonic()
    await ann.say(thread, "The load test failed at 2,000 users.")
    await model.until(lambda: all(call.closed_at for call in round_.calls))

    assert all(call.cancelled for call in round_.calls)
    await ann.command(channel, "stop")
    await chat.until(lambda: "Stopped" in thread.starter.text)
    return (max(call.closed_at for call in round_.calls) - sent) * 1000


async def main():
    with tempfile.TemporaryDirectory() as folder:
        async with (
            ModelStandin(token_delay=TOKEN_DELAY) as model,
            DiscordStandin(time_scale=1) as chat,
            Server(Path(folder), model.env() | chat.env() | {"COUNCIL_RATE_LIMIT": 0}),
        ):
            space = chat.add_workspace("Acme")
            ann = space.add_person("Ann")
            times = [
                await one_reply(chat, model, ann, space.add_channel(f"room-{number}"))
                for number in range(REPLIES)
            ]
    median, p90 = statistics.median(times), statistics.quantiles(times, n=10)[-1]
    print(
        f"{REPLIES} replies: fastest {min(times):.0f} ms, median {median:.0f} ms, "
        f"90th percentile {p90:.0f} ms, slowest {max(times):.0f} ms"
    )


if __name__ == "__main__":
    asyncio.run(main())

"""Fifty Slack debates in one process, on Anthropic's API, which goes through litellm.

Each has a workspace of its own, so that Slack's posting limits are not what is timed.
"""

import asyncio
import time

from benchmarks.bench.client import council_serve
from benchmarks.bench.crowd import DEBATES, crowd_rows
from benchmarks.bench.model_server import model_server
from council_adapters.slack.manifest import INSTALL_PATH
from tests.scenarios.slack import OpenToInstalls

MODEL = "anthropic/claude-sonnet-5-5"
PATIENCE = 600


async def all_at_once(debates=DEBATES):
    async with OpenToInstalls() as slack, model_server() as models:
        slack.ack_seconds = PATIENCE  # A late acknowledgement counts in its debate's time.
        settings = slack.env() | {
            "COUNCIL_MODEL": MODEL,
            "COUNCIL_API_BASE": "",
            "ANTHROPIC_API_BASE": models.url,
        }
        async with council_serve(models, settings=settings) as council:
            await slack.connected()
            first, *others = [await _office(slack, council, n) for n in range(debates + 1)]
            alone = await _debate(slack, *first)
            before = council.cpu_seconds()
            times = await asyncio.gather(*(_debate(slack, *office) for office in others))
            cpu, peak = council.cpu_seconds() - before, council.megabytes(peak=True)
        calls = await models.take_calls()
    return crowd_rows("Slack debates on Anthropic's API", alone, times, cpu, peak, calls)


async def _office(slack, council, number):
    """Returns a person and a channel, in a new workspace whose council is the panel."""
    space = slack.add_workspace(f"Team {number}", installed=False)
    person, channel = space.add_person("Ann", admin=True), space.add_channel("general")
    await slack.install(person, council.server.url + INSTALL_PATH)
    await person.command(channel, "create", name="Panel", topic="Architecture", preset="panel")
    return person, channel


async def _debate(slack, person, channel):
    """Returns the seconds from the command until the card has its verdict."""
    question = f"Should {channel.space.name} rewrite the monolith?"
    asked_at = time.monotonic()
    await person.command(channel, "deliberate", question=question)
    [card] = await slack.until(
        lambda: [m for m in channel.messages if question in m.text], PATIENCE
    )
    # Polled, since `until` would wake every debate for each of the others' posts.
    async with asyncio.timeout(PATIENCE):
        while "Details" not in card.buttons:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    assert any("Recommendation" in post.text for post in card.thread.messages), card.text
    return time.monotonic() - asked_at

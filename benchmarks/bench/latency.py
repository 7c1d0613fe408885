"""A debate's first moments: the openings going out, and their first words coming back."""

import time
from contextlib import aclosing
from statistics import median

from benchmarks.bench.client import MEMBERS, council_serve
from benchmarks.bench.model_server import PER_TOKEN, model_server
from benchmarks.bench.table import Row
from tests.standins.models.dialects import tokens

DEBATES = 20
TO_THE_FIRST_WORD = (len(tokens('{"reasoning": "A')) - 1) * PER_TOKEN
"""Seconds from an answer's first token to the one that its speech begins in."""


async def first_moments():
    dispatched, relayed = [], []
    async with model_server() as models, council_serve(models) as council:
        for _ in range(DEBATES):
            debate = await council.ask()
            heard = await _first_words(council, debate)
            await council.command("stop", debate=debate.id)
            calls = (await models.take_calls())[debate.question]
            openings = [call for call in calls if call.purpose == "turn"]
            assert len(openings) == MEMBERS
            dispatched.append(max(call.arrived_at for call in openings) - debate.asked_at)
            relayed += [heard[c.member] - c.first_token_at - TO_THE_FIRST_WORD for c in openings]
    return [
        _slowest("Request to all openings dispatched", dispatched, most=200),
        _slowest("A model's first word to the web client", relayed, most=50),
    ]


async def _first_words(council, debate):
    """When each member's first words arrived, by name."""
    heard = {}
    async with aclosing(council.events(debate)) as events:
        async for event in events:
            if event["type"] == "council:seated":
                names = {agent["id"]: agent["name"] for agent in event["agents"]}
            elif event["type"] == "agent:thinking" and event["reasoning"]:
                heard.setdefault(names[event["agentId"]], time.monotonic())
            if len(heard) == MEMBERS:
                break
    return heard


def _slowest(measure, seconds, most):
    detail = f"Median {1000 * median(seconds):.0f} ms"
    return Row(f"{measure}, slowest of {len(seconds)}", 1000 * max(seconds), most, "ms", detail)

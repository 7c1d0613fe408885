"""One debate, beside the floor and beside AutoGen."""

import asyncio
import json
from pathlib import Path

from benchmarks.bench import floor
from benchmarks.bench.client import council_serve
from benchmarks.bench.model_server import model_server
from benchmarks.bench.table import Row

AUTOGEN_PYTHON = Path(".tools/bench/bin/python")


async def beside_the_others():
    async with model_server() as models:
        async with council_serve(models) as council:
            ours = await council.debate()
        calls = (await models.take_calls())[ours.question]
        turns = sum(call.purpose == "turn" for call in calls)
        stages = await floor.replay(models.url, calls)
        theirs = await _round_robin(models.url, turns)
    least = stages.total()
    spent = ", ".join(f"{kind} {seconds:.1f} s" for kind, seconds in stages.items())
    return [
        Row(
            "One debate's time ÷ the floor",
            ours.seconds / least,
            most=1.05,
            detail=f"{ours.seconds:.2f} s and {least:.2f} s, for {len(calls)} calls",
        ),
        Row(
            f"{turns} turns and a summary ÷ AutoGen's round robin",
            ours.seconds / theirs["seconds"],
            most=0.7,
            detail=f"AutoGen {theirs['version']} took {theirs['seconds']:.2f} s. "
            f"The floor ÷ AutoGen is {least / theirs['seconds']:.3f}: {spent}",
        ),
    ]


async def _round_robin(url, turns):
    script = Path(__file__).with_name("round_robin.py")
    process = await asyncio.create_subprocess_exec(
        AUTOGEN_PYTHON, "-I", script, url, str(turns), stdout=asyncio.subprocess.PIPE
    )
    printed, _ = await process.communicate()
    assert process.returncode == 0, "AutoGen's run failed"
    return json.loads(printed)

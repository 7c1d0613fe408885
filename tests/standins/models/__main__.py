"""Run the stand-in as a process, for benchmarks. It prints its settings as one line of JSON.

`GET /calls` reports each call's times on the machine's monotonic clock, and with `?bodies`
its request too. `DELETE` clears them.
"""

import argparse
import asyncio
import contextlib
import json
import pkgutil
import sys

from tests.standins.models import ModelStandin, default_answer


async def serve(**settings):
    async with ModelStandin(**settings) as server:
        sys.stdout.write(json.dumps(server.env()) + "\n")
        sys.stdout.flush()
        await asyncio.Event().wait()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", type=int, default=0)
parser.add_argument("--slots", type=int)
parser.add_argument("--first-token-delay", type=float, default=0.0, metavar="SECONDS")
parser.add_argument("--token-delay", type=float, default=0.0, metavar="SECONDS")
parser.add_argument(
    "--writer", type=pkgutil.resolve_name, default=default_answer, metavar="MODULE:FUNCTION"
)
with contextlib.suppress(KeyboardInterrupt):
    asyncio.run(serve(**vars(parser.parse_args())))

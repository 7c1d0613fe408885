"""Tuning the interpreter. It affects a whole process, so only `serve` and `worker` may use this."""

import gc
import sys

from council_core.ports.checks import WebSearch
from council_core.ports.models import Models

SWITCH_SECONDS = 0.001
GC_THRESHOLDS = (2000, 5, 30)
"""Full collections come a quarter as often as by default, and the others stay short."""


def switch_threads_sooner() -> None:
    """Makes a busy thread give up the interpreter after 1 ms, in place of Python's 5 ms.

    SQLite's thread waits for it after each of a transaction's dozen calls, so at 5 ms the cutting
    of one long document stalls every debate.
    """
    sys.setswitchinterval(SWITCH_SECONDS)


async def load_and_freeze(models: Models, search: WebSearch | None = None) -> None:
    """Loads litellm with the garbage collector off, and hides what then exists from it for good.

    litellm makes a great many objects that never die, and each full collection would stop every
    debate to walk them.
    """
    gc.disable()
    try:
        await models.ready()
        if search:  # It needs litellm even where the models do not.
            await search.price()
    finally:
        gc.freeze()
        gc.set_threshold(*GC_THRESHOLDS)
        gc.enable()

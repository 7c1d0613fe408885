"""Ctrl-C and its kin, as a request to finish in good order."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SIGNALS = [each for each in signal.Signals if each.name in {"SIGINT", "SIGTERM", "SIGHUP"}]


@contextmanager
def on_interrupt(respond: Callable[[], object]) -> Iterator[None]:
    """Calls `respond` in the event loop at the first signal. A second ends the process."""
    loop = asyncio.get_running_loop()

    def handle(*_: object) -> None:
        for each in before:
            signal.signal(each, signal.SIG_DFL)
        loop.call_soon_threadsafe(respond)

    # Not the loop's own handlers, which Windows lacks. Under nohup, a hang-up stays ignored.
    heeded = (each for each in _SIGNALS if not _is_ignored_hang_up(each))
    before = {each: signal.signal(each, handle) for each in heeded}
    try:
        yield
    finally:
        for each, handler in before.items():
            signal.signal(each, handler)


def _is_ignored_hang_up(number: signal.Signals) -> bool:
    return number.name == "SIGHUP" and signal.getsignal(number) is signal.SIG_IGN

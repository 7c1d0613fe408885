"""How far an evaluation has got, on standard error."""

import sys

from rich import progress
from rich.console import Console


class Progress:
    """A bar on a terminal. Anywhere else, a line for each change."""

    def __init__(self, doing: str) -> None:
        self._doing = doing
        self._last = ""
        self._bar = progress.Progress(
            doing,
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            "{task.description}",
            console=Console(stderr=True),
            transient=True,
        )
        self._task = self._bar.add_task("", total=None)
        if sys.stderr.isatty():
            self._bar.start()

    def show(self, done: int, total: int, detail: str = "") -> None:
        self._bar.update(self._task, completed=done, total=total, description=detail)
        line = f"{self._doing}: {done:,} of {total:,} done" + (detail and f" ({detail})")
        if not sys.stderr.isatty() and line != self._last:
            sys.stderr.write(f"{line}\n")
            self._last = line

    def close(self) -> None:
        if sys.stderr.isatty():
            self._bar.stop()

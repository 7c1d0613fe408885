"""Showing on standard error that a command is at work, and how far it has got."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TaskProgressColumn

from council_adapters.terminal.drawing import Screen
from council_adapters.terminal.output import warn


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], Awaitable[None]]]:
    """A bar that vanishes on a screen, and a line at each tenth of a long job in a log."""
    screen, tenths = Screen(stderr=True), set[int]()

    async def log(done: int, total: int) -> None:
        if 0 < done < total and (tenth := 10 * done // total) not in tenths:
            tenths.add(tenth)
            warn(f"{done:,} of {total:,} done")

    async def move(done: int, total: int) -> None:
        bar.update(job, completed=done, total=total)

    if not screen.is_interactive:
        yield log
        return
    columns = "Working", BarColumn(), TaskProgressColumn()
    with Progress(*columns, console=screen, transient=True, redirect_stdout=False) as bar:
        job = bar.add_task("", total=None)
        yield move

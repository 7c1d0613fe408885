"""Showing on standard error that a command is at work, and how far it has got."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskProgressColumn,
    TimeElapsedColumn,
)

from council_adapters.terminal.drawing import Screen
from council_adapters.terminal.output import warn
from council_core.presentation.messages import message


@contextmanager
def progress_bar(doing: str = "") -> Iterator[Callable[..., None]]:
    """Yields `show(done, total, detail="")`, which moves a bar on a screen, or writes to a log.

    The log gets a line at each tenth and each new detail. A job with no name for what it is
    `doing` has none for its start and end, so that a short one says nothing.
    """
    screen, logged = Screen(stderr=True), set[tuple[int, str]]()

    def log(done: int, total: int, detail: str = "") -> None:
        if (doing or 0 < done < total) and (step := (10 * done // total, detail)) not in logged:
            logged.add(step)
            so_far = message("TERMINAL.progress", done=done, total=total)
            warn(f"{doing and f'{doing}: '}{so_far}{detail and f' ({detail})'}")

    def move(done: int, total: int, detail: str = "") -> None:
        bar.update(job, completed=done, total=total, description=detail)

    if not screen.is_interactive:
        yield log
        return
    count = MofNCompleteColumn() if doing else TaskProgressColumn()
    doing = doing or message("TERMINAL.working")
    columns = doing, BarColumn(), count, TimeElapsedColumn(), "{task.description}"
    with Progress(*columns, console=screen, transient=True, redirect_stdout=False) as bar:
        job = bar.add_task("", total=None)
        yield move

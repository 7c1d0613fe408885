"""Running things side by side, with no task lost and no failure unheard."""

import asyncio
import logging
from collections.abc import Coroutine, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from council_core.errors import CouncilError

logger = logging.getLogger(__name__)


@contextmanager
def log_and_continue(chore: str) -> Iterator[None]:
    """Logs and swallows any error, around one pass of a loop that must never end."""
    try:
        yield
    except CouncilError as error:
        logger.warning("%s is waiting", chore, extra={"code": error.code})
    except Exception:
        logger.exception("%s failed", chore)


async def together(work: Iterable[Coroutine[Any, Any, None]]) -> None:
    """Runs the work side by side, as a TaskGroup does, but raises the first error as itself."""
    try:
        async with asyncio.TaskGroup() as group:
            for each in work:
                group.create_task(each)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


class Background:
    """Keeps hold of tasks that nobody awaits, and logs those that fail."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work, name=getattr(work, "__qualname__", None))
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def drain(self) -> None:
        """Waits for the tasks that are running now. Being cancelled does not cancel them."""
        if self._tasks:
            await asyncio.wait(self._tasks)

    async def finish(self, seconds: float) -> None:
        """Gives the tasks so long to end, and cancels those that have not."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self.drain(), seconds)
        await self.cancel()

    async def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self.drain()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("background task failed", exc_info=error, extra={"task": task.get_name()})

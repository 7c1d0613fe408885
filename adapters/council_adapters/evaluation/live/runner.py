"""Goes through an evaluation's questions, until they, the budget or the models give out."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

from council_adapters.evaluation.live.trials import Unscored
from council_core.background import together
from council_core.domain.failures import Cause

Q = TypeVar("Q")
R = TypeVar("R")
Q_contra = TypeVar("Q_contra", contravariant=True)
R_co = TypeVar("R_co", covariant=True)

MOST_MISHAPS_IN_A_ROW = 3
_LASTING = {Cause.BAD_KEY, Cause.NO_CREDIT, Cause.UNKNOWN_MODEL, Cause.OVER_BUDGET}


class Examiner(Protocol[Q_contra, R_co]):
    async def stored(self, question: Q_contra, /) -> R_co | None:
        """Returns an earlier run's result, at no cost."""
        ...

    async def examine(self, question: Q_contra, /) -> R_co:
        """Raises Unscored if the question could not be given a fair run."""
        ...


@dataclass
class Results(Generic[Q, R]):
    trials: list[tuple[Q, R]] = field(default_factory=list)
    """In the questions' order."""
    mishap: Unscored | None = None
    """Why the last question that was not scored was not."""


async def run_all(
    examiner: Examiner[Q, R],
    questions: Sequence[Q],
    at_once: int,
    progress: Callable[[int], Awaitable[None]],
) -> Results[Q, R]:
    """Returns every result, earlier runs' included. `progress` is told how many there are."""
    done: dict[int, R] = {}
    mishap, in_a_row, asking, places = None, 0, True, asyncio.Semaphore(at_once)

    async def run(number: int, question: Q) -> None:
        nonlocal mishap, in_a_row, asking
        async with places:
            if (result := await examiner.stored(question)) is not None:
                done[number] = result
            elif asking:
                await progress(len(done))
                try:
                    done[number], in_a_row = await examiner.examine(question), 0
                except Unscored as unscored:
                    mishap, in_a_row = unscored, in_a_row + 1
                    asking &= unscored.cause not in _LASTING and in_a_row < MOST_MISHAPS_IN_A_ROW

    await together(run(number, question) for number, question in enumerate(questions))
    await progress(len(done))
    return Results([(questions[number], done[number]) for number in sorted(done)], mishap)

"""The embedder, behind limits on how long anyone waits for it."""

import asyncio
from array import array
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from council_core.ports.documents import Embedder, EmbeddingUnavailable
from council_core.ports.knowledge import Vector

BATCH = 8
"""Small, because a debate's query may be queued behind a batch."""
COLD_WAIT = 0.1
WARM_WAIT = 2.0

# Unrelated texts have a cosine near 0 under some models and near 0.75 under others, so each
# model's own is measured on these, and a related text must be this much of the way from it to 1.
_UNRELATED = (
    "The orchestra tuned up before the second act.",
    "Knead the dough, then leave it to rise.",
    "Basalt forms when lava cools quickly.",
    "Her visa application was approved in March.",
)
_RELATED = 0.25


def gist(title: str, locator: str, text: str) -> str:
    return "\n".join(part for part in (title, locator, text) if part)


class Meaning:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._warming: asyncio.Task[None] | None = None
        self._answered = False
        self.floor: float | None = None
        """The lowest cosine of related texts, once the model has been warmed."""
        self.failure: str | None = None
        """Why the latest call failed."""

    @property
    def model(self) -> str:
        return self._embedder.name

    async def embed(self, texts: Sequence[str]) -> list[Vector]:
        """Empty if the model is unavailable."""
        try:
            vectors = await self._embedder.embed(texts)
        except EmbeddingUnavailable as error:
            self.failure = str(error)
            return []
        self.failure, self._answered = None, True
        return [array("f", vector) for vector in vectors]

    async def of_query(self, query: str) -> Vector | None:
        """None if the model is unavailable, slow, or still loading, which it goes on doing."""
        try:
            async with asyncio.timeout(WARM_WAIT if self._answered else COLD_WAIT):
                await self.warm()
            if self.floor is None:
                return None
            async with asyncio.timeout(WARM_WAIT):
                return next(iter(await self.embed([query])), None)
        except TimeoutError:
            # Having been slow once, it gets no more patience until it answers again.
            self._answered, self.floor = False, None
            return None

    async def warm(self) -> None:
        if self.floor is None:
            if self._warming is None or self._warming.done():
                self._warming = asyncio.create_task(self._calibrate())
            await asyncio.shield(self._warming)

    async def _calibrate(self) -> None:
        if vectors := await self.embed(_UNRELATED):
            unrelated = fmean(
                sum(x * y for x, y in zip(first, second, strict=True))
                for first, second in combinations(vectors, 2)
            )
            self.floor = unrelated + _RELATED * (1 - unrelated)

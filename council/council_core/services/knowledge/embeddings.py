"""The embedder, behind limits on how long anyone waits for it."""

import asyncio
from array import array
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from council_core.ports.documents import Embedder, EmbeddingUnavailable
from council_core.ports.knowledge import Vector
from council_core.reasons import Reason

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
_RELATED = 0.15


def text_to_embed(title: str, locator: str, text: str) -> str:
    return "\n".join(part for part in (title, locator, text) if part)


class TimedEmbedder:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._calls: set[asyncio.Task[Vector | None]] = set()
        self._calibrating = asyncio.Lock()
        self._calibrated = False
        self._warm = False
        self.floor = _RELATED
        """The lowest cosine of related texts."""
        self.failure: Reason | None = None
        """Why the latest call failed."""

    @property
    def model(self) -> str:
        return self._embedder.name

    async def embed(self, texts: Sequence[str]) -> list[Vector]:
        """Returns a vector for each text, or none at all if the model is unavailable."""
        try:
            vectors = await self._embedder.embed(texts)
        except EmbeddingUnavailable as error:
            self.failure = error.reason
            return []
        self.failure, self._warm = None, True
        return [array("f", vector) for vector in vectors]

    async def of_query(self, query: str, wait: float | None = None) -> Vector | None:
        """Returns its vector, or None if the model is unavailable, slow, or still loading."""
        # The call outlives the wait, so that a later query finds the model warm.
        call = asyncio.create_task(self._embed_query(query))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        await asyncio.wait([call], timeout=wait or (WARM_WAIT if self._warm else COLD_WAIT))
        if call.done():
            return call.result()
        self._warm = False
        return None

    async def warm(self) -> None:
        """Loads the model, and measures its `floor`."""
        async with self._calibrating:
            if not self._calibrated and (vectors := await self.embed(_UNRELATED)):
                unrelated = fmean(
                    sum(x * y for x, y in zip(first, second, strict=True))
                    for first, second in combinations(vectors, 2)
                )
                self.floor = unrelated + _RELATED * (1 - unrelated)
                self._calibrated = True

    async def _embed_query(self, query: str) -> Vector | None:
        await self.warm()
        return next(iter(await self.embed([query])), None) if self._calibrated else None

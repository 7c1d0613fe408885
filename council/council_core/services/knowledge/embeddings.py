"""The embedder, behind the spending caps and limits on how long anyone waits for it."""

import asyncio
from array import array
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from itertools import combinations
from statistics import fmean

from council_core.domain.people import Payer
from council_core.ports.documents import Embedder, EmbeddingUnavailable
from council_core.ports.knowledge import Vector
from council_core.reasons import Reason
from council_core.services.model_calls.charges import embedding_usage
from council_core.services.model_calls.meter import Meter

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
    def __init__(self, embedder: Embedder, meter: Meter | None) -> None:
        self._embedder = embedder
        self._meter = meter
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

    async def embed(self, texts: Sequence[str], payer: Payer | None) -> list[Vector]:
        """Returns a vector for each text, or none if the model is unavailable or a cap reached."""
        try:
            async with await self._fee(texts, payer):
                vectors = await self._embedder.embed(texts)
        except EmbeddingUnavailable as error:
            # One person's cap is no failure of the model, and no news for another's debate.
            self.failure = None if error.code == "OVER_BUDGET" else error.reason
            return []
        self.failure, self._warm = None, True
        return [array("f", vector) for vector in vectors]

    async def of_query(
        self, query: str, payer: Payer | None, wait: float | None = None
    ) -> Vector | None:
        """Returns its vector, or None if the model is unavailable, slow, or still loading."""
        # The call outlives the wait, so that a later query finds the model warm.
        call = asyncio.create_task(self._embed_query(query, payer))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        await asyncio.wait([call], timeout=wait or (WARM_WAIT if self._warm else COLD_WAIT))
        if call.done():
            return call.result()
        self._warm = False
        return None

    async def warm(self) -> None:
        """Loads the model, and estimates its `floor` unless it comes with one."""
        async with self._calibrating:
            if not self._calibrated and (vectors := await self.embed(_UNRELATED, None)):
                unrelated = fmean(
                    sum(x * y for x, y in zip(first, second, strict=True))
                    for first, second in combinations(vectors, 2)
                )
                self.floor = self._embedder.floor or unrelated + _RELATED * (1 - unrelated)
                self._calibrated = True

    async def _fee(
        self, texts: Sequence[str], payer: Payer | None
    ) -> AbstractAsyncContextManager[None]:
        if not (self._meter and payer) or (price := await self._embedder.price()) == 0:
            return nullcontext()
        # Outside any debate's cap, or one long file could use that up.
        budget = await self._meter.budget(replace(payer, debate=None))
        usage = embedding_usage(texts, price)
        return self._meter.fee(budget, self.model, "embedding", usage, EmbeddingUnavailable)

    async def _embed_query(self, query: str, payer: Payer | None) -> Vector | None:
        await self.warm()
        return next(iter(await self.embed([query], payer)), None) if self._calibrated else None

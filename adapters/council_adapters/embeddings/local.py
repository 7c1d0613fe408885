"""A MiniLM model on this machine.

The model lives in a process of its own, because importing and loading it holds the GIL for
long enough to stall every debate.
"""

import asyncio
import json
import sys
import time
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from council_core.ports.documents import EmbeddingUnavailable
from council_core.reasons import Reason
from council_core.text import well_formed


@dataclass(frozen=True)
class LocalModel:
    name: str
    """Its repository on Hugging Face. Stored vectors are known by it."""
    weights: str
    window: int = 0
    """Bytes of text that it reads at once, if that is much less than a passage."""
    floor: float | None = None
    """The lowest cosine of related texts, from `python -m benchmarks.meaning`."""


ENGLISH = LocalModel("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
MULTILINGUAL = LocalModel(
    "Qdrant/paraphrase-multilingual-MiniLM-L12-v2-onnx-Q",
    "model_optimized.onnx",
    window=450,
    floor=0.23,
)

_BATCH = 4  # Small, so that a search waits for little of a document that is being learned.
_RETRY_SECONDS = 300
_ANSWER_SECONDS = 60


class LocalEmbedder:
    """Starts the model's process on first use.

    Callers wait for the model only during its first `patience` seconds. A slow download carries
    on behind them.
    """

    def __init__(
        self, cache_dir: Path, model: LocalModel = ENGLISH, *, patience: float = 20
    ) -> None:
        self.name = model.name
        self.floor = model.floor
        self._model = model
        self._cache_dir = cache_dir
        self._patience = patience
        self._child: Process | None = None
        self._loading: asyncio.Task[None] | None = None
        self._started = 0.0
        self._failure: Reason | None = None
        self._turn = asyncio.Lock()

    async def price(self) -> float:
        return 0

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        now = time.monotonic()
        if self._loading is None or (self._failure and now > self._started + _RETRY_SECONDS):
            if find_spec("fastembed") is None:
                raise EmbeddingUnavailable.because(Reason.of("MISSING_EXTRA.embeddings"))
            self._started, self._failure = now, None
            self._loading = asyncio.create_task(self._load())
        _, busy = await asyncio.wait([self._loading], timeout=self._started + self._patience - now)
        if busy:
            raise EmbeddingUnavailable("EMBEDDING_UNAVAILABLE.loading", model=self.name)
        vectors = []
        for start in range(0, len(texts), _BATCH):
            # Shielded, so that a cancelled call cannot leave its answer for the next.
            vectors += await asyncio.shield(self._ask(texts[start : start + _BATCH]))
        return vectors

    async def aclose(self) -> None:
        if self._loading and self._loading.cancel():
            await asyncio.wait([self._loading])
        await self._fail("EMBEDDING_UNAVAILABLE.stopped")

    async def _load(self) -> None:
        try:
            self._child = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", f"{__package__}.worker", self._cache_dir),
                *(self.name, self._model.weights, str(self._model.window)),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                start_new_session=True,  # Ctrl-C is for the bot, which then ends this in order.
            )
            cause = await self._answer()
        except (OSError, ValueError) as error:
            cause = type(error).__name__
        if cause:
            await self._fail("EMBEDDING_UNAVAILABLE.not_loaded", cause=cause)

    async def _ask(self, texts: Sequence[str]) -> list[list[float]]:
        async with self._turn:
            if self._child and self._child.stdin and not self._failure:
                self._child.stdin.write(f"{json.dumps([*map(well_formed, texts)])}\n".encode())
                with suppress(TimeoutError, ValueError):
                    return list(await asyncio.wait_for(self._answer(), _ANSWER_SECONDS))
            failure = self._failure or await self._fail("EMBEDDING_UNAVAILABLE.stopped")
            raise EmbeddingUnavailable.because(failure)

    async def _answer(self) -> Any:
        assert self._child
        assert self._child.stdout
        return json.loads(await self._child.stdout.readline())

    async def _fail(self, key: str, **params: str) -> Reason:
        """Ends the process, and returns what callers are told until it is started again."""
        minutes = _RETRY_SECONDS // 60
        reason = self._failure = Reason.of(key, model=self.name, minutes=minutes, **params)
        if child := self._child:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()
        return reason

"""MiniLM on this machine.

The model lives in a process of its own, because importing and loading it holds the GIL for
long enough to stall every debate.
"""

import asyncio
import json
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from council_core.errors import MissingExtra
from council_core.ports.documents import EmbeddingUnavailable
from council_core.reasons import Reason
from council_core.text import well_formed

MODEL = "Xenova/all-MiniLM-L6-v2"

_BATCH = 4  # Small, so that a search waits for little of a document that is being learned.
_RETRY_SECONDS = 300
_ANSWER_SECONDS = 60


class LocalEmbedder:
    """Starts on first use, and ends with the program.

    Callers wait for the model only during its first `patience` seconds. A slow download carries
    on behind them.
    """

    name = MODEL

    def __init__(self, cache_dir: Path, *, patience: float = 20) -> None:
        self._cache_dir = cache_dir
        self._patience = patience
        self._process: _ModelProcess | None = None
        # One thread asks and listens, so a cancelled call cannot leave its answer for the next.
        self._line = ThreadPoolExecutor(1, thread_name_prefix="embeddings")

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        loop = asyncio.get_running_loop()
        vectors = []
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            vectors += await loop.run_in_executor(self._line, self._embed, batch)
        return vectors

    async def aclose(self) -> None:
        if process := self._process:
            self._process = None
            await asyncio.to_thread(process.end)

    def _embed(self, texts: Sequence[str]) -> list[list[float]]:
        if self._process is None or self._process.worth_replacing:
            if find_spec("fastembed") is None:
                raise EmbeddingUnavailable.because(
                    MissingExtra("Search by meaning", "embeddings").reason
                )
            self._process = _ModelProcess(self._cache_dir, self._patience)
        return self._process.embed(texts)


class _ModelProcess:
    def __init__(self, cache_dir: Path, patience: float) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.worker", MODEL, str(cache_dir)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the bot, which then ends this in order.
        )
        self.end = weakref.finalize(self, _end, self._child)
        self._started = time.monotonic()
        self._wait_until = self._started + patience
        self._failure: Reason | None = None
        self._loading = threading.Thread(target=self._await_model, daemon=True)
        self._loading.start()

    @property
    def worth_replacing(self) -> bool:
        return self._failure is not None and time.monotonic() > self._started + _RETRY_SECONDS

    def embed(self, texts: Sequence[str]) -> list[list[float]]:
        self._loading.join(max(0, self._wait_until - time.monotonic()))
        if self._loading.is_alive():
            raise EmbeddingUnavailable("EMBEDDING_UNAVAILABLE.loading", model=MODEL)
        if self._failure is None:
            with suppress(OSError, ValueError):
                return self._exchange(texts)
        raise EmbeddingUnavailable.because(
            self._failure or self._fail("EMBEDDING_UNAVAILABLE.stopped")
        )

    def _exchange(self, texts: Sequence[str]) -> list[list[float]]:
        assert self._child.stdin
        assert self._child.stdout
        watchdog = threading.Timer(_ANSWER_SECONDS, self._child.kill)
        watchdog.start()
        try:
            # The tokenizer rejects lone surrogates.
            encodable = [well_formed(text) for text in texts]
            self._child.stdin.write(f"{json.dumps(encodable)}\n".encode())
            self._child.stdin.flush()
            vectors: list[list[float]] = json.loads(self._child.stdout.readline())
        finally:
            watchdog.cancel()
        return vectors

    def _await_model(self) -> None:
        assert self._child.stdout
        try:
            cause = json.loads(self._child.stdout.readline())
        except ValueError:
            cause = "ProcessEnded"
        if cause:
            self._fail("EMBEDDING_UNAVAILABLE.not_loaded", cause=cause)

    def _fail(self, key: str, **params: str) -> Reason:
        self._failure = Reason.of(key, model=MODEL, minutes=_RETRY_SECONDS // 60, **params)
        self.end()
        return self._failure


def _end(child: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), child:
        child.kill()

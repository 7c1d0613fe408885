"""What is known of one model: from litellm's list, from its server, and from its answers."""

import json
import logging
import math
import time
from dataclasses import dataclass

from cachetools import LRUCache

from council_adapters.models import catalog
from council_adapters.models.response import ResponseReader
from council_adapters.models.routing import Router, split
from council_core.debate.prompting.tokens import tokens_in
from council_core.ports.models import ModelProfile, ModelRequest
from council_core.services.model_calls.charges import TOKENS_AN_IMAGE
from council_core.services.model_calls.thinking import CLOSING_TAG

LOCAL_WINDOW = 8_192
HOSTED_WINDOW = 128_000
SMALLEST_WINDOW = 256
LIKELY_THINKING = 1_000
"""Tokens that a thinking model is taken to spend, until its answers show better."""
REMEMBERED_SECONDS = 600
"""How long we trust what a server has shown of itself. Its operator may change it."""

_MOST_CHARACTERS_A_TOKEN = 4.5

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServerReport:
    """What a server says of a model when it is asked."""

    window: int | None = None
    sees_images: bool = False
    thinks: bool = False
    ignores_schema: bool = False
    """It would take a schema without complaint, and answer in prose."""


class ModelFacts:
    def __init__(self, model: str, router: Router, window: int | None) -> None:
        """`window` is the operator's setting, which applies to servers at an address of theirs."""
        self.listing = catalog.find(model)
        self.report = ServerReport()
        self._model = model
        self._server = router.server_of(model)
        self._self_hosted = router.is_self_hosted(model)
        self._set_window = window if router.base_for(split(model)[0])[1] else None
        self._lowered_window, self._lowered_until = 0, 0.0
        self._thinking: float | None = None
        self._shortest_prompts: LRUCache[int, int] = LRUCache(64)

    @property
    def offered_window(self) -> int:
        """The context size before any overflow. It is steady: a change reloads Ollama's model."""
        listed = self.listing and self.listing.window
        assumed = LOCAL_WINDOW if self._self_hosted else HOSTED_WINDOW
        return self._set_window or self.report.window or listed or assumed

    @property
    def window(self) -> int:
        lowered = self._lowered_window if time.monotonic() < self._lowered_until else math.inf
        return int(min(self.offered_window, lowered))

    @property
    def thinks(self) -> bool:
        # A hosted model that is too new to be listed very likely does.
        listed = self.listing.thinks if self.listing else not self._self_hosted
        return listed or self.report.thinks or self._thinking is not None

    def profile(self) -> ModelProfile:
        listing = self.listing
        thinking = LIKELY_THINKING if self._thinking is None else round(self._thinking)
        return ModelProfile(
            self.window,
            sees_images=self.report.sees_images or bool(listing and listing.sees_images),
            input_price=listing.input_price if listing else None,
            output_price=listing.output_price if listing else None,
            server=self._server,
            self_hosted=self._self_hosted,
            caches_prompts=bool(listing and listing.cache_read_price),
            thinking_tokens=thinking if self.thinks else 0,
        )

    def room_for(self, request: ModelRequest, thinking_room: int) -> int:
        """Returns how many tokens the model may write: what it needs, as far as that fits."""
        wanted = request.max_tokens
        if self.thinks:
            wanted += min(thinking_room, self.window // 2)
        # Our count of the prompt errs high, so it is not allowed to starve the answer itself.
        free = max(
            self.window - _most_tokens_in(request), min(request.max_tokens, self.window // 4)
        )
        return min(wanted, free, (self.listing and self.listing.max_output) or wanted)

    def note_thinking(self, response: ResponseReader, *, truncated: bool) -> None:
        """Moves the estimate of the model's thinking towards what this response spent."""
        *inline, answer = CLOSING_TAG.split(response.text)
        if truncated and not inline and "{" not in answer[:20]:  # It never got to its answer.
            inline, answer = [answer], ""
        counts, thought = response.counts, response.thinking + "".join(inline)
        if not (self.thinks or thought.strip() or counts.thinking):
            return
        unseen = counts.output - len(answer) / 4 if counts.output else len(thought) / 4
        spent = max(counts.thinking, unseen, 0)
        before = max(spent, LIKELY_THINKING) if self._thinking is None else self._thinking
        self._thinking = before + (spent - before) / 4

    def note_overflow(self, window: int | None) -> None:
        """Lowers the window to what an overflow has shown, and tells the operator."""
        if not (window and SMALLEST_WINDOW <= window <= self.window):
            return
        if window != self._lowered_window:
            logger.warning(
                "A prompt overflowed the %d tokens that %s holds, so its prompts are shortened. "
                "Give the server a larger context (-c for llama.cpp, or an ollama/ model name "
                "for Ollama), or set COUNCIL_MODEL_WINDOW to its real size.",
                window,
                self._model,
            )
        self._lowered_window, self._lowered_until = window, time.monotonic() + REMEMBERED_SECONDS

    def window_that_cut(self, request: ModelRequest, counted: int | None) -> int | None:
        """Returns the server's real window, if its count of the prompt shows that it was cut.

        A low count alone shows nothing: some tokenizers are efficient, and some servers leave out
        cached tokens. It must also be a figure that cutting gives, or the same for unlike prompts.
        """
        if counted is None or counted < 1024:
            return None
        length = sum(len(" ".join(message.text.split())) for message in request.messages)
        shortest = min(self._shortest_prompts.get(counted, length), length)
        self._shortest_prompts[counted] = shortest
        if counted >= shortest / _MOST_CHARACTERS_A_TOKEN:
            return None
        if (counted & ~1) - 2 == (half := 1 << (counted.bit_length() - 1)):
            return 2 * half  # Ollama keeps a few tokens from the start, and half of its window.
        repeated = length > 1.02 * shortest
        return counted if counted >= 2000 and (counted == half or repeated) else None


def _most_tokens_in(request: ModelRequest) -> int:
    schema = json.dumps(request.schema, separators=(",", ":"))
    images = sum(len(message.images) for message in request.messages)
    return tokens_in(schema, *(each.text for each in request.messages)) + images * TOKENS_AN_IMAGE

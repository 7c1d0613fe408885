"""Language models. An adapter makes single attempts; retries, deadlines and repair are ours."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from council_core.domain.failures import Cause
from council_core.reasons import Reason


@dataclass(frozen=True)
class Image:
    media_type: str
    data: bytes


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str
    images: Sequence[Image] = ()


@dataclass(frozen=True)
class ModelRequest:
    model: str
    messages: Sequence[Message]
    purpose: str
    """Names the schema: convene, frame, turn, review, ballot, brief, vote or reply."""
    schema: dict[str, Any]
    """A JSON Schema in the strict subset: every property required, no others allowed."""
    max_tokens: int
    """Room for the visible answer. The adapter adds more for models that think first."""


@dataclass(frozen=True)
class Completion:
    text: str
    input_tokens: int | None
    """None when the server did not say."""
    output_tokens: int | None
    cost: float | None
    """US dollars. None when the price is unknown."""
    truncated: bool = False


@dataclass(frozen=True)
class ModelProfile:
    window: int
    """Input tokens that the model accepts."""
    sees_images: bool = False
    input_price: float | None = None
    """US dollars a token. None when unknown."""
    output_price: float | None = None


class ModelFailed(Exception):
    """A call gave no answer. `reason` names the real cause and its fix, and holds no secret."""

    def __init__(
        self, cause: Cause, reason: Reason | str, retry_after: float | None = None
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.reason = Reason.model_validate(reason)
        self.retry_after = retry_after


class Models(Protocol):
    def default_for(self, family: str | None, seat: int) -> str | None:
        """The model of a seat that names none, or None when no model is configured.

        `family` is the seat's preference (gpt, opus, sonnet, gemini or llama), and `seat` its
        position, by which seats without one are spread over the providers that have keys.
        """
        ...

    def profile(self, model: str) -> ModelProfile:
        """What is known of a model. Never touches the network, and never fails."""
        ...

    async def ready(self) -> None:
        """Finish any slow start-up, off the event loop. Instant once that is done."""
        ...

    async def complete(
        self, request: ModelRequest, on_text: Callable[[str], None] | None = None
    ) -> Completion:
        """Make one attempt, passing each piece of raw text to `on_text` as it arrives.

        Cancelling closes the connection before this returns.

        Raises:
            ModelFailed: For every failure of the provider or of the way to it.
        """
        ...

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
    ends_shared_prefix: bool = False
    """Other calls with this schema start with the same messages up to here, so cache them."""
    stands_last: bool = False
    """A schema that has to go in the prompt goes before it."""


@dataclass(frozen=True)
class ModelRequest:
    model: str
    messages: Sequence[Message]
    purpose: str
    """Names the schema: convene, frame, turn, review, ballot, brief, vote, reply or triage."""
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
    """Tokens that the model holds: the prompt, the schema and the answer together."""
    sees_images: bool = False
    input_price: float | None = None
    """US dollars a token. None when unknown."""
    output_price: float | None = None
    server: str = ""
    """Names where the model runs. Calls to one server may queue behind each other."""
    self_hosted: bool = False
    """It is at the operator's own address, so it may be slow or take one call at a time."""
    caches_prompts: bool = False
    """Its provider charges less for a repeated prefix, as long as the schema is the same too."""
    thinking_tokens: int = 0
    """How many tokens it is likely to spend on thinking before an answer."""


class ModelFailed(Exception):
    """A call gave no answer. `reason` names the real cause and its fix, and holds no secret."""

    def __init__(self, cause: Cause, reason: Reason, retry_after: float | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.reason = reason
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

    def doubt_about(self, model: str) -> Reason | None:
        """Why a model's name cannot be right, if that can be told without the network."""
        ...

    async def ready(self, *models: str) -> None:
        """Finish any slow start-up, and ask these models' servers for their windows.

        It never fails, and is instant once that is done.
        """
        ...

    async def complete(
        self,
        request: ModelRequest,
        on_text: Callable[[str], None] | None = None,
        on_activity: Callable[[], None] | None = None,
    ) -> Completion:
        """Make one attempt. It streams only if there is someone to tell.

        `on_text` gets each piece of raw text as it arrives. `on_activity` is called whenever the
        model writes anything, thinking included, but not for a server's keep-alives.
        Cancelling closes the connection before this returns.

        Raises:
            ModelFailed: For every failure of the provider or of the way to it. The cause is
                TOO_LONG too if the server cut the prompt, and `profile` then has what it learned.
        """
        ...

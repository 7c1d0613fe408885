"""Gathers a model's response, whole or streamed, whichever transport brings it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from council_adapters.models.catalog import Listing
from council_adapters.models.failures import Fault
from council_core.domain.failures import Cause
from council_core.reasons import Reason
from council_core.text import well_formed

_MOST_TOKENS = 10_000_000
_MOST_DOLLARS = 1_000
_OUT_OF_ROOM = {"length", "max_tokens", "max_output_tokens", "model_length"}


@dataclass(frozen=True)
class TokenCounts:
    """What a server says that a call used. A figure that cannot be true counts as unsaid."""

    input: int | None = None
    """With the tokens that were read from the cache or written to it."""
    output: int | None = None
    """With the thinking."""
    cache_read: int = 0
    cache_written: int = 0
    thinking: int = 0
    dollars: float | None = None

    @classmethod
    def read(cls, usage: Any) -> "TokenCounts":
        prompt = _count(usage, "prompt_tokens") or None
        read = min(_count(usage, "prompt_tokens_details", "cached_tokens") or 0, prompt or 0)
        written = _count(usage, "prompt_tokens_details", "cache_write_tokens") or _count(
            usage, "cache_creation_input_tokens"
        )
        return cls(
            input=prompt,
            output=_count(usage, "completion_tokens") or None,
            cache_read=read,
            cache_written=min(written or 0, (prompt or 0) - read),
            thinking=_count(usage, "completion_tokens_details", "reasoning_tokens") or 0,
            dollars=_number(usage, "cost", most=_MOST_DOLLARS),
        )

    def cost(self, listing: Listing) -> float | None:
        """Returns the price of the call, or None if a price or a count is unknown."""
        if self.input is None or self.output is None:
            return None
        if listing.input_price is None or listing.output_price is None:
            return None
        return (
            (self.input - self.cache_read - self.cache_written) * listing.input_price
            + self.cache_read * (listing.cache_read_price or listing.input_price)
            + self.cache_written * (listing.cache_write_price or listing.input_price)
            + self.output * listing.output_price
        )


class ResponseReader:
    """Reads chunks in OpenAI's form, which litellm gives every provider's, or in Ollama's."""

    def __init__(
        self, on_text: Callable[[str], None] | None, on_activity: Callable[[], None] | None
    ) -> None:
        self.text = ""
        """What has been passed to `on_text`."""
        self.thinking = ""
        self.finish: str | None = None
        self.counts = TokenCounts()
        self.model: str | None = None
        """The server's name for the model that answered."""
        self._on_text = on_text
        self._on_activity = on_activity
        self._unsent = ""
        self._active = False

    @property
    def length(self) -> int:
        """How many characters the model has written."""
        return len(self.text) + len(self._unsent) + len(self.thinking)

    def ran_out_of(self, room: int) -> bool:
        # Some servers call every ending "stop".
        return self.finish in _OUT_OF_ROOM or self.counts.output == room

    def add(self, chunk: Any) -> None:
        try:
            self._read(_from_ollama(chunk) if "done" in chunk else chunk)
        except (AttributeError, LookupError, TypeError, RecursionError):
            raise Fault(cause=Cause.MALFORMED) from None

    def flush(self, *, last: bool = False) -> None:
        """Tells the listeners what has been added since the last time, as one piece."""
        text, self._unsent = self._unsent, ""
        if not last and "\ud800" <= text[-1:] <= "\udbff":  # The first half of an emoji.
            text, self._unsent = text[:-1], text[-1]
        if self._active and self._on_activity:
            self._on_activity()
        self._active = False
        if text:
            text = _paired(text)
            self.text += text
            if self._on_text:
                self._on_text(text)

    def close(self, room: int) -> None:
        """Passes on the rest of a response that has ended."""
        # With a schema, LM Studio can take the whole answer for thinking.
        only_thought = not (self.text + self._unsent).strip() and not self.ran_out_of(room)
        if only_thought and self.thinking.rstrip(" \n`").endswith("}"):
            self._unsent, self.thinking = self.thinking, ""
        self.flush(last=True)

    def _read(self, chunk: Any) -> None:
        choice = chunk["choices"][0] if chunk.get("choices") else {}
        if error := chunk.get("error") or choice.get("error"):
            raise Fault.inside_a_200(error)
        if chunk.get("object") == "error":
            raise Fault.inside_a_200(chunk)
        if isinstance(usage := chunk.get("usage"), dict) and usage:
            self.counts = TokenCounts.read(usage)
        self.model = self.model or str(chunk.get("model") or "")
        said = choice.get("delta") or {}
        # Some streams repeat everything as `message`, and some whole answers have a `delta`.
        if not (said.get("content") or self.length):
            said = choice.get("message") or said
        text, thinking = _text_and_thinking(said.get("content") or choice.get("text"))
        for field in ("reasoning_content", "reasoning", "thinking"):
            thinking = thinking or "".join(_text_and_thinking(said.get(field)))
        self._unsent += text
        self.thinking += thinking
        self._active |= bool(text or thinking or said.get("thinking_blocks"))
        self.finish = (choice.get("finish_reason") or "").lower() or self.finish
        if said.get("refusal") or self.finish == "content_filter":
            raise Fault(403, seen=Reason.of("MODEL_FAULT.filtered"), cause=Cause.REFUSED)
        if self.finish in ("error", "abort"):
            raise Fault(seen=Reason.of("MODEL_FAULT.cut_off"))


def _from_ollama(chunk: Any) -> Any:
    finish = (chunk.get("done_reason") or "stop") if chunk["done"] else None
    counts = {"prompt_tokens": "prompt_eval_count", "completion_tokens": "eval_count"}
    return {
        "choices": [{"delta": chunk.get("message"), "finish_reason": finish}],
        "usage": {ours: chunk.get(theirs) for ours, theirs in counts.items()},
    } | chunk


def _text_and_thinking(content: Any) -> tuple[str, str]:
    match content:
        case None | str():
            return content or "", ""
        case list():
            parts = [_text_and_thinking(part) for part in content]
            return "".join(text for text, _ in parts), "".join(thought for _, thought in parts)
        case {"type": "thinking" | "reasoning" as kind}:
            return "", "".join(_text_and_thinking(content.get(kind) or content.get("text")))
        case {"type": _, "text": text}:
            return _text_and_thinking(text)
        case {"text": text} if len(content) == 1:
            return _text_and_thinking(text)
        case {"type": str()}:  # a picture, say
            return "", ""
        case dict():  # The server has parsed the answer.
            return json.dumps(content, ensure_ascii=False), ""
    raise TypeError


def _paired(text: str) -> str:
    """Returns text in which the two halves of each emoji are one character again."""
    return well_formed(text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass"))


def _count(usage: Any, *path: str) -> int | None:
    number = _number(usage, *path, most=_MOST_TOKENS)
    return None if number is None else int(number)


def _number(value: Any, *path: str, most: int) -> float | None:
    try:
        for key in path:
            value = value[key]
        number = float(value)
    except (LookupError, TypeError, ValueError, OverflowError):
        return None
    return number if 0 <= number <= most and not isinstance(value, bool) else None

"""An answer as it arrives."""

import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from council_adapters.models.failures import Fault
from council_core.domain.failures import Cause


class Reply:
    """Gathers a whole answer, or a stream's chunks, in OpenAI's form."""

    def __init__(
        self,
        on_text: Callable[[str], None] | None,
        on_activity: Callable[[], None] | None,
        *,
        may_stream: bool,
    ) -> None:
        self.streamed = may_stream and bool(on_text or on_activity)
        self._on_activity = on_activity
        self.finish: str | None = None
        self.usage: Mapping[str, Any] = {}
        self.declined = False
        self._on_text = on_text
        self._pieces: list[str] = []
        self._reasoned = False

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    @property
    def thought(self) -> bool:
        return self._reasoned or self.text.lstrip().startswith("<think>")

    def add(self, chunk: Any) -> None:
        self.add_all([chunk])

    def add_all(self, chunks: Iterable[Any]) -> None:
        """Chunks that arrived together are passed on as one piece, even if the last is a fault."""
        text = ""
        try:
            for chunk in chunks:
                text += self._read(chunk)
        except (AttributeError, LookupError, TypeError):
            raise Fault(cause=Cause.MALFORMED) from None
        finally:
            if text:
                self._pieces.append(text)
                if self._on_text:
                    self._on_text(text)

    def _read(self, chunk: Any) -> str:
        choice = chunk["choices"][0] if chunk.get("choices") else {}
        if error := chunk.get("error") or choice.get("error"):
            code = error.get("code") if isinstance(error, dict) else None
            raise Fault(code if isinstance(code, int) else 500, json.dumps(error))
        if usage := chunk.get("usage"):
            self.usage = dict(usage)
        said = choice.get("delta") or choice.get("message") or {}
        self.finish = choice.get("finish_reason") or self.finish
        self.declined |= bool(said.get("refusal")) or self.finish == "content_filter"
        thinking = bool(said.get("reasoning_content") or said.get("reasoning"))
        self._reasoned |= thinking
        text = said.get("content") or ""
        if not isinstance(text, str):
            raise TypeError
        if self._on_activity and (text or thinking):
            self._on_activity()
        return text

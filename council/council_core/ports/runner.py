"""Where debates are driven: in this process, or on workers."""

from typing import Protocol


class Runner(Protocol):
    async def start(self, debate: str) -> None:
        """See that a running debate is driven, and return at once. Safe to repeat."""
        ...

"""How often one caller may ask for something."""

from typing import Protocol


class Limiter(Protocol):
    async def hit(self, caller: str) -> int | None:
        """Count a request. Past the limit, returns the seconds to wait."""
        ...

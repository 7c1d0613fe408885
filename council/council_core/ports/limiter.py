"""How often one caller may ask for something."""

from typing import Protocol


class Limiter(Protocol):
    async def hit(self, caller: str, allowances: int = 1) -> int | None:
        """Count a request. Past so many times the limit, returns the seconds to wait."""
        ...

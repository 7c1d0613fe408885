"""What runs a check: a sandbox for code, and a search provider."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from council_core.domain.checks import WebPage
from council_core.errors import CouncilError
from council_core.ports.documents import Table


class CheckFailed(CouncilError):
    """A check gave no result."""


class Sandbox(Protocol):
    async def compute(self, code: str, tables: Mapping[str, Table]) -> str:
        """Run a model's Python, off the event loop, and return its last expression as text.

        The code sees `tables`, with each row as a dict by column name, and nothing else.

        Raises:
            CheckFailed: The code is wrong, or passed a limit on time, memory or size.
        """
        ...


class WebSearch(Protocol):
    provider: str

    async def price(self) -> float:
        """The dollars that one query costs."""
        ...

    async def search(self, query: str) -> Sequence[WebPage]:
        """Send a query to the provider, and return its hits, the best first.

        Raises:
            CheckFailed: The provider is unknown, down, slow or out of credit, or refuses its key.
        """
        ...

"""What runs a check: a sandbox for code, and a search provider."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from council_core.domain.checks import WebPage
from council_core.domain.tables import Outline
from council_core.errors import CouncilError


class CheckFailed(CouncilError):
    """A check gave no result."""


@dataclass(frozen=True)
class NamedTable:
    """A stored table that a debate may compute on. Its rows are read only if code needs them."""

    outline: Outline
    document: str
    evidence: int | None
    """The number of the evidence that it came with, if that is this debate's."""
    blocks: Callable[[], Awaitable[Sequence[str]]]
    """Reads its rows, as JSON lists of lists. There are none once it is forgotten."""


class Sandbox(Protocol):
    async def compute(self, code: str, tables: Mapping[str, NamedTable]) -> str:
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

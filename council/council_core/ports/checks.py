"""What runs a check: a sandbox for code."""

from collections.abc import Mapping
from typing import Protocol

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

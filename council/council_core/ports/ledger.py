"""What model calls cost, and the caps that hold across every process."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Protocol

from council_core.domain.people import Payer as Payer
from council_core.domain.usage import Usage


class Scope(StrEnum):
    """A debate's total is for its whole life. The others are for one day, in UTC."""

    DEBATE = "debate"
    PERSON = "person"
    WORKSPACE = "workspace"
    INSTALLATION = "installation"


@dataclass(frozen=True)
class Cap:
    dollars: float
    unpriced_tokens: int

    def reached_by(self, usage: Usage) -> bool:
        return usage.cost >= self.dollars or usage.unpriced_tokens >= self.unpriced_tokens


@dataclass(frozen=True)
class Charge:
    id: str
    payer: Payer
    model: str
    purpose: str
    at: float


class Ledger(Protocol):
    async def reserve(self, charge: Charge, most: Usage, caps: Mapping[Scope, Cap]) -> Scope | None:
        """Count `most` against every scope, or return one whose cap is reached and count nothing.

        Checking and counting are one atomic step. A charge that a crash leaves unsettled stays
        counted in full.
        """
        ...

    async def settle(self, charge: Charge, used: Usage) -> None:
        """Replace what was reserved with what was used. Does nothing if it was never reserved."""
        ...

    async def totals(self, payer: Payer, at: float) -> dict[Scope, Usage]:
        """Every scope's total so far, reservations included."""
        ...

    async def breakdown(
        self,
        workspace: str,
        by: Literal["model", "person", "purpose"],
        *,
        since: float,
        person: str | None = None,
    ) -> list[tuple[str, Usage]]:
        """A workspace's (or one person's) spending, dearest first. People are given by name."""
        ...

"""What model calls cost, and the caps that hold across every process."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, Protocol

from council_core.domain.people import Payer
from council_core.domain.usage import Usage


class Scope(StrEnum):
    """A debate's total and its visitors' part are for its life. The others are for a UTC day."""

    DEBATE = "debate"
    """All that a debate cost, whoever paid."""
    VISITORS = "visitors"
    """What everyone but its starter paid for a debate, together."""
    PERSON = "person"
    GUESTS = "guests"
    """Everyone who comes to a workspace by a room link, together."""
    WORKSPACE = "workspace"
    INSTALLATION = "installation"


def accounts(payer: Payer) -> dict[Scope, tuple[str, ...]]:
    """Returns the scopes that a payer's calls count in, each with what names its account there."""
    found: dict[Scope, tuple[str, ...]] = {}
    if payer.debate:
        found[Scope.DEBATE] = (payer.debate,)
        if payer.visitor:
            found[Scope.VISITORS] = (payer.debate,)
    if payer.person.is_guest:
        found[Scope.GUESTS] = (payer.workspace,)
    else:
        found[Scope.PERSON] = (payer.workspace, payer.person.id)
    return found | {Scope.WORKSPACE: (payer.workspace,), Scope.INSTALLATION: ()}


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
        """Returns the total so far of each of the payer's accounts, reservations included."""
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

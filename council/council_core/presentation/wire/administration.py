"""A workspace's spending and settings, as JSON."""

from typing import Self

from pydantic import Field

from council_core.domain.usage import Usage
from council_core.language import available, own_name
from council_core.ports.ledger import Scope
from council_core.presentation.wire.base import Shape, Timestamp
from council_core.presentation.wire.briefs import Cost
from council_core.services.policy import OperatorRules, Policy, Searching, Who


class Cap(Shape):
    """It is reached at either amount."""

    dollars: float
    unpriced_tokens: int


class DailyTotal(Shape):
    """What has been spent since midnight UTC."""

    scope: Scope
    cost: Cost
    cap: Cap


class Share(Shape):
    name: str
    cost: Cost

    @classmethod
    def of(cls, name: str, usage: Usage) -> Self:
        return cls(name=name, cost=Cost.of(usage))


class DebateCost(Shape):
    debate_id: str
    question: str
    created_at: Timestamp
    cost: Cost


class UsageReport(Shape):
    today: list[DailyTotal]
    debate_cap: Cap
    days: int = Field(description="How far back the shares go. Each list has the dearest first.")
    by_model: list[Share]
    by_step: list[Share]
    by_person: list[Share]
    debates: list[DebateCost] = Field(description="Newest first.")
    next_offset: int | None = Field(description="Of the next debates. Null on the last page.")


class DollarCaps(Shape):
    debate: float
    person: float
    workspace: float


class WorkspaceSettings(Shape):
    """What is in force. `config` changes it."""

    starters: Who
    evidence: Who
    channels: list[str] = Field(description="Where the council may sit. Empty allows all.")
    pace: float
    caps: DollarCaps
    highest_caps: DollarCaps = Field(description="What the operator allows.")
    keep_days: int = Field(description="0 keeps debates for ever.")
    search: Searching | None = Field(description="Null when no search provider is set up.")
    language: str
    languages: dict[str, str] = Field(description="What each calls itself, by its code.")

    @classmethod
    def of(cls, policy: Policy, rules: OperatorRules) -> Self:
        return cls(
            starters=policy.starters,
            evidence=policy.witnesses,
            channels=policy.channels,
            pace=rules.pace if policy.pace is None else policy.pace,
            caps={scope: cap.dollars for scope, cap in policy.caps_within(rules).items()},
            highest_caps={scope: cap.dollars for scope, cap in rules.caps.items()},
            keep_days=policy.keep_days or 0,
            search=policy.search if rules.search_provider else None,
            language=policy.language_within(rules),
            languages={code: own_name(code) for code in available()},
        )

"""What the operator allows, and what a workspace's admins have chosen within that."""

from dataclasses import dataclass, replace
from enum import StrEnum

from council_core.domain.people import Place
from council_core.language import ENGLISH
from council_core.ports.ledger import Cap, Scope
from council_core.ports.stores import Values
from council_core.record import Record

POLICY = "policy"
DAY = 86_400


@dataclass(frozen=True)
class OperatorRules:
    """The limits that come from the installation's settings."""

    caps: dict[Scope, Cap]
    pace: float = 3
    max_debates: int = 10
    max_queued: int = 5
    """How many debates one person may have waiting their turn. Admins may have any number."""
    always_revived: bool = False
    """Whether a debate that nobody drives is sure to be taken up, and so keeps its place."""
    model_timeout: float = 90
    fallback_model: str | None = None
    allowed_models: tuple[str, ...] = ()
    """The models that anyone but the operator may give a member. `*` is a wildcard."""
    allowed_workspaces: frozenset[str] = frozenset()
    """The chat servers that may use the bot. Empty allows all."""
    checks: bool = True
    fetch_links: bool = True
    search_provider: str | None = None
    language: str = ENGLISH
    """The language of a workspace whose admins have chosen none."""


class Who(StrEnum):
    EVERYONE = "everyone"
    STARTER = "starter"
    ADMINS = "admins"


class Searching(StrEnum):
    """Where debates may search the web, which sends their queries out."""

    PUBLIC = "public"
    EVERYWHERE = "everywhere"
    OFF = "off"

    def allows(self, place: Place) -> bool:
        return self is Searching.EVERYWHERE or (self is Searching.PUBLIC and place.is_public)


class Policy(Record):
    """What `config` sets. It is stored among the workspace's values."""

    starters: Who = Who.EVERYONE
    witnesses: Who = Who.EVERYONE
    """Who may add evidence. Admins always may."""
    channels: tuple[str, ...] = ()
    """Where debates and votes may be held. Empty allows all."""
    pace: float | None = None
    caps: dict[Scope, float] = {}  # noqa: RUF012
    """Dollars."""
    keep_days: int | None = None
    search: Searching = Searching.PUBLIC
    language: str | None = None

    def language_within(self, rules: OperatorRules) -> str:
        """Returns the workspace's language: its admins' choice, or else the operator's."""
        return self.language or rules.language

    def caps_within(self, rules: OperatorRules) -> dict[Scope, Cap]:
        """Returns the caps in force. A lowered one lowers its unpriced tokens in proportion."""
        caps = dict(rules.caps)
        for scope, dollars in self.caps.items():
            most = caps[scope]
            if dollars < most.dollars:
                tokens = int(most.unpriced_tokens * dollars / most.dollars)
                caps[scope] = replace(most, dollars=dollars, unpriced_tokens=tokens)
        caps[Scope.GUESTS] = min(caps[Scope.GUESTS], caps[Scope.PERSON], key=lambda c: c.dollars)
        # Half of a debate's cap is kept for its starter, so that nobody else can use it all up.
        whole = caps[Scope.DEBATE]
        caps[Scope.VISITORS] = Cap(whole.dollars / 2, whole.unpriced_tokens // 2)
        return caps


async def load_policy(values: Values) -> Policy:
    stored = await values.get(POLICY)
    return Policy.model_validate_json(stored) if stored else Policy()

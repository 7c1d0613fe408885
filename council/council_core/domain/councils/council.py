"""A council as people keep it, and as it sits for one debate or vote."""

from council_core.domain.councils.roles import Role
from council_core.domain.councils.tally import Voting
from council_core.record import Record


class Member(Record):
    name: str
    role: str
    """A role's key."""
    perspective: str
    weight: float = 1
    model: str | None = None
    avatar: str | None = None
    """An emoji or an https address. Without one, the face is the role's emoji."""
    family: str | None = None
    colour: str | None = None


class Council(Record):
    id: str
    name: str
    topic: str
    voting: Voting = Voting.MAJORITY
    members: tuple[Member, ...] = ()
    creator: str
    """A person's id."""
    created_at: float


class Seat(Record):
    """A member with its role and model settled, so later edits to the council change nothing."""

    id: str
    name: str
    role: Role
    perspective: str
    weight: float = 1
    model: str | None
    """None speaks from templates."""
    colour: str
    avatar: str | None = None

    @property
    def emoji(self) -> str:
        return self.avatar if self.avatar and not self.avatar_url else self.role.emoji

    @property
    def avatar_url(self) -> str | None:
        return self.avatar if self.avatar and self.avatar.startswith("https://") else None

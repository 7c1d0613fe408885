"""Who has spoken in a round, and who has voted in the ballot after it."""

from dataclasses import dataclass, field

from council_core.domain.councils.tally import Tally
from council_core.domain.debate.events import MemberAbsent
from council_core.domain.debate.values import Assignment, Ballot, Review, Turn


@dataclass
class Round:
    """One attempt at a round."""

    number: int
    opened: int
    """The `seq` of its opening, which tells attempts apart."""
    speakers: tuple[str, ...]
    assignments: dict[str, Assignment]
    evidence: tuple[int, ...]
    """The evidence that was new, corrected or withdrawn when it opened."""
    rerun: bool
    review_before: Review | None = None
    """The last review, as it stood when this opened."""
    crowded: bool = False
    challenge: bool = False
    turns: dict[str, Turn] = field(default_factory=dict)
    """In the order that they were finished."""
    absent: dict[str, MemberAbsent] = field(default_factory=dict)
    floor: list[str] = field(default_factory=list)
    """Who has had the floor, in order."""
    held_at: float | None = None
    paused_at: float | None = None
    closed: bool = False
    review_opened: bool = False
    review: Review | None = None
    withdrawn_at: float | None = None

    @property
    def thinking(self) -> list[str]:
        return [m for m in self.speakers if m not in self.turns and m not in self.absent]

    @property
    def unheard(self) -> list[str]:
        return [m for m in self.speakers if m not in self.floor and m not in self.absent]

    def examiner_of(self, member: str) -> str | None:
        return next((a.member for a in self.assignments.values() if a.examines == member), None)


@dataclass
class Poll:
    """The sealed ballot."""

    voters: tuple[str, ...]
    evidence: tuple[int, ...]
    early: bool = False
    """It opened while people were still reading the last round."""
    ballots: dict[str, Ballot] = field(default_factory=dict)
    absent: dict[str, MemberAbsent] = field(default_factory=dict)
    tally: Tally | None = None

    @property
    def thinking(self) -> list[str]:
        return [m for m in self.voters if m not in self.ballots and m not in self.absent]

    @property
    def cast(self) -> tuple[Ballot, ...]:
        """The ballots, in the members' order."""
        return tuple(self.ballots[member] for member in self.voters if member in self.ballots)

"""Councils and their members, as JSON."""

from pydantic import Field

from council_core.domain.councils import tally as tallies
from council_core.presentation.wire.base import (
    Number,
    Shape,
    Timestamp,
    absent_if_empty,
    taken_from,
)


class Member(Shape):
    name: str
    role: str
    perspective: str
    weight: Number
    model: str | None = absent_if_empty()
    avatar: str | None = absent_if_empty()


class Council(Shape):
    id: str
    name: str
    topic: str
    voting_method: tallies.Voting = taken_from("voting")
    members: list[Member]
    created_at: Timestamp


class Agent(Shape):
    """A member as a debate seats it."""

    id: str
    name: str
    role: str = taken_from("role", "key")
    perspective: str
    weight: Number
    model: str | None = Field(description="Null when it speaks from templates.")
    emoji: str
    colour: str
    style_after: str | None = taken_from("role", "after")

"""What people make of a debate, as JSON: their ballot, their decision and its review."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from council_core.presentation.wire.base import Explained, Shape, Timestamp, taken_from


class PeoplesBallot(Shape):
    """The votes that people cast before a brief. They are no part of its tally."""

    votes: dict[str, int] = taken_from("heads")
    differs: bool = Field(description="Whether they prefer another option to the council's.")


class Owner(Shape):
    name: str
    accepted: Annotated[bool, BeforeValidator(bool)] = taken_from("account")


class Review(Shape):
    """When people are asked how a decision turned out. It is null once they have answered."""

    at: Timestamp
    day: str = Field(description="As YYYY-MM-DD, in `zone`.")
    zone: str


class Decision(Shape):
    """What was recorded with `decide` and `review`."""

    chosen: Explained | None
    owner: Owner | None
    review: Review | None = taken_from("reminder")
    awaits_outcome: bool = Field(
        description="The review has come: `outcome` or `later` answers it."
    )

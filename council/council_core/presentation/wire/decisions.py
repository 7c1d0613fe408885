"""What people make of a debate, as JSON: their questions, their ballot and their decision."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from council_core.domain.debate.state import Debate
from council_core.presentation.messages import explain
from council_core.presentation.wire.base import Explained, Shape, Timestamp, taken_from
from council_core.text import escape


class Question(Shape):
    """A person's question or request, with the council's answer in Markdown."""

    author: str
    agent_id: str | None = Field(description="Null when the synthesizer answered.")
    question: str
    answer: str

    @classmethod
    def all_in(cls, debate: Debate) -> list[Self]:
        """Returns those that were answered and not withdrawn, in order."""
        return [
            cls(
                author=each.asked.asker.name,
                agent_id=each.asked.member,
                question=each.asked.text,
                answer=each.answer.text or escape(explain(each.answer.failure)),
            )
            for each in debate.exchanges.values()
            if each.answer and not each.withdrawn
        ]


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

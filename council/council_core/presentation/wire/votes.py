"""A vote on a proposal, as JSON."""

from collections import Counter
from typing import Self

from pydantic import Field

from council_core.domain.councils import tally as tallies
from council_core.domain.councils.council import Seat
from council_core.domain.debate import state as debates
from council_core.domain.debate.options import ABSTAIN
from council_core.presentation.messages import explain
from council_core.presentation.wire.base import Number, Shape, in_debates_language
from council_core.text import plain


class MemberVote(Shape):
    member_name: str
    role: str
    vote: str
    weight: Number
    reason: str
    absent: bool


class Vote(Shape):
    """A vote on a proposal. Its outcome and margin are null unless it was decided."""

    vote_id: str
    proposal: str
    voting_method: tallies.Voting
    votes: list[MemberVote]
    outcome: tallies.Outcome | None
    margin: Number | None
    peoples_votes: dict[str, int] = Field(description="Heads for each choice, counted apart.")

    @classmethod
    @in_debates_language
    def of(cls, vote: debates.Debate) -> Self:
        def vote_of(seat: Seat) -> MemberVote:
            ballot = vote.poll.ballots.get(seat.id)
            return MemberVote(
                member_name=seat.name,
                role=seat.role.key,
                vote=(ballot and ballot.vote.choice) or ABSTAIN,
                weight=seat.weight,
                reason=plain(ballot.reason)
                if ballot
                else explain(vote.poll.absent[seat.id].reason),
                absent=ballot is None,
            )

        return cls(
            vote_id=vote.id,
            proposal=vote.opened.question,
            voting_method=vote.opened.voting,
            votes=list(map(vote_of, vote.seats)) if vote.decision else [],
            outcome=vote.decision and vote.decision.outcome,
            margin=vote.decision and vote.decision.margin,
            peoples_votes=Counter(vote.people_votes.values()),
        )

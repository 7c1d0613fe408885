"""Whether a debate's critiques changed the minds that they were aimed at."""

from collections.abc import Iterator

from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Stance


def critiques_heeded(debate: Debate) -> Iterator[bool]:
    """Yields whether each criticised member gave way, since the debate last opened."""
    rounds = [each for each in debate.rounds if each.opened > debate.sitting.since]
    for this, following in zip(rounds, [*rounds[1:], None], strict=False):
        for turn in this.turns.values():
            for target in turn.critique_of:
                # Members speak at once, so only one that is cross-examined replies in the round.
                examined = this.examiner_of(target) == turn.member
                if examined and _revised(this, target):
                    yield True
                elif following:
                    yield _revised(following, target)
                else:
                    yield _voted_otherwise(debate, this, target)


def _revised(round_: Round, member: str) -> bool:
    return member in round_.turns and round_.turns[member].stance is Stance.REVISE


def _voted_otherwise(debate: Debate, last: Round, member: str) -> bool:
    held = last.review.positions.get(member) if last.review else None
    ballot = debate.poll.ballots.get(member)
    return held is not None and ballot is not None and ballot.vote.choice != held

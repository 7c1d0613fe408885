"""The people's ballot, as a brief unseals it: heads only, and apart from the council's count."""

from collections import Counter
from dataclasses import dataclass

from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief
from council_core.presentation.messages import message
from council_core.text import inline


@dataclass(frozen=True)
class PeoplesBallot:
    heads: dict[str, int]
    """By each option's label, the most first."""
    differs: bool
    """The council has a recommendation, and it is not among the people's favourites."""


def peoples_ballot(debate: Debate, brief: Brief) -> PeoplesBallot | None:
    """Returns the votes that were cast before this brief, if any. Later ones are still sealed."""
    if not debate.people_votes:
        return None
    votes: dict[str, str] = {}
    for event in (entry.event for entry in debate.entries):
        if isinstance(event, ev.PersonVoted):
            votes[event.person] = event.choice
        elif isinstance(event, ev.BriefWritten) and event.brief is brief and votes:
            heads, winner = Counter(votes.values()), brief.tally.winner
            return PeoplesBallot(
                {debate.label(option): count for option, count in heads.most_common()},
                differs=winner is not None and heads[winner] < max(heads.values()),
            )
    return None


def ballot_lines(debate: Debate, brief: Brief) -> list[str]:
    """Returns each option's count in Markdown, and then that the people differ, if they do."""
    if (ballot := peoples_ballot(debate, brief)) is None:
        return []
    total = sum(ballot.heads.values())
    counts = [
        message("PEOPLE.count", option=inline(label), heads=heads, total=total)
        for label, heads in ballot.heads.items()
    ]
    return [*counts, message("PEOPLE.differ")] if ballot.differs else counts

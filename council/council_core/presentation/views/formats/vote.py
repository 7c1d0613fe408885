"""A vote on a proposal, as one message."""

from collections import Counter
from collections.abc import Iterable

from council_core.domain.councils.council import Seat
from council_core.domain.councils.tally import APPROVE, REJECT, Outcome
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.presentation.messages import explain
from council_core.presentation.views.view import (
    GOLD,
    GREEN,
    GREY,
    RED,
    Button,
    View,
    demonstration_notice,
    dotted,
    fields,
    lines,
    without_spoilers,
)
from council_core.text import bold, clip, escape, inline

CHOICES = (APPROVE, REJECT, ABSTAIN)
TITLE = 200

_OUTCOMES = {
    Outcome.APPROVED: ("Approved", GREEN),
    Outcome.REJECTED: ("Rejected", RED),
    Outcome.TIED: ("Tied", GOLD),
    Outcome.NO_DECISION: ("No decision", GREY),
}


def vote_view(vote: Debate) -> View:
    """Returns the outcome with each member's reason, or else why there is none."""
    opened = vote.opened
    proposal = without_spoilers(opened.question, opened.place.surface)
    council = opened.council or "The convened council"
    footer = dotted(council, f"{opened.voting} voting", opened.starter.name, vote.id)
    if vote.decision is None:
        why = inline(explain(vote.ending), 1200) or "The members are voting."
        return View(why, clip(proposal, TITLE), footer=footer, colour=GREY)
    name, colour = _OUTCOMES[vote.decision.outcome]
    counts = _counted(ballot.vote.choice or ABSTAIN for ballot in vote.poll.cast)
    people = _counted(vote.people_votes.values()) if vote.people_votes else ""
    return View(
        lines(
            demonstration_notice() if vote.demonstration else None,
            f"{inline(proposal, 600)}\n" if len(proposal) > TITLE else None,
            f"**{counts}** · margin {vote.decision.margin:g}\n",
            *(_member_line(vote, seat) for seat in vote.seats),
        ),
        f"{name}: {clip(proposal, TITLE)}",
        fields({"People's votes, counted apart": people}),
        footer=footer,
        colour=colour,
        buttons=tuple(
            Button(choice.capitalize(), "cast", {"proposal": vote.id, "choice": choice})
            for choice in CHOICES
        ),
    )


def _counted(choices: Iterable[str]) -> str:
    heads = Counter(choices)
    return dotted(*(f"{heads[choice]} {choice}" for choice in CHOICES))


def _member_line(vote: Debate, seat: Seat) -> str:
    who = f"{escape(seat.emoji)} {bold(seat.name)}"
    if (ballot := vote.poll.ballots.get(seat.id)) is None:
        return f"{who}: absent. {escape(explain(vote.poll.absent[seat.id].reason))}"
    weight = f" (weight {ballot.vote.weight:g})" if ballot.vote.weight != 1 else ""
    return f"{who}: {ballot.vote.choice or ABSTAIN}{weight}. {ballot.reason}"

"""A vote on a proposal, as one message."""

from collections import Counter
from collections.abc import Iterable

from council_core.domain.councils.council import Seat
from council_core.domain.councils.tally import APPROVE, REJECT, Outcome, Voting
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.state import Debate
from council_core.presentation.messages import explain, message
from council_core.presentation.views.phrasing import in_its_language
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

_COLOURS = {
    Outcome.APPROVED: GREEN,
    Outcome.REJECTED: RED,
    Outcome.TIED: GOLD,
    Outcome.NO_DECISION: GREY,
}


@in_its_language
def vote_view(vote: Debate) -> View:
    """Returns the outcome with each member's reason, or else why there is none."""
    opened = vote.opened
    proposal = without_spoilers(opened.question, opened.place.surface)
    method = message(f"COUNTED_BY.{opened.voting}")
    footer = dotted(opened.council, method, opened.starter.name, vote.id)
    if vote.decision is None:
        why = inline(explain(vote.ending), 1200) or message("VOTE.under_way")
        return View(why, clip(proposal, TITLE), footer=footer, colour=GREY)
    outcome, margin = vote.decision.outcome, _margin(opened.voting, vote.decision.margin)
    counts = _counted(ballot.vote.choice or ABSTAIN for ballot in vote.poll.cast)
    people = _counted(vote.people_votes.values()) if vote.people_votes else ""
    return View(
        lines(
            demonstration_notice() if vote.demonstration else None,
            f"{inline(proposal, 600)}\n" if len(proposal) > TITLE else None,
            dotted(f"**{counts}**", margin) + "\n",
            *(_member_line(vote, seat) for seat in vote.seats),
        ),
        message(f"VOTE.{outcome}", proposal=clip(proposal, TITLE)),
        fields({message("VOTE.people"): people}),
        footer=footer,
        colour=_COLOURS[outcome],
        buttons=tuple(
            Button(
                message(f"BUTTON.cast_{choice}"), "cast", {"proposal": vote.id, "choice": choice}
            )
            for choice in CHOICES
        ),
    )


def _margin(voting: Voting, margin: float) -> str:
    """Returns by how much the outcome won. The title says which way, so it has no sign."""
    if voting in (Voting.WEIGHTED, Voting.CONFIDENCE):
        return message("VOTE.weighted_lead", margin=abs(margin)) if margin else ""
    return message("VOTE.margin", margin=abs(margin))


def _counted(choices: Iterable[str]) -> str:
    heads = Counter(choices)
    return dotted(*(message(f"VOTE_COUNT.{choice}", heads=heads[choice]) for choice in CHOICES))


def _member_line(vote: Debate, seat: Seat) -> str:
    who = f"{escape(seat.emoji)} {bold(seat.name)}"
    if (ballot := vote.poll.ballots.get(seat.id)) is None:
        why = escape(explain(vote.poll.absent[seat.id].reason))
        return message("VOTE.absent_member", name=who, reason=why)
    choice, weight = message(f"VOTE_CAST.{ballot.vote.choice or ABSTAIN}"), ballot.vote.weight
    key = "VOTE.member" if weight == 1 else "VOTE.weighted_member"
    return message(key, name=who, choice=choice, weight=weight, reason=ballot.reason)

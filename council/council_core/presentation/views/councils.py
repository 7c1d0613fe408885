"""Councils, roles and votes on proposals."""

from collections.abc import Mapping, Sequence

from council_core.domain.councils.council import CastVote, Council, Proposal, Seat
from council_core.domain.councils.roles import Role
from council_core.domain.councils.tally import APPROVE, REJECT, Outcome
from council_core.domain.councils.track_record import TrackRecord
from council_core.domain.debate.options import ABSTAIN
from council_core.presentation.views.view import (
    GOLD,
    GREEN,
    GREY,
    RED,
    Button,
    Field,
    View,
    demonstration_notice,
    dotted,
    lines,
)
from council_core.text import bold, clip, counted, escape, inline

_OUTCOMES = {
    Outcome.APPROVED: ("Approved", GREEN),
    Outcome.REJECTED: ("Rejected", RED),
    Outcome.TIED: ("Tied", GOLD),
    Outcome.NO_DECISION: ("No decision", GREY),
}


def roster(
    council: Council, seats: Sequence[Seat], record: TrackRecord | None = None, lead: str = ""
) -> View:
    members = lines(*(_member(seat, record) for seat in seats))
    empty = "No members yet. Add one with `add`, or just `deliberate` and I will convene some."
    return View(
        lines(lead, f"{inline(council.topic, 500)}\n", members or empty),
        council.name,
        footer=dotted(counted(len(seats), "member"), f"{council.voting} voting", council.id),
        colour=GOLD,
    )


def council_line(council: Council, current: bool) -> str:
    about = dotted(counted(len(council.members), "member"), council.voting, "current" * current)
    return f"- {bold(council.name)}: {inline(council.topic, 100)} ({about})"


def role_view(role: Role, lead: str = "") -> View:
    style = role.after and f"*A style of thinking, after {inline(role.after)}. It is not them.*"
    return View(
        lines(lead, style, escape(role.brief)),
        f"{role.emoji} {role.title}",
        footer=dotted(role.key, f"base: {role.base}"),
        colour=GOLD,
    )


def proposal_view(proposal: Proposal, people: Mapping[str, int]) -> View:
    name, colour = _OUTCOMES[Outcome(proposal.outcome)]
    cast = [each.vote.choice or ABSTAIN for each in proposal.votes if each.vote]
    choices = (APPROVE, REJECT, ABSTAIN)
    council = dotted(*(f"{cast.count(choice)} {choice}" for choice in choices))
    demonstration = all(each.seat.model is None for each in proposal.votes)
    theirs = dotted(*(f"{people.get(choice, 0)} {choice}" for choice in choices))
    return View(
        lines(
            demonstration_notice() if demonstration else None,
            f"{inline(proposal.text, 600)}\n" if len(proposal.text) > 200 else None,
            f"**{council}** · margin {proposal.margin:g}\n",
            *map(_vote, proposal.votes),
        ),
        f"{name}: {clip(proposal.text, 200)}",
        (Field("People's votes, counted apart", theirs),) if people else (),
        footer=dotted(proposal.council, f"{proposal.voting} voting", proposal.proposer.name),
        colour=colour,
        buttons=tuple(
            Button(choice.capitalize(), "cast", {"proposal": proposal.id, "choice": choice})
            for choice in choices
        ),
    )


def _member(seat: Seat, record: TrackRecord | None) -> str:
    standing = record and record.standing(seat.model or seat.id)
    role = f"{seat.role.title}, a style of thinking" if seat.role.after else seat.role.title
    about = dotted(
        role if role != seat.name else None,
        f"weight {seat.weight:g}",
        seat.model,
        f"right {standing.right} of {standing.total}" if standing and standing.total else None,
    )
    return (
        f"{escape(seat.emoji)} {bold(seat.name)} ({escape(about)}): {inline(seat.perspective, 160)}"
    )


def _vote(cast: CastVote) -> str:
    who = f"{escape(cast.seat.emoji)} {bold(cast.seat.name)}"
    if cast.vote is None:
        return f"{who}: absent. {escape(cast.reason)}"
    weight = f" (weight {cast.vote.weight:g})" if cast.vote.weight != 1 else ""
    return f"{who}: {cast.vote.choice or ABSTAIN}{weight}. {cast.reason}"

"""Councils and roles."""

from collections.abc import Sequence

from council_core.domain.councils.council import Council, Seat
from council_core.domain.councils.roles import Role
from council_core.domain.councils.track_record import TrackRecord
from council_core.presentation.messages import message
from council_core.presentation.messages.library import role_brief, role_title
from council_core.presentation.views.phrasing import as_typed, labelled, remarked
from council_core.presentation.views.view import (
    GOLD,
    View,
    dotted,
    lines,
)
from council_core.text import bold, escape, inline


def roster(
    council: Council, seats: Sequence[Seat], record: TrackRecord | None = None, lead: str = ""
) -> View:
    members = lines(*(_member(seat, record) for seat in seats))
    size = message("ROSTER.members", count=len(seats))
    return View(
        lines(lead, f"{inline(council.topic, 500)}\n", members or message("ROSTER.empty")),
        council.name,
        footer=dotted(size, message(f"COUNTED_BY.{council.voting}"), council.id),
        colour=GOLD,
    )


def council_line(council: Council, current: bool) -> str:
    about = dotted(
        message("ROSTER.members", count=len(council.members)),
        as_typed(council.voting, message(f"COUNTING.{council.voting}")),
        message("ROSTER.current") if current else None,
    )
    return f"- {labelled(bold(council.name), remarked(inline(council.topic, 100), about))}"


def role_view(role: Role, lead: str = "") -> View:
    style = role.after and f"*{message('ROLE.style', thinker=inline(role.after))}*"
    return View(
        lines(lead, style, escape(role_brief(role))),
        f"{role.emoji} {role_title(role)}",
        footer=dotted(role.key, message("ROLE.base", base=role.base)),
        colour=GOLD,
    )


def _member(seat: Seat, record: TrackRecord | None) -> str:
    standing = record and record.standing(seat.model or seat.id)
    title = role_title(seat.role)
    role = message("ROSTER.style", role=title) if seat.role.after else title
    about = dotted(
        role if role != seat.name else None,
        message("ROSTER.weight", weight=seat.weight),
        seat.model,
        message("ROSTER.record", right=standing.right, total=standing.total)
        if standing and standing.total
        else None,
    )
    who = remarked(f"{escape(seat.emoji)} {bold(seat.name)}", escape(about))
    return labelled(who, inline(seat.perspective, 160))

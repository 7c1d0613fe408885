"""Councils and roles."""

from collections.abc import Sequence

from council_core.domain.councils.council import Council, Seat
from council_core.domain.councils.roles import Role
from council_core.domain.councils.track_record import TrackRecord
from council_core.presentation.views.view import (
    GOLD,
    View,
    dotted,
    lines,
)
from council_core.text import bold, counted, escape, inline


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

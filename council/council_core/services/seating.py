"""Settling each member's role, model and colour for one debate or vote."""

from collections.abc import Sequence

from council_core.domain.councils.council import Member, Seat
from council_core.domain.councils.library import find_role, roles
from council_core.domain.councils.roles import Role
from council_core.ports.models import Models
from council_core.text import words

_COLOURS = (
    "#e84c3d", "#3d7ee8", "#38b06f", "#c9a84c", "#e86fb0", "#2bb3c0",
    "#f08a3c", "#7f8cff", "#8fbf3f", "#b5835a", "#5fa8a0", "#c46be0",
)  # fmt: skip
_NOT_MEMBERS = {"moderator", "synthesizer"}


def seat_members(
    members: Sequence[Member], custom: Sequence[Role], models: Models
) -> tuple[Seat, ...]:
    """Returns a seat for each member, with an id and a colour of its own."""
    # Templates never sit beside models, so with no default a colleague's model is lent.
    lent = next((member.model for member in members if member.model), None)
    colours = (c for c in _COLOURS if all(member.colour != c for member in members))
    taken, seats = set(_NOT_MEMBERS), []
    for place, member in enumerate(members):
        seat_id = "-".join(words(member.name))[:30] or "member"
        while seat_id in taken:
            seat_id += f"-{place + 1}"
        taken.add(seat_id)
        seats.append(
            Seat(
                id=seat_id,
                name=member.name,
                role=find_role(member.role, custom) or roles()["analyst"],
                perspective=member.perspective,
                weight=member.weight,
                model=member.model or models.default_for(member.family, place) or lent,
                colour=member.colour or next(colours, _COLOURS[0]),
                avatar=member.avatar,
            )
        )
    return tuple(seats)


def officers_model(seats: Sequence[Seat], models: Models) -> str | None:
    """Returns the model of the moderator and the synthesizer, or None for templates."""
    return models.default_for("sonnet", 0) or next((s.model for s in seats if s.model), None)

"""Making a sound council out of whoever a model proposed."""

from collections.abc import Sequence

from council_core.debate.formats.deliberation.answers import NEW, Recruit
from council_core.debate.formats.deliberation.sides import SCEPTICS
from council_core.debate.prompting.anonymizer import looks_like_a_tag
from council_core.domain.councils.council import Member
from council_core.domain.councils.editing import is_emoji
from council_core.domain.councils.library import find_role, fit_roles, role_key
from council_core.domain.councils.roles import BaseRole, Role
from council_core.ports.wording import Wording
from council_core.text import clip

FEWEST, MOST = 3, 5


def recruit(
    wording: Wording, question: str, proposed: Sequence[Recruit], custom: Sequence[Role]
) -> tuple[list[Member], list[Role]]:
    """Returns three to five members, one of them a sceptic, and the roles that were invented."""
    chosen: dict[str, tuple[Member, Role]] = {}

    def add(role: Role, name: str = "", perspective: str = "") -> None:
        role = wording.role(role)
        # A thinker's method keeps its title, so that it is never passed off as the thinker.
        name = clip(name if name and not role.after else role.title, 40)
        if role.key not in chosen and all(
            member.name.casefold() != name.casefold() for member, _ in chosen.values()
        ):
            member = Member(name=name, role=role.key, perspective=perspective or role.focus)
            chosen[role.key] = member, role

    for given in proposed[:MOST]:
        each = given.model_copy(update={"name": ""}) if looks_like_a_tag(given.name) else given
        spelling = each.name if each.role == NEW else each.role
        if role := find_role(spelling, custom) or _invent(each):
            add(role, each.name, each.perspective)

    fitted, wanted = fit_roles(question), FEWEST if chosen else MOST
    for role in fitted:
        if len(chosen) < wanted:
            add(role)
    if not any(role.base in SCEPTICS for _, role in chosen.values()):
        if len(chosen) == MOST:
            chosen.popitem()
        add(next(role for role in fitted if role.base in SCEPTICS))
    invented = [role for key, (_, role) in chosen.items() if find_role(key, custom) is None]
    return [member for member, _ in chosen.values()], invented


def _invent(recruit: Recruit) -> Role | None:
    if not (recruit.name and recruit.brief):
        return None
    return Role(
        key=role_key(recruit.name),
        title=recruit.name,
        base=BaseRole(recruit.base) if recruit.base in list(BaseRole) else BaseRole.ANALYST,
        emoji=recruit.emoji if is_emoji(recruit.emoji) else "💬",
        focus=recruit.perspective or recruit.name,
        brief=recruit.brief,
    )

"""The rules for making and changing a council."""

import unicodedata
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from council_core.domain.councils.council import Council, Member
from council_core.domain.councils.library import find_preset, find_role, presets, similar_roles
from council_core.domain.councils.roles import BaseRole, Role
from council_core.domain.councils.tally import Voting
from council_core.errors import CouncilError
from council_core.reasons import Reason
from council_core.text import clip, one_line

MAX_MEMBERS = 12


def preset_members(spelling: str) -> tuple[Member, ...]:
    if (preset := find_preset(spelling)) is None:
        raise CouncilError("INVALID_PRESET", name=clip(spelling, 40), presets=tuple(presets()))
    return tuple(Member(**seat.model_dump()) for seat in preset.seats)


def known_role(spelling: str, custom: Sequence[Role]) -> Role:
    if role := find_role(spelling, custom):
        return role
    similar = tuple(role.key for role in similar_roles(spelling, custom))
    key = "INVALID_ROLE.misspelt" if similar else "INVALID_ROLE.unknown"
    raise CouncilError(key, name=clip(spelling, 80), roles=similar or tuple(map(str, BaseRole)))


def check_model(model: str, allowed: Sequence[str]) -> None:
    if not any(fnmatchcase(model, pattern) for pattern in allowed):
        key = "MODEL_NOT_ALLOWED" if allowed else "MODEL_NOT_ALLOWED.none_is"
        raise CouncilError(key, model=clip(model, 80), allowed=tuple(allowed))


def check_avatar(avatar: str) -> None:
    is_address = avatar.startswith("https://") and "." in avatar and len(avatar.split()) == 1
    if not (is_address or is_emoji(avatar)):
        raise CouncilError("INVALID_AVATAR")


def is_emoji(text: str) -> bool:
    kinds = [unicodedata.category(char) for char in text]
    return 0 < len(text) <= 12 and kinds[0] == "So" and set(kinds) <= {"So", "Sk", "Mn", "Cf"}


def with_member(council: Council, member: Member) -> Council:
    _require_free(member.name, council)
    if len(council.members) >= MAX_MEMBERS:
        raise CouncilError("TOO_MANY_MEMBERS", limit=MAX_MEMBERS)
    return council.model_copy(update={"members": (*council.members, member)})


def with_changes(council: Council, name: str, changes: Mapping[str, Any]) -> Council:
    """Returns the council with one member changed. It keeps its place, and so its colour."""
    before = member_named(council, name)
    after = before.model_copy(update=changes)
    _require_free(after.name, without_member(council, name))
    members = tuple(after if each is before else each for each in council.members)
    return council.model_copy(update={"members": members})


def _require_free(name: str, council: Council) -> None:
    if any(same_name(each.name, name) for each in council.members):
        raise CouncilError("DUPLICATE_MEMBER", council=council.name, name=name)


def ignored_weights(council: Council, members: Sequence[Member]) -> Reason | None:
    """Returns a warning if any of these has a weight, and the council only counts heads."""
    names = tuple(each.name for each in members if each.weight != 1)
    if names and council.voting in {Voting.MAJORITY, Voting.UNANIMOUS}:
        voting = Reason.of(f"COUNTING.{council.voting}")
        return Reason.of("WARNING.weight_ignored", voting=voting, names=names)
    return None


def member_named(council: Council, name: str) -> Member:
    if found := next((each for each in council.members if same_name(each.name, name)), None):
        return found
    names = tuple(each.name for each in council.members)
    key = "MEMBER_NOT_FOUND.among" if names else "MEMBER_NOT_FOUND.no_members"
    raise CouncilError(key, council=council.name, name=name, names=names)


def without_member(council: Council, name: str) -> Council:
    leaving = member_named(council, name)
    staying = tuple(each for each in council.members if each is not leaving)
    return council.model_copy(update={"members": staying})


def require_members(council: Council) -> None:
    if not council.members:
        raise CouncilError("NO_MEMBERS", council=council.name)


def same_name(one: str, other: str) -> bool:
    first, second = (unicodedata.normalize("NFKC", one_line(n)).casefold() for n in (one, other))
    return first == second

"""The rules for making and changing a council."""

import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase

from council_core.domain.councils.council import Council, Member
from council_core.domain.councils.library import find_preset, find_role, presets, similar_roles
from council_core.domain.councils.roles import BaseRole, Role
from council_core.errors import CouncilError
from council_core.text import clip, listed, one_line

MAX_MEMBERS = 12


def preset_members(spelling: str) -> tuple[Member, ...]:
    if (preset := find_preset(spelling)) is None:
        message = f'There is no preset "{clip(spelling, 40)}". Try {listed(presets(), "or")}.'
        raise CouncilError("INVALID_PRESET", message)
    return tuple(Member(**seat.model_dump()) for seat in preset.seats)


def known_role(spelling: str, custom: Sequence[Role]) -> Role:
    if role := find_role(spelling, custom):
        return role
    similar = [role.key for role in similar_roles(spelling, custom)]
    hint = f"Did you mean {listed(similar, 'or')}?" if similar else f"Try {listed(BaseRole, 'or')}."
    raise CouncilError(
        "INVALID_ROLE",
        f'There is no role "{clip(spelling, 80)}". {hint} '
        "`help roles` lists them all, and `role` saves your own.",
    )


def check_model(model: str, allowed: Sequence[str]) -> None:
    if not any(fnmatchcase(model, pattern) for pattern in allowed):
        choose = f"Choose {listed(allowed, 'or')}, or ask" if allowed else "Leave it out, or ask"
        raise CouncilError(
            "MODEL_NOT_ALLOWED",
            f'The model "{clip(model, 80)}" is not allowed here. '
            f"{choose} the bot's operator to add it to COUNCIL_ALLOWED_MODELS.",
        )


def check_avatar(avatar: str) -> None:
    is_address = avatar.startswith("https://") and "." in avatar and len(avatar.split()) == 1
    if not (is_address or is_emoji(avatar)):
        raise CouncilError(
            "INVALID_AVATAR", "`avatar` must be one emoji, or the https address of a picture."
        )


def is_emoji(text: str) -> bool:
    kinds = [unicodedata.category(char) for char in text]
    return 0 < len(text) <= 12 and kinds[0] == "So" and set(kinds) <= {"So", "Sk", "Mn", "Cf"}


def with_member(council: Council, member: Member) -> Council:
    if any(same_name(each.name, member.name) for each in council.members):
        raise CouncilError(
            "DUPLICATE_MEMBER",
            f'"{council.name}" already has a member called "{member.name}". Pick another name.',
        )
    if len(council.members) >= MAX_MEMBERS:
        raise CouncilError(
            "TOO_MANY_MEMBERS",
            f"A council has at most {MAX_MEMBERS} members. Remove one with `remove` first.",
        )
    return council.model_copy(update={"members": (*council.members, member)})


def member_named(council: Council, name: str) -> Member:
    if found := next((each for each in council.members if same_name(each.name, name)), None):
        return found
    names = listed(each.name for each in council.members) or "no members yet"
    message = f'"{council.name}" has no member called "{name}". It has {names}.'
    raise CouncilError("MEMBER_NOT_FOUND", message)


def without_member(council: Council, name: str) -> Council:
    leaving = member_named(council, name)
    staying = tuple(each for each in council.members if each is not leaving)
    return council.model_copy(update={"members": staying})


def require_members(council: Council) -> None:
    if not council.members:
        message = f'"{council.name}" has no members yet. Add one with `add`, then ask again.'
        raise CouncilError("NO_MEMBERS", message)


def same_name(one: str, other: str) -> bool:
    first, second = (unicodedata.normalize("NFKC", one_line(n)).casefold() for n in (one, other))
    return first == second

"""The built-in roles and presets, in the language that is being written.

A role that someone saved, or that a model recruited, stays in the words that it was given.
"""

from collections.abc import Iterator

from council_core.domain.councils.council import Member
from council_core.domain.councils.library import presets, roles
from council_core.domain.councils.roles import Preset, Role
from council_core.presentation.messages.translations import translate

ROLE, FOCUS, BRIEF = "role", "role focus", "role description"
PRESET, SUMMARY, PERSPECTIVE = "preset", "preset summary", "preset perspective"


def role_title(role: Role) -> str:
    return _translated(ROLE, role, role.title)


def role_focus(role: Role) -> str:
    return _translated(FOCUS, role, role.focus)


def role_brief(role: Role) -> str:
    """Returns how the role thinks, for people to read. Models are given `role.brief`."""
    return _translated(BRIEF, role, role.brief)


def preset_title(preset: Preset) -> str:
    return translate(PRESET, preset.title)


def preset_summary(preset: Preset) -> str:
    return translate(SUMMARY, preset.summary)


def _translated(context: str, role: Role, text: str) -> str:
    return translate(context, text) if role.key in roles() else text


def preset_member(member: Member) -> Member:
    """Returns a preset's member with its name and perspective translated, to be stored so."""
    name, perspective = translate(ROLE, member.name), translate(PERSPECTIVE, member.perspective)
    return member.model_copy(update={"name": name, "perspective": perspective})


def library_texts() -> Iterator[tuple[str, str]]:
    """Yields the context and the English of each text that this module translates."""
    for role in roles().values():
        yield from ((ROLE, role.title), (FOCUS, role.focus), (BRIEF, role.brief))
    for preset in presets().values():
        yield from ((PRESET, preset.title), (SUMMARY, preset.summary))
        for seat in preset.seats:
            yield from ((ROLE, seat.name), (PERSPECTIVE, seat.perspective))

"""The built-in roles and presets, in the language that is being written.

A role that someone saved, or that a model recruited, stays in the words that it was given.
"""

from council_core.domain.councils.library import roles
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

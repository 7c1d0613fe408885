"""Roles are the lenses that members argue through, and presets are ready-made councils."""

from enum import StrEnum

from council_core.record import Record


class BaseRole(StrEnum):
    """The temperament behind a role. It steers which side a member gets, and a template's vote."""

    ANALYST = "analyst"
    CRITIC = "critic"
    OPTIMIST = "optimist"
    PESSIMIST = "pessimist"
    DOMAIN_EXPERT = "domain_expert"
    DEVIL_ADVOCATE = "devil_advocate"


class Role(Record):
    key: str
    """The stored spelling, such as `financial_realist`."""
    title: str
    base: BaseRole = BaseRole.ANALYST
    emoji: str = "💬"
    focus: str
    """A few words for a roster: "cash, runway and the cost of being wrong"."""
    brief: str
    """How the role thinks, addressed to the model as "you"."""
    keywords: tuple[str, ...] = ()
    after: str | None = None
    """The thinker whose method this is. It is shown as a style of thinking, never as them."""


class PresetSeat(Record):
    name: str
    role: str
    perspective: str
    family: str | None = None
    """The model family that the seat prefers."""
    colour: str | None = None


class Preset(Record):
    key: str
    title: str
    summary: str
    seats: tuple[PresetSeat, ...]

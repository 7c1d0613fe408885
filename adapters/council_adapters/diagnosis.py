"""One line of `council doctor`."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    GOOD = "good"
    NOTE = "note"
    """Worth knowing, and no fault: a platform that is off, say."""
    BAD = "bad"


@dataclass(frozen=True)
class Check:
    subject: str
    health: Health
    text: str
    """What was found and, if it is bad, the fix. Plain text with no secret in it."""
    to_copy: str = ""
    """Printed as it is, unwrapped: an invite link or a manifest."""

"""How each base role votes and speaks when no model is configured."""

from council_core.domain.councils.council import Seat
from council_core.domain.councils.roles import BaseRole
from council_core.domain.councils.tally import APPROVE, REJECT
from council_core.ports.wording import Wording
from council_core.text import inline

VOTES = {
    BaseRole.ANALYST: None,
    BaseRole.CRITIC: REJECT,
    BaseRole.OPTIMIST: APPROVE,
    BaseRole.PESSIMIST: REJECT,
    BaseRole.DOMAIN_EXPERT: APPROVE,
    BaseRole.DEVIL_ADVOCATE: REJECT,
}
CONFIDENCE = 0.5
"""Every template is equally sure, so that heads and weights decide."""


def role_says(wording: Wording, seat: Seat, occasion: str, **values: str) -> str:
    """Returns what a member's base role says on an occasion: opening, debate or vote."""
    perspective = inline(seat.perspective.rstrip(".。"), 200)
    key = f"TEMPLATE.{seat.role.base}_{occasion}"
    return wording.message(key, perspective=perspective, **values)

"""Decides what a reply is, in the light of its debate: by rules if they can, else by a model."""

import asyncio
import logging

from council_core.conversation.addressing import replied_to
from council_core.conversation.reply import Reply
from council_core.conversation.sorting.by_rules import holds_a_question, likely_kind, sure_kind
from council_core.conversation.sorting.triage import Setting, Sorting, triage
from council_core.debate.formats.deliberation.time_left import seconds_a_turn
from council_core.domain.debate.replies import ReplyKind
from council_core.domain.debate.state import Debate
from council_core.domain.failures import Cause
from council_core.errors import CouncilError
from council_core.ports.models import ModelFailed
from council_core.ports.replies import StoredReply
from council_core.services.engine import Engine
from council_core.services.permissions import Permissions

logger = logging.getLogger(__name__)

PATIENCE = 10.0
"""Seconds after which a reply that no model has sorted is evidence."""
LONGEST_PATIENCE = 90.0
MODERATOR_ASKS = ("introduction", "questions", "hold")
"""The keys, up to any colon, of the posts in which the moderator asks people for facts."""


def kind_by_rules(debate: Debate, reply: Reply) -> ReplyKind | None:
    """Returns what the reply is, or None if a model should say."""
    if reply.uploads or reply.forwarded:
        return ReplyKind.EVIDENCE
    if sure := sure_kind(reply.text):
        return sure
    likely = best_guess(debate, reply.text)
    to_moderator = (reply.replies_to or "").partition(":")[0] in MODERATOR_ASKS
    answers = to_moderator and likely is ReplyKind.EVIDENCE and not holds_a_question(reply.text)
    return likely if debate.demonstration or answers else None


def best_guess(debate: Debate, text: str) -> ReplyKind:
    return likely_kind(text, [seat.name for seat in debate.seats])


def patience(engine: Engine, debate: Debate) -> float:
    """Returns the seconds to wait for a model. The operator's own may have a turn to finish."""
    model = debate.opened.moderator_model
    if model and engine.models.profile(model).self_hosted:
        return min(PATIENCE + 2 * seconds_a_turn(debate), LONGEST_PATIENCE)
    return PATIENCE


async def sort_by_model(engine: Engine, debate: Debate, reply: StoredReply) -> Sorting:
    """Asks the moderator's model, at the replier's cost. If it fails or is slow, it is evidence.

    Raises:
        CouncilError: The replier is over their rate limit or a spending cap.
    """
    model, caller = debate.opened.moderator_model, reply.caller
    assert model, "with no model, rules decide"
    await Permissions(engine, caller).admit("RATE_LIMITED.sorting")
    budget = await engine.meter.budget(debate.paid_by(caller.person))
    try:
        async with asyncio.timeout(patience(engine, debate)):
            setting = _setting(debate, reply.replies_to)
            return await triage(engine.model_caller, budget, model, setting, reply.text)
    except TimeoutError:
        cause = Cause.TIMEOUT
    except ModelFailed as failure:
        if (cause := failure.cause) is Cause.OVER_BUDGET:
            raise CouncilError("OVER_BUDGET.sorting", refusal=failure.reason) from None
    logger.warning("a reply was not sorted: %s", cause.name, extra={"debate": debate.id})
    return Sorting(ReplyKind.EVIDENCE)


def _setting(debate: Debate, replies_to: str | None) -> Setting:
    post = replied_to(debate, replies_to)
    whom = f"the member {debate.seat(post.member).name}" if post else replies_to and "the moderator"
    asked = [
        *(debate.wait.questions if debate.wait else ()),
        *(debate.context.unknowns if debate.context else ()),
    ]
    return Setting(debate.opened.question, asked, list(map(debate.seat, debate.present)), whom)

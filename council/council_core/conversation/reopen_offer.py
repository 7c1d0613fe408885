"""Offers to reopen a debate when people post the facts that its brief asked for.

Talk that does not mention the bot is judged by rules alone, and none of it is stored. It is read
from the thread again if someone takes the offer up.
"""

from contextlib import suppress

from council_core.conversation.answering import Answers
from council_core.conversation.intake import Intake
from council_core.conversation.phrases import plain_words
from council_core.conversation.reply import Reply
from council_core.conversation.reply_filter import is_aside
from council_core.conversation.sorting.by_rules import likely_kind, sure_kind
from council_core.conversation.thread_history import ThreadHistory
from council_core.domain.debate import events as ev
from council_core.domain.debate import user_actions
from council_core.domain.debate.replies import ReplyKind
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import Status
from council_core.domain.people import Caller
from council_core.errors import CouncilError
from council_core.services.debates import Debates
from council_core.services.engine import Engine
from council_core.services.permissions import Permissions
from council_core.text import word_count

MOST_TAKEN = 25
SHORTEST_ACCOUNT = 12
"""Words from which a statement with no figure in it is worth an offer."""


async def offer_to_reopen(engine: Engine, debate: Debate, reply: Reply) -> None:
    """Makes the offer if the brief lacked facts and the reply seems to give some. Once a brief."""
    if reply.mentions_bot or not (_may_offer(debate) and _seems_to_give_facts(reply)):
        return
    shown_at = ThreadHistory(
        debate, await engine.storage.deliveries.all(debate.id)
    ).ending_shown_at()
    if shown_at and reply.at >= shown_at and await _may_give_evidence(engine, debate, reply):
        await engine.journal.amend(
            debate.id, lambda now: [ev.ReopenOffered()] if _may_offer(now) else []
        )


class ReopenOffer:
    """Takes the offer up, for one caller."""

    def __init__(
        self, engine: Engine, caller: Caller, debates: Debates, intake: Intake, answers: Answers
    ) -> None:
        self._engine = engine
        self._caller = caller
        self._debates = debates
        self._intake = intake
        self._answers = answers

    async def accept(self, debate: Debate) -> None:
        """Adds the statements made since the brief as their authors' evidence, and reopens.

        Raises:
            CouncilError: The caller may not reopen it, or the thread gives no evidence.
        """
        await Permissions(self._engine, self._caller).require_reopener(debate.id)
        if debate.running:
            return
        if (said := await self._answers.said_since_the_end(debate)) is None:
            raise CouncilError("PLATFORM_UNAVAILABLE.thread_unread")
        facts = [
            each
            for each in said
            if _is_evidence(each) and await _may_give_evidence(self._engine, debate, each)
        ]
        if not (facts or debate.pending):
            raise CouncilError("EVIDENCE_NOT_FOUND.since_the_brief")
        if len(facts) > MOST_TAKEN:
            raise CouncilError("TOO_MUCH_EVIDENCE.since_the_brief", limit=MOST_TAKEN)
        for each in facts:
            await self._intake.add(
                debate.id,
                each.caller.person,
                each.text,
                each.uploads,
                origin=each.id,
                reopen=False,
                payer=self._caller.person,
            )
        await self._debates.amend(
            debate.id, lambda now: user_actions.reopen(now, self._caller.person)
        )


def _may_offer(debate: Debate) -> bool:
    lacks_facts = debate.status is Status.COMPLETE and debate.brief and debate.brief.missing_facts
    return bool(lacks_facts) and debate.sitting.offered_at is None


def _seems_to_give_facts(reply: Reply) -> bool:
    """Whether it is sure evidence or a long statement: small talk must not spend the offer."""
    sure = reply.uploads or reply.forwarded or sure_kind(reply.text) is ReplyKind.EVIDENCE
    return _is_evidence(reply) and bool(
        sure or word_count(plain_words(reply.text)) >= SHORTEST_ACCOUNT
    )


def _is_evidence(reply: Reply) -> bool:
    attached = bool(reply.uploads or reply.forwarded)
    return not is_aside(reply.text) and (attached or likely_kind(reply.text) is ReplyKind.EVIDENCE)


async def _may_give_evidence(engine: Engine, debate: Debate, reply: Reply) -> bool:
    with suppress(CouncilError):
        await Permissions(engine, reply.caller).require_witness(debate.opened.starter.id)
        return True
    return False

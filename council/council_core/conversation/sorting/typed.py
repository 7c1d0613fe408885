"""Replies that are typed in the room or the terminal, whose authors wait to hear what they were."""

from dataclasses import dataclass, field

from council_core.conversation.reply import Reply
from council_core.conversation.reply_filter import is_aside
from council_core.conversation.sorting.by_rules import sure_kind
from council_core.conversation.sorting.sorter import Sorter
from council_core.domain.debate.replies import ReplyKind
from council_core.domain.people import Caller
from council_core.errors import CouncilError


@dataclass
class TypedReply:
    sorter: Sorter
    debate: str
    text: str
    _id: str
    _refusals: list[CouncilError] = field(default_factory=list)

    async def send(self, caller: Caller, at: float, *, reopens: bool) -> None:
        if is_aside(self.text) or sure_kind(self.text) is ReplyKind.CHATTER:
            return
        async with self.sorter.holding(self.debate) as debate:
            reply = Reply(self._id, caller, self.text, at)
            if not debate.evidence_from(self._id):  # or it was sent again, after a lost response
                await self.sorter.take(debate, reply, reopens=reopens, tell=self._note)

    async def kind(self) -> ReplyKind:
        """Waits until it is sorted, and returns what it was taken for.

        Raises:
            CouncilError: It was refused.
        """
        debate = await self.sorter.outcome(self.debate, self._id)
        if debate.evidence_from(self._id):
            return ReplyKind.EVIDENCE
        if exchange := debate.exchange_from(self._id):
            return ReplyKind.REQUEST if exchange.asked.request else ReplyKind.QUESTION
        if self._refusals:
            raise self._refusals[-1]
        paused = debate.running and sure_kind(self.text) is ReplyKind.PAUSE
        return ReplyKind.PAUSE if paused and not is_aside(self.text) else ReplyKind.CHATTER

    async def _note(self, refusal: CouncilError) -> None:
        self._refusals.append(refusal)

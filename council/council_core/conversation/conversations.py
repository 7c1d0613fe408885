"""Acts on what happens in debates' threads: replies, edits, deletions, and a thread's loss.

It knows no platform, so no platform call can come before the commit that stops a round.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import assert_never
from weakref import WeakValueDictionary

from council_core.conversation.addressing import replied_to, with_replied_post
from council_core.conversation.answering import Answers
from council_core.conversation.copies import change_copies
from council_core.conversation.intake import Intake
from council_core.conversation.participant import Participant
from council_core.conversation.reopen_offer import offer_to_reopen
from council_core.conversation.reply import Reply, is_typed
from council_core.conversation.rules import Action, decide, evidence_from, message_of, next_origin
from council_core.conversation.sorting.sorter import Sorter, Tell, tell_nobody
from council_core.conversation.thread_history import (
    CARD,
    ThreadHistory,
    edited_out_key,
    is_in_this_sitting,
)
from council_core.conversation.uploads import Upload
from council_core.domain.debate import user_actions
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.people import Caller, Person, Place
from council_core.errors import CouncilError
from council_core.ports.log import DebateNotFound
from council_core.ports.stores import Delivery, Progress, StorageUnavailable
from council_core.reasons import Reason
from council_core.services.debates import Debates
from council_core.services.engine import Engine
from council_core.services.permissions import Permissions

ENDING_WAIT = 3.0
"""Seconds to wait for a brief that is on its way to the thread, to learn when it landed."""


@dataclass(frozen=True)
class KnownThread:
    """What we hold of a thread, to compare with what its platform has after downtime."""

    place: Place
    card: str
    """The id of the debate's card. Its replies come after it."""
    messages: frozenset[str]
    """The ids of the replies that gave evidence, asked something or are unsorted."""


class Conversations:
    """Whatever happens in a thread that holds no debate is ignored."""

    def __init__(self, engine: Engine, debates: Debates, intake: Intake, answers: Answers) -> None:
        self._engine = engine
        self._debates = debates
        self._intake = intake
        self._answers = answers
        self.sorter = Sorter(engine, debates, intake, answers)
        self._deliveries = engine.storage.deliveries
        self._locks: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()

    async def hear(self, reply: Reply, tell: Tell = tell_nobody) -> Action:
        """Does what a new or edited reply calls for, and returns what that was.

        If it has to be sorted, that goes on afterwards, and any refusal then goes to `tell`.

        Raises:
            CouncilError: It was refused, and its author should be told.
        """
        with suppress(DebateNotFound):
            async with self._holding(reply.caller.place) as (summary, debate):
                permissions = Permissions(self._engine, reply.caller)
                permissions.require_allowed_workspace()
                if reply.reference:
                    reply = with_replied_post(reply, await self._deliveries.all(debate.id))
                if reply.edited and debate.exchange_from(reply.id):
                    await self._debates.amend(
                        debate.id,
                        lambda now: user_actions.correct_question(now, reply.id, reply.text),
                    )
                action = await self._decide(debate, reply)
                await self._act(action, reply, permissions, debate, summary, tell)
                await offer_to_reopen(self._engine, debate, reply)
                return action
        return Action.IGNORE

    async def message_deleted(self, place: Place, message: str) -> Action:
        """Withdraws whatever the message gave or asked, and returns what was done."""
        with suppress(DebateNotFound):
            async with self._holding(place) as (_, debate):
                discarded = await self._discard(debate, message)
                if pieces := evidence_from(debate, message):
                    await self._withdraw(debate, pieces[-1])
                if pieces or discarded:
                    return Action.WITHDRAW
        return Action.IGNORE

    async def message_changed(
        self, place: Place, message: str, text: str | None, uploads: Sequence[Upload] = ()
    ) -> None:
        """Erases a message's old words and files from the debates that copied it.

        A `text` of None is a deletion.
        """
        await change_copies(self._engine, place, message, text, uploads)

    async def use_as_evidence(self, by: Caller, reply: Reply) -> tuple[Evidence, bool]:
        """Overrules a reply's sorting. Returns its evidence, and whether that is new.

        It is its author's evidence, but `by` must be permitted, and pays for what follows.
        """
        permissions = Permissions(self._engine, by)
        await permissions.admit()
        if await self._debate_in(by.place) is None:
            raise CouncilError("DEBATE_NOT_FOUND.for_message")
        async with self._holding(by.place) as (summary, debate):
            if (earlier := evidence_from(debate, reply.id)) and not earlier[-1].withdrawn:
                return earlier[-1], False
            if reply.reference:
                reply = with_replied_post(reply, await self._deliveries.all(debate.id))
            piece = await self._participant(reply.caller.person, permissions).give_evidence(
                summary,
                reply.text,
                reply.uploads,
                origin=next_origin(debate, reply.id),
                reopen=False,
                payer=by.person,
                replies_to=replied_to(debate, reply.replies_to),
            )
            await self.sorter.discard(debate, reply.id)
            if not debate.running:
                await self._participant(by.person, permissions).reopen(debate.id)
            return piece, True

    async def thread_lost(self, place: Place, cause: Reason) -> None:
        """Stops the thread's debate now, rather than at its next post."""
        if summary := await self._debate_in(place):
            await self.stop_unreachable(summary.id, cause)

    async def channel_lost(self, place: Place, cause: Reason) -> None:
        """Stops every debate in the channel."""
        debates = self._engine.storage.workspace(place.workspace).debates
        for summary in await debates.in_channel(place, Status.RUNNING):
            await self.stop_unreachable(summary.id, cause)

    async def audience_changed(self, place: Place) -> None:
        """Narrows the channel's running debates, if it has become private or shared."""
        if not place.is_public:
            debates = self._engine.storage.workspace(place.workspace).debates
            for summary in await debates.in_channel(place, Status.RUNNING):
                await self._debates.narrow(summary, place)

    async def stop_unreachable(self, debate_id: str, cause: Reason) -> None:
        """Stops a debate that nobody can read any more. `cause` is an UNREACHABLE message."""
        with suppress(DebateNotFound):
            await self._debates.stop(debate_id, None, Reason.of("STOPPED_BECAUSE", cause=cause))

    async def known_thread(self, debate_id: str) -> KnownThread | None:
        """Returns what we hold of a debate's thread, or None if it has none.

        Ask before reading the thread back, or a reply that arrives meanwhile would seem deleted.
        """
        summary = await self._engine.storage.log.summary(debate_id)
        records = await self._deliveries.all(debate_id)
        card = next((each.message for each in records if each.key == CARD), None)
        if not (summary and summary.place.thread and card):
            return None
        debate = await self._debates.load(debate_id)
        messages = {message_of(piece) for piece in debate.evidence.values() if piece.origin}
        messages |= {each.asked.origin for each in debate.exchanges.values() if each.asked.origin}
        posted = (each for each in {*messages, *debate.replies.unsorted} if not is_typed(each))
        replies = frozenset(each for each in posted if Decimal(each) > Decimal(card))
        return KnownThread(summary.place, card, replies)

    async def _decide(self, debate: Debate, reply: Reply) -> Action:
        if is_in_this_sitting(debate, reply.at) and not evidence_from(debate, reply.id):
            # The usual case, in which a round is waiting to be stopped: spare it a query.
            return decide(debate, reply, ThreadHistory(debate), may_wait=False)
        with self._debates.watch(debate.id) as watch:
            history = await self._history(debate)
            with suppress(TimeoutError):
                async with asyncio.timeout(ENDING_WAIT):
                    while not watch.erased:
                        if (
                            action := decide(debate, reply, history, may_wait=True)
                        ) is not Action.WAIT:
                            return action
                        await watch.changed()
                        history = await self._history(debate)
        return decide(debate, reply, history, may_wait=False)

    async def _act(
        self,
        action: Action,
        reply: Reply,
        permissions: Permissions,
        debate: Debate,
        summary: DebateSummary,
        tell: Tell,
    ) -> None:
        author = self._participant(reply.caller.person, permissions)
        earlier = evidence_from(debate, reply.id)
        match action:
            case Action.ADD | Action.ADD_AND_REOPEN:
                reopens = action is Action.ADD_AND_REOPEN
                await self.sorter.take(debate, reply, reopens=reopens, tell=tell)
            case Action.DISCARD:
                await self._discard(debate, reply.id)
            case Action.REOPEN:
                await permissions.admit()  # it stands for a command, and is counted as one
                await author.reopen(debate.id)
            case Action.CORRECT:
                try:
                    number = earlier[-1].number
                    await author.correct_evidence(summary, number, reply.text, reply.uploads)
                except CouncilError as error:
                    if not isinstance(error, StorageUnavailable):
                        await self._edit_out(debate, earlier[-1])  # The old words must still go.
                    raise
                await self._finish_reading(debate, earlier[-1], reply)
            case Action.FINISH_READING:
                await self._finish_reading(debate, earlier[-1], reply)
            case Action.WITHDRAW:
                await self._edit_out(debate, earlier[-1])
            case Action.IGNORE | Action.WAIT:
                pass
            case _:
                assert_never(action)

    async def _finish_reading(self, debate: Debate, piece: Evidence, reply: Reply) -> None:
        if piece.unread:
            await self._intake.add(
                debate.id, piece.author, reply.text, reply.uploads, origin=piece.origin
            )

    async def _discard(self, debate: Debate, message: str) -> bool:
        """Drops a reply that is unsorted or a question, and returns whether it was either."""
        unsorted = await self.sorter.discard(debate, message)
        return await self._answers.withdraw(debate, message) or unsorted

    async def _edit_out(self, debate: Debate, piece: Evidence) -> None:
        """Withdraws evidence in a way that another edit can undo."""
        mark = Delivery(key=edited_out_key(piece), progress=Progress.GONE)
        await self._deliveries.save(debate.id, [mark])
        await self._withdraw(debate, piece)

    async def _withdraw(self, debate: Debate, piece: Evidence) -> None:
        await self._debates.withdraw_evidence(debate.id, piece.number, piece.author)

    async def _history(self, debate: Debate) -> ThreadHistory:
        return ThreadHistory(debate, await self._deliveries.all(debate.id))

    async def _debate_in(self, place: Place) -> DebateSummary | None:
        if place.thread is None:
            return None
        debates = self._engine.storage.workspace(place.workspace).debates
        return await debates.in_thread(place.channel, place.thread)

    @asynccontextmanager
    async def _holding(self, place: Place) -> AsyncIterator[tuple[DebateSummary, Debate]]:
        """Gives the thread's debate to one at a time, or a deletion could overtake its reply."""
        async with self._locks.setdefault(place.thread, asyncio.Lock()):
            if (summary := await self._debate_in(place)) is None:
                raise DebateNotFound
            summary = await self._debates.narrow(summary, place)
            async with self.sorter.holding(summary.id) as debate:
                yield summary.model_copy(update={"status": debate.status}), debate

    def _participant(self, person: Person, permissions: Permissions) -> Participant:
        return Participant(person, permissions, self._debates, self._intake, self._answers)

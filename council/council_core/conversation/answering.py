"""Answers people's questions and requests, beside a debate's course or after its end.

A question is in the log before any model is called, so `resume` can answer it after a crash.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from council_core.background import Background
from council_core.conversation.reply import Reply
from council_core.conversation.reply_filter import is_aside, says_something
from council_core.conversation.thread_history import ThreadHistory
from council_core.debate.member_questions import ThreadMessage, write_answer
from council_core.domain.debate import events as ev
from council_core.domain.debate import user_actions
from council_core.domain.debate.exchanges import Exchange
from council_core.domain.debate.state import Debate
from council_core.domain.people import Place, Surface
from council_core.errors import CouncilError
from council_core.ports.log import DebateNotFound
from council_core.ports.models import ModelFailed
from council_core.ports.stores import StorageUnavailable
from council_core.reasons import Reason
from council_core.services.engine import Engine

logger = logging.getLogger(__name__)

READING_PATIENCE = 20.0
"""Seconds that an answer waits for its thread to be read."""
STORAGE_RETRY = 5.0

ThreadReader = Callable[[Place, str], Awaitable[Sequence[Reply]]]
"""Returns people's messages in a thread since the message with this id, oldest first."""


class Answers:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._background = Background()
        self._under_way: dict[tuple[str, int], asyncio.Task[None]] = {}
        self._askers: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self.thread_readers: dict[Surface, ThreadReader] = {}
        """Each chat platform puts its own here."""

    def resume(self, debate: Debate) -> None:
        """Starts on the debate's unanswered questions, and returns at once. Safe to repeat."""
        for exchange in debate.unanswered:
            if (key := (debate.id, exchange.number)) not in self._under_way:
                self._under_way[key] = self._background.spawn(self._answer(debate.id, exchange))

    async def answer_now(self, debate: Debate, asked: ev.CouncilAsked) -> None:
        """Answers for a caller who is waiting, and stores the question only with its answer.

        Raises:
            CouncilError: No answer could be had.
        """
        answer = await self._write(debate, Exchange(0, asked))
        if answer.failure:
            raise CouncilError.because(answer.failure)
        await self._engine.journal.amend(
            debate.id, lambda now: [asked, answer.model_copy(update={"number": now.seq + 1})]
        )

    async def withdraw(self, debate: Debate, origin: str) -> bool:
        """Withdraws the question that a chat message asked, and returns whether it asked one."""
        exchange = debate.exchange_from(origin)
        if exchange is None or exchange.withdrawn:
            return False
        await self._engine.journal.amend(
            debate.id, lambda now: user_actions.withdraw_question(now, exchange.number)
        )
        if task := self._under_way.get((debate.id, exchange.number)):
            task.cancel()
        return True

    async def said_since_the_end(self, debate: Debate) -> list[Reply] | None:
        """Reads what people have said since the debate ended, or returns None if it cannot.

        Asides, sure chatter, and whatever the log already holds are left out.
        """
        storage, read = self._engine.storage, self.thread_readers.get(debate.opened.place.surface)
        if debate.running or read is None:
            return []
        ending = ThreadHistory(debate, await storage.deliveries.all(debate.id)).ending_message()
        summary = await storage.log.summary(debate.id)
        if not (ending and summary):
            return []
        try:
            async with asyncio.timeout(READING_PATIENCE):
                replies = await read(summary.place, ending)
        except Exception as error:
            kind = type(error).__name__
            logger.warning("thread was not read: %s", kind, extra={"debate": debate.id})
            return None
        return [
            each
            for each in replies
            if not (debate.exchange_from(each.id) or debate.evidence_from(each.id))
            and not is_aside(each.text)
            and (each.uploads or says_something(each.text))
        ]

    async def drain(self) -> None:
        await self._background.drain()

    async def close(self) -> None:
        await self._background.cancel()

    async def _answer(self, debate_id: str, exchange: Exchange) -> None:
        # One person's questions go in order, so that a follow-up sees the answer before it.
        in_order = self._askers.setdefault((debate_id, exchange.asked.asker.id), asyncio.Lock())
        try:
            async with in_order:
                with suppress(DebateNotFound):
                    await self._answer_until_stored(debate_id, exchange)
        finally:
            del self._under_way[debate_id, exchange.number]

    async def _answer_until_stored(self, debate_id: str, exchange: Exchange) -> None:
        journal, events = self._engine.journal, list[ev.Event]()

        def if_still_wanted(debate: Debate) -> list[ev.Event]:
            return events if debate.exchanges[exchange.number].waiting else []

        while True:
            with suppress(StorageUnavailable):
                debate = await journal.load(debate_id)
                if not events and debate.exchanges[exchange.number].waiting:
                    events.append(await self._write(debate, exchange))
                await journal.amend(debate_id, if_still_wanted)
                return
            await self._engine.clock.sleep(STORAGE_RETRY)

    async def _write(self, debate: Debate, exchange: Exchange) -> ev.CouncilAnswered:
        """Returns the answer, or why there is none."""
        number = exchange.number
        asked = debate.exchanges.get(number, exchange).asked  # It may have been edited since.
        try:
            said = [] if debate.demonstration else await self.said_since_the_end(debate)
            messages = None if said is None else [_as_data(each) for each in said]
            text = await write_answer(self._engine, debate, asked, messages)
            return ev.CouncilAnswered(number=number, text=text, thread_unread=said is None)
        except StorageUnavailable:
            raise
        except ModelFailed as failure:
            reason = failure.reason
        except Exception:
            logger.exception("answering failed", extra={"debate": debate.id})
            reason = Reason.of("OWN_FAULT", debate=debate.id)
        name = debate.seat(asked.member).name if asked.member else Reason.of("SYNTHESIZER")
        absence = Reason.of("MEMBER_ABSENT", name=name, reason=reason)
        return ev.CouncilAnswered(number=number, failure=absence)


def _as_data(reply: Reply) -> ThreadMessage:
    return ThreadMessage(reply.caller.person.name, reply.text, [f.name for f in reply.uploads])

"""One debate's writer. It brings the platform into line with the log, a call at a time.

It is asked to stop and never cancelled: a cancelled post may still land, and discord.py never
releases the webhook's lock.
"""

import asyncio
import logging
import random
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from traceback import extract_tb

from council_adapters.chat.delivery.bundles import with_bundles
from council_adapters.chat.delivery.outbox import Outbox
from council_adapters.chat.delivery.plan import (
    POINTER,
    Change,
    Layout,
    Priority,
    candidates,
    changes,
    linked_thread,
)
from council_adapters.chat.delivery.schedule import Schedule, has_turns_to_come
from council_adapters.chat.delivery.throttle import Throttle
from council_adapters.chat.platform import (
    Call,
    Content,
    MessageGone,
    Platform,
    RetryLater,
    Slot,
    Unreachable,
)
from council_core.app import App
from council_core.conversation.thread_history import CARD, RECEIPT
from council_core.domain.debate.fold import fold
from council_core.domain.debate.state import Debate
from council_core.domain.people import Place
from council_core.language import ENGLISH, speaking
from council_core.ports.log import DebateNotFound
from council_core.ports.stores import StorageUnavailable
from council_core.presentation.messages import explain
from council_core.reasons import Reason
from council_core.services.signals import Watch
from council_core.text import ERASED

logger = logging.getLogger(__name__)

GLANCE = 0.25
"""Seconds between looks at the drafts. Planning again for each token would be waste."""
SHORT_LOG, REST_AN_ENTRY, LONGEST_REST = 100, 0.002, 1.0
"""Drawing a thread costs more as its log grows past so many entries, so it is drawn less often."""
LONGEST_BACKOFF = 30.0
ANSWER_PATIENCE = 60.0
"""Seconds before we answer a question ourselves, in case the process that took it has died."""


@dataclass(frozen=True)
class WriterDeps:
    """What all of a platform's writers share."""

    app: App
    platform: Platform
    throttle: Throttle
    may_write: Callable[[], bool]
    """Whether this process is still the one that delivers."""
    room_link: Callable[[Debate], str] | None
    count_error: Callable[[str], None]


class ThreadWriter:
    def __init__(self, deps: WriterDeps, debate_id: str) -> None:
        self._deps = deps
        self._app = deps.app
        self._id = debate_id
        self._outbox = Outbox(deps.platform, self._app.deliveries, debate_id)
        self._layout = Layout(deps.platform.split)
        self._schedule = Schedule(deps.platform, deps.throttle, self._app.clock, debate_id)
        self._thread: Place | None = None
        self._thread_lost = False
        self._card_lost = False
        self._pointer_lost = False
        self._link: str | None = None
        self._shown = 0
        self._stopping = asyncio.Event()
        self._watch: Watch | None = None

    def stop(self) -> None:
        """Asks the writer to stop once the call that is under way has ended."""
        self._stopping.set()
        if self._watch:
            self._watch.wake()

    async def run(self) -> None:
        """Writes until the debate has ended and all of it is shown."""
        streams = self._deps.platform.surface.shows_drafts
        with self._app.debates.watch(self._id, drafts=streams) as self._watch:
            await self._outbox.load()
            setbacks = 0
            while not self._stopping.is_set() and self._deps.may_write():
                try:
                    if not await self._step(self._watch):
                        return
                    setbacks = 0
                except DebateNotFound:
                    return
                except Exception as error:
                    await self._back_off(error, setbacks)
                    setbacks += 1

    async def _step(self, watch: Watch) -> bool:
        """Make one call, or wait for cause to. Returns whether there is more to do."""
        debate = await self._app.debates.load(self._id)
        with speaking(debate.language):
            return await self._advance(debate, watch)

    async def _advance(self, debate: Debate, watch: Watch) -> bool:
        if debate.running:  # a loss stops it, so it was reopened and the way may be clear again
            self._thread_lost = self._card_lost = False
        if await self._prepare(debate):
            return True
        self._schedule.look_at(self._thread)
        due, gather_for = self._schedule.gather(debate, self._due(debate), self._layout.split)
        # An ended debate that owes an answer stays unsettled, which is how a restart finds it.
        owes = bool(debate.unanswered) and not debate.running
        # Once an ended debate is marked, no writer comes back to it, so its receipts count too.
        behind = any(each.priority is Priority.FINAL or not debate.running for each in due)
        # In a crowded channel the round runs ahead of its thread, so that turns share messages.
        behind &= not (self._schedule.crowded and has_turns_to_come(debate))
        if debate.seq > self._shown and not (behind or owes):
            await self._app.debates.mark_shown(debate)
            self._shown = debate.seq
        others = [change for change in due if not change.key.startswith(RECEIPT)]
        if len(others) < len(due) and not await self._app.intake.has_stored(debate):
            due, gather_for = others, GLANCE  # A receipt promises that its files are safe.
        if not due:
            if gather_for:
                await self._rest(watch, debate, gather_for)
            elif debate.running:
                await watch.changed()
                await self._rest(watch, debate, GLANCE)
            elif owes:
                await self._rest(watch, debate, ANSWER_PATIENCE)
                if watch.head.seq <= debate.seq and not self._stopping.is_set():
                    self._app.answers.resume(debate)
            return debate.running or owes
        change = min(candidates(due), key=lambda each: self._delay(debate, each))
        if (delay := self._delay(debate, change)) > 0:
            drafts_may_move = debate.running and change.priority is not Priority.FINAL
            await self._rest(watch, debate, min(delay, 2 * GLANCE) if drafts_may_move else delay)
        else:
            await self._make(debate, change)
        return True

    async def _prepare(self, debate: Debate) -> bool:
        """Settle what must be known before anything is posted. Returns whether there was any."""
        if self._outbox.in_older_wording:
            await self._outbox.adopt(await self._already_shown(debate))
        key = None
        try:
            for key in filter(self._is_reachable, self._outbox.in_doubt):
                await self._outbox.look_for(self._slot(debate, key))
                return True
            key, card = None, self._outbox.records.get(CARD)
            wanted_thread = debate.has_thread and not self._thread_lost
            if wanted_thread and self._thread is None and card and card.message:
                self._thread = await self._find_thread(debate)
                return True
            if self._link is None and (linked := linked_thread(debate, self._thread)):
                self._link = await self._deps.platform.link(linked)
                return True
        except Unreachable as loss:
            await self._give_up(loss.cause, key)
            return True
        return False

    async def _already_shown(self, debate: Debate) -> dict[str, Content]:
        """Returns the messages that the thread was last known to hold, as we now word them."""
        head = (await self._app.threads.heads([self._id])).get(self._id)
        if not (head and head.shown):
            return {}
        then = fold(self._id, debate.entries[: head.shown])
        contents = dict(self._layout.wanted(then, {}))
        if then.running:
            del contents[CARD]  # its status may have been behind
        # What has had words erased from it since must not be left as it was posted.
        return {
            key: each
            for key, each in contents.items()
            if ERASED not in repr(each.view).replace("\\", "")
        }

    async def _find_thread(self, debate: Debate) -> Place:
        log = self._app.threads
        if (summary := await log.summary(self._id)) is None:
            raise DebateNotFound
        if summary.place.thread:
            return summary.place
        try:
            thread = await self._deps.platform.open_thread(
                summary.place, self._outbox.sent(CARD), debate.opened.question
            )
        except MessageGone:
            raise Unreachable("UNREACHABLE.card_deleted") from None
        await log.bind_thread(self._id, thread)
        return summary.place.model_copy(update={"thread": thread})

    def _due(self, debate: Debate) -> list[Change]:
        drafts = self._app.debates.drafts(debate)
        drafts = drafts if self._deps.platform.surface.shows_drafts else {}
        contents = self._layout.wanted(debate, drafts, self._link or "")
        contents = with_bundles(contents, self._outbox.posted, self._layout.split)
        due = changes(contents, self._outbox.records, running=debate.running)
        due = [change for change in due if self._is_reachable(change.key)]
        if debate.replies.silent_until:
            due = [change for change in due if not (change.content and change.content.draft)]
        if not debate.running and self._thread:  # the card points to the brief, so it comes last
            return [change for change in due if change.key != CARD] or due
        return due

    def _is_reachable(self, key: str) -> bool:
        if key == CARD:
            return not self._card_lost
        if key == POINTER:
            return self._thread is not None and not self._pointer_lost
        return self._thread is not None and not self._thread_lost

    def _slot(self, debate: Debate, key: str) -> Slot:
        place = debate.opened.place if key == CARD else self._thread
        place = debate.opened.called_from if key == POINTER else place
        assert place, "the thread is not open"
        return Slot(self._id, key, place)

    def _delay(self, debate: Debate, change: Change) -> float:
        return self._schedule.delay(self._slot(debate, change.key), change)

    async def _make(self, debate: Debate, change: Change) -> None:
        deps, slot = self._deps, self._schedule.slot_for(self._slot(debate, change.key), change)
        if change.key == CARD and change.content and debate.has_thread and deps.room_link:
            change = replace(change, content=replace(change.content, link=deps.room_link(debate)))
        try:
            with deps.throttle.spending(deps.platform.limits(change.call, slot)):
                await self._outbox.apply(slot, change)
        except Unreachable as loss:
            await self._give_up(loss.cause, change.key)
        except RetryLater as refusal:
            if change.priority is Priority.FINAL or change.call is Call.SEND:
                raise
            deps.count_error("rate_limited")  # edits have an allowance apart, so turns go on
            self._schedule.hold(change.call, refusal.seconds)
        self._schedule.note_made(change)

    async def _give_up(self, cause: Reason, key: str | None) -> None:
        """Stop a debate that nobody can read. Its card says why, if that can still be reached."""
        self._deps.count_error("unreachable")
        if key == POINTER:  # the debate's own thread may still be read
            self._pointer_lost = True
            return
        with speaking(ENGLISH):
            why = explain(cause)
        logger.warning("debate cannot be shown: %s", why, extra={"debate": self._id})
        await self._app.conversations.stop_unreachable(self._id, cause)
        self._card_lost |= key == CARD
        self._thread_lost |= key != CARD or self._thread is None

    async def _rest(self, watch: Watch, debate: Debate, seconds: float) -> None:
        """Sleeps until the time is up or the log moves, and lets a long log's changes gather."""
        clock = self._app.clock
        with suppress(TimeoutError):
            async with clock.timeout(seconds):
                while watch.head.seq <= debate.seq and not self._stopping.is_set():
                    await watch.changed()
        if watch.head.seq > debate.seq > SHORT_LOG:
            await clock.sleep(min((debate.seq - SHORT_LOG) * REST_AN_ENTRY, LONGEST_REST))

    async def _back_off(self, error: Exception, setbacks: int) -> None:
        seconds = min(2 ** min(setbacks, 10), LONGEST_BACKOFF) * random.uniform(1, 1.25)
        if isinstance(error, RetryLater):
            seconds = error.seconds
            self._deps.count_error("rate_limited")
        elif not isinstance(error, StorageUnavailable):
            self._deps.count_error("failed")
        # Not its text: a platform's error may quote the message, or a webhook's address.
        where = extract_tb(error.__traceback__)[-1].name
        logger.warning(
            "delivery is waiting: %s in %s", type(error).__name__, where, extra={"debate": self._id}
        )
        with suppress(TimeoutError):
            async with self._app.clock.timeout(seconds):
                await self._stopping.wait()

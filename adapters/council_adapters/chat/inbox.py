"""People's replies, edits and deletions, turned into evidence.

Each is read against the log, so hearing one twice, or late, changes nothing. No platform call
comes before the commit that stops the round.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from council_adapters.chat.commands import error_view
from council_adapters.chat.platform import CARD, Platform, Reply, RetryLater, Unreachable
from council_adapters.chat.reply_filter import is_aside, says_something
from council_adapters.chat.timing import between_sittings, ending_shown, predates_debate, records_of
from council_core.app import App
from council_core.commands import COMMANDS
from council_core.commands.context import Context
from council_core.commands.handlers.debates import give_evidence
from council_core.domain.debate import user_actions
from council_core.domain.debate.state import Debate, Evidence
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.people import Place
from council_core.errors import CouncilError
from council_core.ports.log import DebateNotFound
from council_core.ports.stores import Delivery, Progress
from council_core.reasons import Reason

logger = logging.getLogger(__name__)

CATCH_UP_TRIES = 6


class Inbox:
    def __init__(self, app: App, platform: Platform, changed: Callable[[], None]) -> None:
        self._app = app
        self._platform = platform
        self._changed = changed
        self._locks: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()

    async def heard(self, reply: Reply) -> None:
        """A new reply, or an edited one."""
        try:
            async with self._in_order(reply.caller.place):
                if summary := await self._debate_in(reply.caller.place):
                    await self._weigh(summary, reply)
                    self._changed()
        except DebateNotFound:
            pass
        except CouncilError as refusal:
            await self._refuse(reply, refusal)

    async def deleted(self, place: Place, message: str) -> None:
        with suppress(DebateNotFound):
            async with self._in_order(place):
                if summary := await self._debate_in(place):
                    debate = await self._app.debates.load(summary.id)
                    if pieces := _pieces_from(debate, message):
                        await self._withdraw(debate, pieces[-1])

    async def thread_lost(self, place: Place, cause: Reason) -> None:
        """Stop its debate now, rather than at the next post."""
        if summary := await self._debate_in(place):
            await self._stop(summary, cause)

    async def channel_lost(self, place: Place, cause: Reason) -> None:
        debates = self._app.workspace(place.workspace).debates
        for summary in await debates.in_channel(place, Status.RUNNING):
            await self._stop(summary, cause)

    async def catch_up(self, debate_id: str) -> None:
        """Read a thread back, for what happened in it while nobody was listening."""
        for attempt in range(CATCH_UP_TRIES):
            try:
                with suppress(DebateNotFound, Unreachable):  # its writer will find that out too
                    await self._read_back(debate_id)
                return
            except Exception as error:
                kind = type(error).__name__
                logger.warning("thread was not read back: %s", kind, extra={"debate": debate_id})
                wait = error.seconds if isinstance(error, RetryLater) else 2**attempt
                await self._app.clock.sleep(wait)

    async def _read_back(self, debate_id: str) -> None:
        summary = await self._app.threads.summary(debate_id)
        card = (await records_of(self._app, debate_id)).get(CARD)
        if not (summary and summary.place.thread and card and card.message):
            return
        # Loaded first: evidence that arrives during the reading must not be taken for deleted.
        before = await self._app.debates.load(debate_id)
        replies = await self._platform.replies(summary.place, card.message)
        known = {_message_of(piece) for piece in before.evidence.values() if piece.origin}
        for message in known - {reply.id for reply in replies}:
            if float(message) > float(card.message):
                await self.deleted(summary.place, message)
        for reply in replies:
            await self.heard(reply)

    async def _weigh(self, summary: DebateSummary, reply: Reply) -> None:
        ctx, debate = self._app.context(reply.caller), await self._app.debates.load(summary.id)
        ctx.permissions.require_allowed_workspace()
        counts = not is_aside(reply.text) and bool(reply.uploads or says_something(reply.text))
        pieces = _pieces_from(debate, reply.id)
        if pieces and not pieces[-1].withdrawn:
            await self._revise(ctx, summary, debate, pieces[-1], reply, counts=counts)
            return
        summons = reply.mentions_bot and not debate.running
        if not counts and not (summons and not reply.text.strip()):
            return
        if pieces and _edited_out(pieces[-1]) not in await records_of(self._app, debate.id):
            return  # the button or a deletion withdrew it, and no edit undoes that
        if not pieces and await self._is_talk(debate, reply):
            return
        if not counts:
            if reply.at >= await ending_shown(self._app, debate):
                await COMMANDS["reopen"].run(ctx, {"debate": debate.id})
        elif debate.running or summons or reply.at < await ending_shown(self._app, debate):
            origin = f"{reply.id}:{len(pieces)}" if pieces else reply.id
            current = summary.model_copy(update={"status": debate.status})
            await give_evidence(
                ctx, current, reply.text, reply.uploads, origin=origin, reopen=summons
            )

    async def _is_talk(self, debate: Debate, reply: Reply) -> bool:
        """A mention between two sittings is not, though someone else's reopened the debate."""
        if await predates_debate(self._app, debate, reply.at):
            return True
        return not reply.mentions_bot and await between_sittings(self._app, debate, reply.at)

    async def _revise(
        self,
        ctx: Context,
        summary: DebateSummary,
        debate: Debate,
        piece: Evidence,
        reply: Reply,
        *,
        counts: bool,
    ) -> None:
        if reply.edited and not counts:
            mark = Delivery(key=_edited_out(piece), progress=Progress.GONE)
            await self._app.deliveries.save(debate.id, [mark])
            await self._withdraw(debate, piece)
            return
        if reply.edited and reply.text != piece.text:
            await ctx.permissions.require_witness(summary.starter.id)
            await self._app.intake.correct(debate.id, piece.number, reply.text)
        if piece.unread:  # a crash may have cut its reading short
            await self._app.intake.add(
                debate.id, piece.author, reply.text, reply.uploads, origin=piece.origin
            )

    async def _withdraw(self, debate: Debate, piece: Evidence) -> None:
        await self._app.debates.amend(
            debate.id, lambda now: user_actions.withdraw_evidence(now, piece.number)
        )
        self._changed()

    async def _stop(self, summary: DebateSummary, cause: Reason) -> None:
        with suppress(DebateNotFound):
            await self._app.debates.stop(
                summary.id, None, Reason.of("STOPPED_BECAUSE", cause=cause)
            )
        self._changed()

    async def _refuse(self, reply: Reply, refusal: CouncilError) -> None:
        key = f"refused:{reply.caller.place.channel}:{reply.id}:{refusal.code}"
        first = True
        with suppress(CouncilError):  # if storage is what failed, its author must still hear
            first = await self._app.deliveries.first_sight(key, self._app.clock.now())
        self._changed()
        if first:
            try:
                await self._platform.tell(reply, error_view(refusal))
            except Exception as error:
                logger.warning("refusal was not delivered: %s", type(error).__name__)

    def _in_order(self, place: Place) -> asyncio.Lock:
        """A thread's events are taken one at a time, or a deletion could overtake its reply."""
        return self._locks.setdefault(place.thread, asyncio.Lock())

    async def _debate_in(self, place: Place) -> DebateSummary | None:
        if place.thread is None:
            return None
        debates = self._app.workspace(place.workspace).debates
        return await debates.in_thread(place.channel, place.thread)


def _pieces_from(debate: Debate, message: str) -> list[Evidence]:
    """Several, if it was edited into an aside and back."""
    return [piece for piece in debate.evidence.values() if _message_of(piece) == message]


def _message_of(piece: Evidence) -> str:
    return (piece.origin or "").partition(":")[0]


def _edited_out(piece: Evidence) -> str:
    return f"edited-out:{piece.number}"

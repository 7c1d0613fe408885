"""`council doctor --channel`: does in a real channel each thing that a debate does there.

It calls the same `Platform` as a debate's writer. It stores nothing and listens for no events, so a
running `council serve` is not disturbed.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from enum import StrEnum, auto
from typing import TypeVar

from council_adapters.chat.delivery.throttle import Throttle
from council_adapters.chat.platform import (
    Call,
    Content,
    MessageGone,
    Platform,
    Rejected,
    RetryLater,
    Sent,
    Slot,
    Unchangeable,
    Unreachable,
)
from council_adapters.diagnosis import Check, Health
from council_core.conversation.thread_history import CARD
from council_core.domain.people import Place
from council_core.errors import CouncilError
from council_core.ports.clock import Clock
from council_core.presentation.messages import message
from council_core.presentation.views.view import GREY, File, Persona, View
from council_core.reasons import Reason
from council_core.text import new_id

T = TypeVar("T")
Report = Callable[[Check], None]

CALL_TIMEOUT = 30
TRIES = 10
"""A debate in the same channel may take each place that the rate limit frees."""
MARKER = "Council is checking this channel"
"""In every test message, and the thread's name."""
FILE = File("council-check.txt", "text/plain", MARKER)
_POST = Content(View(f"{MARKER}. This message will be removed."))
_PERSONA_POST = replace(_POST, speaker=Persona("Test Member", "🧪", GREY))
_FIXES = {
    Rejected: "CHANNEL_CHECK.rejected",
    RetryLater: "CHANNEL_CHECK.rate_limited",
    MessageGone: "CHANNEL_CHECK.gone",
    Unchangeable: "CHANNEL_CHECK.unchangeable",
}


class Step(StrEnum):
    """In order. Each has its words under CHANNEL_STEP in the messages."""

    POST_CARD = auto()
    EDIT_CARD = auto()
    FIND_CARD = auto()
    OPEN_THREAD = auto()
    POST = auto()
    POST_PERSONA = auto()
    READ_THREAD = auto()
    EDIT_PERSONA = auto()
    DELETE_PERSONA = auto()
    UPLOAD = auto()
    DELETE = auto()


class _Skipped(Exception):
    """The step needs something that an earlier one failed to make."""


class ChannelCheck(ABC):
    """One run of the check. A platform's subclass adds what only that platform knows."""

    no_persona: str
    """The key of the fix for a member's post that appeared under the bot's own name."""

    def __init__(self, platform: Platform, place: Place, clock: Clock, report: Report) -> None:
        self._platform, self._clock, self._report = platform, clock, report
        self._throttle = Throttle(clock)
        self._card = Slot(new_id(), CARD, place)
        self._thread: Place | None = None
        self._posted: dict[Slot, Sent] = {}
        """What is there to be removed, oldest first."""
        self._in_doubt = False
        self._posted_as_persona = False
        self._interrupted = False

    @abstractmethod
    def _missing_rights(self, step: Step) -> Reason | None:
        """Returns how to grant the permissions or scopes that the step needs and the bot lacks."""

    @abstractmethod
    async def _upload(self) -> None:
        """Puts `FILE` in the thread."""

    @abstractmethod
    async def _tidy_thread(self, thread: Place) -> None:
        """Removes what is left once the thread's posts are deleted, and reports what stays."""

    async def run(self) -> None:
        """Reports on each step. If cancelled, it ends the step under way and still tidies up."""
        work = asyncio.create_task(self._run())
        try:
            await asyncio.shield(work)  # a cancelled post could land with its id lost
        except asyncio.CancelledError:
            self._interrupted = True
            await work
            raise

    async def _run(self) -> None:
        steps = {
            Step.POST_CARD: self._post_card,
            Step.EDIT_CARD: lambda: self._edit(self._card, self._card_content()),
            Step.FIND_CARD: lambda: self._find(self._card),
            Step.OPEN_THREAD: self._open_thread,
            Step.POST: lambda: self._send(self._slot("post"), _POST),
            Step.POST_PERSONA: lambda: self._post_persona("to_edit"),
            Step.READ_THREAD: self._read_thread,
            Step.EDIT_PERSONA: lambda: self._edit(self._persona("to_edit"), _PERSONA_POST),
            Step.DELETE_PERSONA: self._delete_persona,
            Step.UPLOAD: self._upload,
            Step.DELETE: self._delete_own,
        }
        for step, action in steps.items():
            if not self._interrupted:
                await self._try(step, action)
        await self._tidy()

    async def _try(self, step: Step, action: Callable[[], Awaitable[Reason | None]]) -> None:
        """Runs a step and reports it. An action returns a remark if Council has a way round."""
        name = Reason.of(f"CHANNEL_STEP.{step}")
        try:
            remark = await action()
        except _Skipped:
            self._say(Health.NOTE, "CHANNEL_CHECK.skipped", step=name)
        except Exception as error:
            fix = self._missing_rights(step) or _fix(error)
            self._say(Health.BAD, "CHANNEL_CHECK.failed", step=name, fix=fix)
        else:
            if remark:
                self._say(Health.NOTE, remark.key)
            else:
                self._say(Health.GOOD, "CHANNEL_CHECK.worked", step=name)

    async def _post_card(self) -> None:
        try:
            await self._send(self._card, self._card_content())
        except Exception:
            if not (self._posted or self._in_doubt):
                # A plain message may still be allowed, and the thread can grow from that.
                with suppress(Exception):
                    await self._send(replace(self._card, key="plain"), _POST)
            raise

    async def _open_thread(self) -> None:
        place, starter = self._card.place, self._starter()
        thread = await self._call(lambda: self._platform.open_thread(place, starter, MARKER))
        self._thread = place.model_copy(update={"thread": thread})

    async def _post_persona(self, key: str) -> None:
        await self._send(slot := self._slot(key), _PERSONA_POST)
        if not self._posted[slot].as_persona:
            raise CouncilError(self.no_persona)
        self._posted_as_persona = True

    async def _read_thread(self) -> None:
        if not (posts := [slot for slot in self._posted if slot.place.thread]):
            raise _Skipped
        await self._find(posts[0], after=self._starter().id)
        await self._call(lambda: self._platform.replies(posts[0].place, self._starter().id))

    async def _delete_persona(self) -> Reason | None:
        # A new one, since on Slack an edit turns a member's post into the bot's own.
        self._persona("to_edit")
        await self._post_persona("to_delete")
        deleted = await self._delete(self._slot("to_delete"))
        return None if deleted else Reason.of("CHANNEL_CHECK.replaced")

    async def _delete_own(self) -> None:
        own = [slot for slot, sent in self._posted.items() if not sent.as_persona]
        if not own:
            raise _Skipped
        if not await self._delete(own[-1]):
            raise Unchangeable

    async def _tidy(self) -> None:
        in_thread = [slot for slot in self._posted if slot.place.thread]
        await self._remove(in_thread)
        if self._thread:
            await self._tidy_thread(self._thread)
        await self._remove([slot for slot in self._posted if slot not in in_thread])
        if self._posted:
            self._say(Health.NOTE, "CHANNEL_CHECK.left", messages=len(self._posted), marker=MARKER)
        if self._in_doubt:
            self._say(Health.NOTE, "CHANNEL_CHECK.maybe_left")

    async def _remove(self, slots: list[Slot]) -> None:
        for slot in slots:
            with suppress(Exception):  # it stays in `_posted`, and is reported
                await self._delete(slot)

    async def _send(self, slot: Slot, content: Content) -> None:
        try:
            self._posted[slot] = await self._paced(
                Call.SEND, slot, lambda: self._platform.send(slot, content)
            )
        except (RetryLater, Rejected, Unreachable):
            raise
        except Exception:
            await self._look_for(slot)
            raise

    async def _look_for(self, slot: Slot) -> None:
        """Finds a post that got no answer, so that it is removed if it landed."""
        latest = next((sent.id for sent in reversed(self._posted.values())), None)
        try:
            if found := await self._call(lambda: self._platform.find(slot, latest)):
                self._posted[slot] = found
        except Exception:
            self._in_doubt = True

    async def _find(self, slot: Slot, after: str | None = None) -> None:
        sent = self._sent(slot)
        found = await self._call(lambda: self._platform.find(slot, after))
        if found is None or found.id != sent.id:
            raise CouncilError("CHANNEL_CHECK.not_in_history")

    async def _edit(self, slot: Slot, content: Content) -> None:
        sent = self._sent(slot)
        edited = replace(content, view=replace(content.view, text=f"{content.view.text} Edited."))
        await self._paced(Call.EDIT, slot, lambda: self._platform.edit(slot, sent, edited))

    async def _delete(self, slot: Slot) -> bool:
        """Returns whether the message is gone."""
        sent = self._sent(slot)
        with suppress(MessageGone):
            if not await self._paced(Call.DELETE, slot, lambda: self._platform.delete(slot, sent)):
                return False
        del self._posted[slot]
        return True

    async def _paced(self, call: Call, slot: Slot, make: Callable[[], Awaitable[T]]) -> T:
        limits = self._platform.limits(call, slot)
        await self._clock.sleep(self._throttle.delay(limits))
        with self._throttle.spending(limits):
            return await self._call(make)

    async def _call(self, make: Callable[[], Awaitable[T]]) -> T:
        """Makes a call, and again after a short wait if the platform asks for one."""
        for _ in range(TRIES - 1):
            try:
                return await asyncio.wait_for(make(), CALL_TIMEOUT)
            except RetryLater as later:
                if later.seconds > CALL_TIMEOUT:
                    raise
                await self._clock.sleep(later.seconds)
        return await asyncio.wait_for(make(), CALL_TIMEOUT)

    def _card_content(self) -> Content:
        return Content(replace(_POST.view, title="A test card", footer=self._card.debate))

    def _slot(self, key: str) -> Slot:
        if self._thread is None:
            raise _Skipped
        return Slot(self._card.debate, key, self._thread)

    def _sent(self, slot: Slot) -> Sent:
        if slot not in self._posted:
            raise _Skipped
        return self._posted[slot]

    def _persona(self, key: str) -> Slot:
        """Returns the slot of a post that did appear under a member's name."""
        if not self._sent(slot := self._slot(key)).as_persona:
            raise _Skipped
        return slot

    def _starter(self) -> Sent:
        """Returns the message that the thread grows from."""
        return self._posted.get(self._card) or self._sent(replace(self._card, key="plain"))

    def _say(self, health: Health, key: str, **params: object) -> None:
        self._report(Check(self._platform.surface.capitalize(), health, message(key, **params)))


def _fix(error: Exception) -> Reason:
    if isinstance(error, CouncilError):
        return error.reason
    if isinstance(error, Unreachable):
        return Reason.of("CHANNEL_CHECK.unreachable", cause=error.cause)
    # Not the error's text, which may quote a webhook's address.
    return Reason.of(_FIXES.get(type(error), "CHANNEL_CHECK.no_answer"), error=type(error).__name__)

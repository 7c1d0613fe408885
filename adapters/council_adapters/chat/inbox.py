"""Hands what happens in a platform's threads to the core, and shows its refusals."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from council_adapters.chat.commands import error_view
from council_adapters.chat.platform import Platform, RetryLater, Unreachable
from council_core.app import App
from council_core.conversation.reply import Reply
from council_core.conversation.rules import Action
from council_core.domain.people import Caller, Place
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.ports.log import DebateNotFound
from council_core.presentation.messages import message
from council_core.presentation.views.view import View

logger = logging.getLogger(__name__)

CATCH_UP_TRIES = 6
BINDING_POLLS, BINDING_POLL = 100, 0.05
"""How often, and how many seconds apart, an adapter looks for the debate of a new thread."""
ONCE_A_PERSON = {"TOO_MUCH_EVIDENCE", "TOO_MANY_QUEUED", "RATE_LIMITED", "OVER_BUDGET", "FORBIDDEN"}
"""Refusals that every later reply in the thread would get too."""


class Inbox:
    def __init__(self, app: App, platform: Platform, wake_delivery: Callable[[], None]) -> None:
        self._app = app
        self._platform = platform
        self._wake_delivery = wake_delivery

    async def heard(self, reply: Reply) -> None:
        """Takes a new reply, or an edited one."""
        try:
            tell = partial(self._show_refusal, reply)
            if await self._app.conversations.hear(reply, tell) is not Action.IGNORE:
                self._wake_delivery()
        except CouncilError as refusal:
            self._wake_delivery()  # evidence may have been kept all the same
            await self._show_refusal(reply, refusal)

    async def deleted(self, place: Place, message_id: str) -> None:
        if await self._app.conversations.message_deleted(place, message_id) is not Action.IGNORE:
            self._wake_delivery()

    async def use_as_evidence(self, by: Caller, reply: Reply | None) -> View:
        """Overrules a message's sorting, and returns the answer. None is a message by no person."""
        languages = self._app.context(by).languages
        try:
            if reply is None or not (reply.text or reply.uploads):
                raise CouncilError("INVALID_MESSAGE.not_a_reply")
            piece, is_new = await self._app.conversations.use_as_evidence(by, reply)
        except CouncilError as refusal:
            with speaking(await languages.own()):
                return error_view(refusal)
        finally:
            self._wake_delivery()
        key = "REPLY.evidence" if is_new else "REPLY.already_evidence"
        with speaking(await languages.own()):
            return View(message(key, label=piece.label), private=True)

    async def catch_up(self, debate_id: str) -> None:
        """Reads a thread back for what was missed, then answers the questions that still wait."""
        await self._read_back_patiently(debate_id)
        with suppress(CouncilError):  # its writer tries again
            self._app.answers.resume(await self._app.debates.load(debate_id))

    async def _read_back_patiently(self, debate_id: str) -> None:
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
        if known := await self._app.conversations.known_thread(debate_id):
            replies = await self._platform.replies(known.place, known.card)
            for gone in known.messages - {reply.id for reply in replies}:
                await self.deleted(known.place, gone)
            for reply in replies:
                await self.heard(reply)

    async def _show_refusal(self, reply: Reply, refusal: CouncilError) -> None:
        """Tells the reply's author, only once however often the reply is heard."""
        place, person = reply.caller.place, reply.caller.person
        about = f"{place.thread}:{person.id}" if refusal.code in ONCE_A_PERSON else reply.id
        key = f"refused:{place.channel}:{about}:{refusal.code}"
        await self.tell_once(reply, partial(error_view, refusal), key)

    async def tell_once(self, reply: Reply, draw: Callable[[], View], key: str) -> None:
        """Answers a message's author, unless something was told under this key already."""
        first = True
        with suppress(CouncilError):  # if storage is what failed, its author must still hear
            first = await self._app.deliveries.first_sight(key, self._app.clock.now())
        if first:
            # A platform that cannot answer a message privately does not give its author's locale.
            languages = self._app.context(reply.caller).languages
            try:
                with speaking(await (languages.own if reply.caller.locale else languages.public)()):
                    await self._platform.tell(reply, draw())
            except Exception as error:
                logger.warning("notice was not delivered: %s", type(error).__name__)

"""Answers mentions of the bot in places that hold no debate."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from council_adapters.chat.commands import error_view
from council_adapters.chat.inbox import Inbox
from council_core.app import App
from council_core.commands import COMMANDS
from council_core.conversation.reply import Reply
from council_core.conversation.summons import Summons, Wanted, answer_id, wanted_by
from council_core.domain.people import Place
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.presentation.views.view import View

QUIET = 600
"""Seconds in which a person is told only once that they are refused for the same reason."""
_LASTING_REFUSALS = {"RATE_LIMITED", "OVER_BUDGET", "TOO_MANY_QUEUED", "FORBIDDEN"}


class Mentions:
    def __init__(self, app: App, inbox: Inbox, wake_delivery: Callable[[], None]) -> None:
        self._app = app
        self._inbox = inbox
        self._wake_delivery = wake_delivery

    async def heard(self, mention: Reply, summons: Summons, answer_in: Place | None = None) -> None:
        """Answers a mention, where it was made or in `answer_in`. It is safe to repeat."""
        place, person, wanted = mention.caller.place, mention.caller.person, wanted_by(mention)
        key = f"mention:{answer_id(mention)}"
        try:
            if wanted is Wanted.NOTHING or await self._is_dealt_with(mention):
                return
            caller = mention.caller.model_copy(update={"place": answer_in or place})
            ctx = replace(self._app.context(caller), summons=replace(summons, mention=mention))
            if wanted is Wanted.HELP:
                await ctx.permissions.admit()
                await self._inbox.tell_once(mention, lambda: View(message("HELP.mention")), key)
            else:
                await COMMANDS["quick"].run(ctx, {"question": mention.text})
                self._wake_delivery()
        except CouncilError as refusal:
            if refusal.code in _LASTING_REFUSALS:
                period = self._app.clock.now() // QUIET
                key = f"mentions:{place.workspace}:{person.id}:{refusal.code}:{period}"
            await self._inbox.tell_once(mention, partial(error_view, refusal), key)

    async def _is_dealt_with(self, mention: Reply) -> bool:
        """Whether it is in a debate's thread, whose replies `Inbox` takes, or has its answer."""
        place = mention.caller.place
        debates = self._app.workspace(place.workspace).debates
        if place.thread and await debates.in_thread(place.channel, place.thread):
            return True
        return await self._app.threads.summary(answer_id(mention)) is not None

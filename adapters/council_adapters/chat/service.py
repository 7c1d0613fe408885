"""The chat layer, as an adapter sees it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import Any

from council_adapters.chat.commands import error_view
from council_adapters.chat.delivery.supervisor import DeliverySupervisor
from council_adapters.chat.inbox import Inbox
from council_adapters.chat.mentions import Mentions
from council_adapters.chat.platform import Platform
from council_adapters.chat.refused_forms import RefusedForms
from council_core.app import App
from council_core.commands.context import Context
from council_core.commands.table import Command
from council_core.conversation.summons import Summons
from council_core.domain.debate.state import Debate
from council_core.domain.people import Caller
from council_core.errors import CouncilError
from council_core.language import speaking
from council_core.presentation.views.view import View
from council_core.text import new_id

logger = logging.getLogger(__name__)

CATCH_UP_PATIENCE = 3.0


class Chat:
    """Runs a platform's commands, takes its replies through `inbox`, and delivers its debates."""

    def __init__(
        self,
        app: App,
        platform: Platform,
        *,
        room_link: Callable[[Debate], str] | None = None,
        count_error: Callable[[str], None] = lambda kind: None,
    ) -> None:
        self.app = app
        app.answers.thread_readers[platform.surface] = platform.replies
        app.thread_links[platform.surface] = platform.link
        self.refused_forms = RefusedForms()
        self.inbox = Inbox(app, platform, lambda: self._supervisor.wake())
        self.mentions = Mentions(app, self.inbox, lambda: self._supervisor.wake())
        self._supervisor: DeliverySupervisor = DeliverySupervisor(
            app,
            platform,
            catch_up=self.inbox.catch_up,
            room_link=room_link,
            count_error=count_error,
        )

    @asynccontextmanager
    async def delivering(self) -> AsyncIterator[None]:
        """Keeps threads up to date. Enter it once the platform answers, before debates resume."""
        supervisor = asyncio.create_task(self._supervisor.run())
        try:
            # Or a debate could reach its brief before a reply from the downtime was read.
            with suppress(TimeoutError):
                await asyncio.wait_for(self._supervisor.caught_up.wait(), CATCH_UP_PATIENCE)
            yield
        finally:
            self._supervisor.close()
            await asyncio.shield(supervisor)

    def reconnected(self) -> None:
        """Has the open threads read back, since events may have been missed."""
        self._supervisor.wake(missed_events=True)

    async def run(
        self,
        caller: Caller,
        command: Command,
        given: Mapping[str, Any],
        progress: Callable[[int, int], Awaitable[None]] | None = None,
        summons: Summons | None = None,
    ) -> View:
        """Runs a command, and returns its answer, or its error as a private view."""
        ctx = replace(self.app.context(caller, progress), summons=summons or Summons())
        try:
            view = await command.run(ctx, given)
        except CouncilError as error:
            view = await _refusal(ctx, error)
        except Exception:
            fault = new_id()
            logger.exception("command failed", extra={"command": command.name, "fault": fault})
            view = await _refusal(ctx, CouncilError("INTERNAL_ERROR.chat", fault=fault))
        self._supervisor.wake()
        return view


async def _refusal(ctx: Context, error: CouncilError) -> View:
    with speaking(await ctx.languages.own()):
        return error_view(error)

"""The Bolt app. A listener acknowledges, and leaves the work to a task that outlives it."""

import asyncio
import logging
import re
from collections.abc import Callable, Coroutine
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncAuthorize
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings

from council_adapters.slack import Json
from council_adapters.slack.api import FAILURES, Api, library_logger
from council_adapters.slack.commands import forms
from council_adapters.slack.commands.handlers import Commands
from council_adapters.slack.incoming.events import Events, is_mention, is_retraction, thread_of
from council_adapters.slack.manifest import EVIDENCE_SHORTCUT, SHORTCUT
from council_adapters.slack.workspaces.teams import Teams
from council_core.background import Background

logger = logging.getLogger(__name__)

ANY = re.compile(".*")
COMMIT_WAIT = 1.0
"""The most seconds, of Slack's three, that a reply's acknowledgement waits for its commit."""


class _FindTeam(AsyncAuthorize):
    def __init__(self, teams: Teams) -> None:
        self._teams = teams

    async def __call__(
        self, *, context: AsyncBoltContext, team_id: str | None, **_: Any
    ) -> AuthorizeResult | None:
        context["team"] = team = await self._teams.get(team_id or "")
        return AuthorizeResult(enterprise_id=None, team_id=team_id) if team else None


class Listeners:
    def __init__(
        self,
        teams: Teams,
        commands: Commands,
        events: Events,
        work: Background,
        count_error: Callable[[str], None],
    ) -> None:
        self._teams, self._commands, self._events = teams, commands, events
        self._work, self._count_error = work, count_error

    def app(
        self, api: Api, signing_secret: str | None, oauth: AsyncOAuthSettings | None
    ) -> AsyncApp:
        app = AsyncApp(
            name="council",
            client=api.client,
            logger=library_logger,
            signing_secret=signing_secret,
            authorize=_FindTeam(self._teams),  # type: ignore[arg-type]
            oauth_settings=oauth,
            process_before_response=True,
            ignoring_self_events_enabled=False,  # the deletion of a card is one
            attaching_conversation_kwargs_enabled=False,
            user_facing_authorize_error_message="Council is not installed in this workspace.",
        )
        app.command(ANY)(self._command)
        app.action(ANY)(self._action)
        app.shortcut({"type": "message_action", "callback_id": SHORTCUT})(self._shortcut)
        app.shortcut({"type": "message_action", "callback_id": EVIDENCE_SHORTCUT})(self._overrule)
        app.view(forms.FORM)(self._form)
        app.event("message")(self._message)
        app.event("app_home_opened")(self._home)
        app.event("app_uninstalled")(self._removed)
        app.event("tokens_revoked")(self._removed)
        app.event(ANY)(self._other_event)
        return app

    async def _command(self, ack: AsyncAck, context: AsyncBoltContext, body: Json) -> None:
        await ack()
        self._start(self._commands.typed(context["team"], body))

    async def _action(self, ack: AsyncAck, context: AsyncBoltContext, body: Json) -> None:
        await ack()
        self._start(self._commands.pressed(context["team"], body))

    async def _shortcut(self, ack: AsyncAck, context: AsyncBoltContext, body: Json) -> None:
        await ack()
        self._start(self._commands.asked_about(context["team"], body))

    async def _overrule(self, ack: AsyncAck, context: AsyncBoltContext, body: Json) -> None:
        await ack()
        self._start(self._commands.used_as_evidence(context["team"], body))

    async def _form(self, ack: AsyncAck, context: AsyncBoltContext, view: Json) -> None:
        state = forms.FormState.model_validate_json(view["private_metadata"])
        values = forms.filled_in(view)
        if mistakes := await self._commands.mistakes(context["team"], state, values):
            await ack(response_action="errors", errors=mistakes)
        else:
            await ack()
            self._start(self._commands.submitted(context["team"], state, values))

    async def _message(self, context: AsyncBoltContext, body: Json, event: Json) -> None:
        if is_retraction(event):
            self._start(self._events.retraction(context["team"], event))
        if thread := thread_of(event):
            taking = self._start(self._events.message(context["team"], body, thread))
        elif is_mention(context["team"], event):
            taking = self._start(self._events.mention(context["team"], event))
        else:
            return
        # Until it is acknowledged Slack would send it again, so a crash here loses nothing.
        await asyncio.wait([taking], timeout=COMMIT_WAIT)
        if taking.done():
            taking.result()  # nor is a failure acknowledged

    async def _home(self, context: AsyncBoltContext, event: Json) -> None:
        if event.get("tab") == "home":
            self._start(self._commands.opened_home(context["team"], event))

    async def _removed(self, request: AsyncBoltRequest, event: Json) -> None:
        if event["type"] == "app_uninstalled" or event.get("tokens", {}).get("bot"):
            # Sent again minutes later, it may be older than a new install.
            late = request.headers.get("x-slack-retry-num", ["0"])[0] != "0"
            await self._teams.remove(request.context.team_id or "", unless_working=late)

    async def _other_event(self) -> None:
        """Acknowledges any other event, which Slack would otherwise send again."""

    def _start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        async def counting_failures() -> None:
            try:
                await work
            except FAILURES as failure:
                self._count_error("failed")
                logger.warning("an answer did not reach Slack: %r", failure)

        return self._work.spawn(counting_failures())

"""`council doctor --channel`, on Slack. It opens no socket, which would take `serve`'s events."""

from contextlib import AsyncExitStack, suppress

import aiohttp

from council_adapters.chat.channel_check import FILE, ChannelCheck, Report, Step
from council_adapters.diagnosis import Health
from council_adapters.slack.api import FAILURES, TIMEOUT, Api, Refused
from council_adapters.slack.commands.responses import upload
from council_adapters.slack.config import BAD_BOT_TOKEN, Config
from council_adapters.slack.platform import SlackPlatform
from council_adapters.slack.workspaces.installs import Installs
from council_adapters.slack.workspaces.teams import Team, Teams
from council_core.app import App
from council_core.background import Background
from council_core.domain.people import Place
from council_core.errors import CouncilError
from council_core.ports.clock import Clock
from council_core.reasons import Reason


async def check_channel(
    app: App,
    config: Config,
    installs: Installs | None,
    channel: str,
    report: Report,
) -> None:
    """Runs the check. Raises CouncilError if the channel is not one that it can run in."""
    config.require_tokens()
    async with AsyncExitStack() as stack:
        session = await stack.enter_async_context(aiohttp.ClientSession(timeout=TIMEOUT))
        teams = Teams(Api(session, config.api_base), config.bot_token, installs)
        try:
            team = await _team_of(channel, teams)
            scopes = (await team.api.read("auth_test"))["scopes"]
            place = await team.channels.place(channel)
        except Refused as refusal:
            raise CouncilError(BAD_BOT_TOKEN, error=refusal.error) from None
        except FAILURES:
            raise CouncilError("PLATFORM_UNAVAILABLE.slack_network") from None
        chores = Background()
        stack.push_async_callback(chores.cancel)
        platform = SlackPlatform(teams, app.threads, chores, config.emoji_url)
        await _SlackCheck(team, scopes, platform, place, app.clock, report).run()


async def _team_of(channel: str, teams: Teams) -> Team:
    """Returns the workspace in whose channel of this id the bot is a member."""
    problem = Reason.of("INVALID_CHANNEL.slack_unknown", channel=channel)
    async for team in teams.all():
        try:
            if await team.channels.has_bot(channel):
                return team
            problem = Reason.of("NOT_IN_CHANNEL.slack_check", channel=channel)
        except Refused as refusal:
            if refusal.error == "missing_scope":
                problem = Reason.of("MISSING_SCOPE.slack_check")
    raise CouncilError.because(problem)


class _SlackCheck(ChannelCheck):
    no_persona = "CHANNEL_CHECK.slack_no_persona"

    def __init__(
        self,
        team: Team,
        scopes: list[str] | None,
        platform: SlackPlatform,
        place: Place,
        clock: Clock,
        report: Report,
    ) -> None:
        super().__init__(platform, place, clock, report)
        self._team = team
        self._scopes = scopes
        self._history = "groups:history" if place.private_to else "channels:history"
        self._may_have_file = False
        self._file: str | None = None

    def _missing_rights(self, step: Step) -> Reason | None:
        needed = {
            Step.FIND_CARD: self._history,
            Step.READ_THREAD: self._history,
            Step.POST_PERSONA: "chat:write.customize",
            Step.UPLOAD: "files:write",
        }.get(step, "chat:write")
        if self._scopes is None or needed in self._scopes:
            return None
        return Reason.of("CHANNEL_CHECK.slack_scopes", scope=needed)

    async def _upload(self) -> None:
        place = self._slot("file").place
        self._may_have_file = True
        try:
            self._file = await upload(
                self._team.api, FILE, channel=place.channel, thread_ts=place.thread
            )
        except Refused as refusal:
            self._may_have_file = False
            raise CouncilError("CHANNEL_CHECK.slack_refused", error=refusal.error) from None

    async def _tidy_thread(self, thread: Place) -> None:
        """Deletes the file and the message that shared it, whose id an upload does not give."""
        if not self._may_have_file:
            return
        api, channel = self._team.api, thread.channel
        message_removed = file_removed = False
        with suppress(*FAILURES):
            found = api.messages("conversations_replies", channel=channel, ts=thread.thread)
            for each in [each async for each in found]:
                if each.get("user") == self._team.grant.user and each.get("files"):
                    self._file = each["files"][0]["id"]
                    await api.read("chat_delete", channel=channel, ts=each["ts"])
                    message_removed = True
        if self._file:
            with suppress(*FAILURES):
                await api.read("files_delete", file=self._file)
                file_removed = True
        if not (message_removed and file_removed):
            self._say(Health.NOTE, "CHANNEL_CHECK.slack_file_left", name=FILE.name)

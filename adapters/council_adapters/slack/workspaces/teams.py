"""The workspaces that have the app, by a token in the settings or by OAuth."""

from collections.abc import AsyncIterator

from council_adapters.slack.api import SIGNED_OUT, Api, Refused
from council_adapters.slack.rendering.markup import as_typed, channels_in, mentioned
from council_adapters.slack.workspaces.channels import Channels
from council_adapters.slack.workspaces.installs import Grant, Installs
from council_adapters.slack.workspaces.people import People


class Team:
    """One workspace: its token, its people and its channels."""

    def __init__(self, api: Api, grant: Grant) -> None:
        self.grant = grant
        self.api = api.with_token(grant.token)
        self.people = People(self.api, grant.team)
        self.channels = Channels(self.api, grant.team)

    async def as_typed(self, sent: str, channel: str) -> str:
        """Returns a text as people in the channel saw it, with names for its mentions."""
        people = await self.people.names(mentioned(sent))
        return as_typed(sent, people | await self.channels.names(channels_in(sent), channel))

    async def is_signed_in(self) -> bool:
        try:
            await self.api.read("auth_test")
        except Refused as refusal:
            return refusal.error not in SIGNED_OUT
        return True


class Teams:
    def __init__(self, api: Api, token: str | None, installs: Installs | None) -> None:
        self._api, self._token, self._installs = api, token, installs
        self._own: Team | None = None
        self._installed: dict[str, Team] = {}

    async def sign_in(self) -> None:
        """Finds out which workspace the token in the settings belongs to."""
        if self._token and self._own is None:
            me = await self._api.with_token(self._token).once("auth_test")
            if not me.get("bot_id"):
                raise Refused("not_a_bot_token")
            grant = Grant(
                team=me["team_id"], token=self._token, user=me["user_id"], bot=me["bot_id"]
            )
            self._own = self._own or Team(self._api, grant)

    async def get(self, team: str) -> Team | None:
        # Read each time, since another process may have seen it installed again or removed.
        if self._installs and (grant := await self._installs.grant(team)):
            if team not in self._installed or self._installed[team].grant != grant:
                self._installed[team] = Team(self._api, grant)
            return self._installed[team]
        await self.sign_in()
        return self._own if self._own and self._own.grant.team == team else None

    async def all(self) -> AsyncIterator[Team]:
        await self.sign_in()
        if self._own:
            yield self._own
        for each in await self._installs.teams() if self._installs else ():
            if team := await self.get(each):
                yield team

    async def remove(self, team: str, *, unless_working: bool = False) -> None:
        if self._installs is None:
            return
        if unless_working and (found := await self.get(team)) and await found.is_signed_in():
            return
        self._installed.pop(team, None)
        await self._installs.remove(team)

"""What Bolt's OAuth flow needs kept: each workspace's token, and the state of an install."""

import base64
import hmac
import logging
import secrets
import time
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from pydantic import Field
from slack_bolt.error import BoltError
from slack_sdk.oauth.installation_store import Installation
from slack_sdk.oauth.installation_store.async_installation_store import AsyncInstallationStore
from slack_sdk.oauth.state_store.async_state_store import AsyncOAuthStateStore

from council_core.app import App
from council_core.record import Record

logger = logging.getLogger(__name__)

TOKEN = "slack_token"
STATE_SECONDS = 600
_PREFIX = "slack:"


def workspace_of(team: str) -> str:
    return _PREFIX + team


def team_of(workspace: str) -> str:
    return workspace.removeprefix(_PREFIX)


def _cipher(secret: str, purpose: str) -> Fernet:
    key = hmac.digest(secret.encode(), purpose.encode(), "sha256")
    return Fernet(base64.urlsafe_b64encode(key))


class Grant(Record):
    """What a workspace gave the app."""

    team: str
    token: str = Field(repr=False)
    user: str
    """The bot's id as a user, by which people mention it."""
    bot: str
    """Its id as a bot, which every post of its personas carries."""


class Installs(AsyncInstallationStore):
    """Bot tokens, encrypted under a key that is not in the database."""

    def __init__(self, app: App, secret: str) -> None:
        self._app, self._cipher = app, _cipher(secret, "slack tokens")

    async def async_save(self, installation: Installation) -> None:
        team, token = installation.team_id, installation.bot_token
        if not (team and token and installation.bot_user_id and installation.bot_id):
            raise BoltError("Install Council in one workspace, not in a whole organisation.")
        grant = Grant(
            team=team, token=token, user=installation.bot_user_id, bot=installation.bot_id
        )
        sealed = self._cipher.encrypt(grant.model_dump_json().encode()).decode()
        await self._app.workspace(workspace_of(team)).values.put(TOKEN, sealed)

    async def grant(self, team: str) -> Grant | None:
        sealed = await self._app.workspace(workspace_of(team)).values.get(TOKEN)
        try:
            return Grant.model_validate_json(self._cipher.decrypt(sealed)) if sealed else None
        except InvalidToken:
            logger.error("a Slack token was kept under another secret", extra={"team": team})
            return None

    async def teams(self) -> list[str]:
        return [team_of(each) for each in await self._app.workspaces_with(TOKEN)]

    async def remove(self, team: str) -> None:
        await self._app.workspace(workspace_of(team)).values.delete(TOKEN)


class InstallStates(AsyncOAuthStateStore):
    """Issues OAuth states that work once. They are signed, so issuing one stores nothing."""

    def __init__(self, app: App, secret: str) -> None:
        self._app, self._cipher = app, _cipher(secret, "slack install states")

    async def async_issue(self, *args: Any, **kwargs: Any) -> str:
        # In hex, because it travels in a cookie, where base64's = would be quoted.
        return base64.urlsafe_b64decode(self._cipher.encrypt(secrets.token_bytes(8))).hex()

    async def async_consume(self, state: str) -> bool:
        try:
            sealed = base64.urlsafe_b64encode(bytes.fromhex(state))
            nonce = self._cipher.decrypt(sealed, ttl=STATE_SECONDS).hex()
        except (InvalidToken, ValueError):
            return False
        return await self._app.deliveries.first_sight(f"slack:install:{nonce}", time.time())

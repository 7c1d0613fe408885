"""How the operator has set Slack up."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from council_core.errors import CouncilError

DEFAULT_API_BASE = "https://slack.com/api/"


@dataclass(frozen=True)
class Config:
    api_base: str
    bot_token: str | None = field(repr=False)
    app_token: str | None = field(repr=False)
    signing_secret: str | None = field(repr=False)
    client_id: str | None
    client_secret: str | None = field(repr=False)
    public_url: str | None
    direct_messages: bool
    emoji_url: str

    @property
    def is_on(self) -> bool:
        return bool(self.bot_token or self.app_token or self.client_id or self.client_secret)

    def require_complete(self) -> None:
        if problem := self._problem():
            raise CouncilError("INVALID_SETTING", problem)

    def _problem(self) -> str | None:
        if urlsplit(self.api_base).scheme not in {"http", "https"}:
            return "SLACK_API_BASE must be a whole address, such as https://slack-gov.com/api/."
        if bool(self.client_id) != bool(self.client_secret):
            return "Set both SLACK_CLIENT_ID and SLACK_CLIENT_SECRET, or neither."
        if not (self.bot_token or self.client_id):
            return "SLACK_BOT_TOKEN is missing. It is on the app's OAuth & Permissions page."
        if not (self.app_token or self.signing_secret):
            return (
                "Slack has no way to reach the bot. Set SLACK_APP_TOKEN for Socket Mode, or "
                "SLACK_SIGNING_SECRET for HTTP. Both are on the app's Basic Information page."
            )
        return None


def bad_bot_token(error: str) -> CouncilError:
    return CouncilError(
        "INVALID_SETTING",
        f"Slack refuses SLACK_BOT_TOKEN ({error}). Copy the Bot User OAuth Token, which starts "
        "with xoxb-, from the app's OAuth & Permissions page.",
    )


def bad_app_token(error: str) -> CouncilError:
    return CouncilError(
        "INVALID_SETTING",
        f"Slack refuses SLACK_APP_TOKEN ({error}). On the app's Basic Information page, make an "
        "app-level token with the connections:write scope. It starts with xapp-.",
    )

"""How the operator has set Slack up."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from council_core.errors import CouncilError

DEFAULT_API_BASE = "https://slack.com/api/"
BAD_BOT_TOKEN = "INVALID_SETTING.slack_bot_token"
BAD_APP_TOKEN = "INVALID_SETTING.slack_app_token"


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

    def require_tokens(self) -> None:
        """Raises unless the settings are enough to call Slack."""
        if urlsplit(self.api_base).scheme not in {"http", "https"}:
            raise CouncilError("INVALID_SETTING.slack_api_base")
        if bool(self.client_id) != bool(self.client_secret):
            raise CouncilError("INVALID_SETTING.slack_client")
        if not (self.bot_token or self.client_id):
            raise CouncilError("INVALID_SETTING.slack_no_bot_token")

    def require_complete(self) -> None:
        """Raises unless they are enough to hear from Slack too."""
        self.require_tokens()
        if not (self.app_token or self.signing_secret):
            raise CouncilError("INVALID_SETTING.slack_no_transport")

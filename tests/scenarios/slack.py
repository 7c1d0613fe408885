"""How the scenarios are staged on Slack."""

from slack_sdk.oauth.installation_store import Installation

from council_adapters.slack.workspaces.installs import Installs
from council_bot.secret import installation_secret
from council_bot.services import slack
from tests.scenarios.stage import Platform
from tests.standins.slack import SlackStandin


class OpenToInstalls(SlackStandin):
    """The first workspace's token is a setting, and others may install the app."""

    def env(self):
        return super().env() | super().env(oauth=True)


async def install(stage, admin):
    """What the OAuth flow ends in. The stage has no HTTP server to go through it."""
    space, installation = admin.space, stage.room.installation
    granted = Installation(
        user_id=admin.id,
        team_id=space.id,
        bot_token=space.token,
        bot_id=space.bot_id,
        bot_user_id=space.bot_user_id,
    )
    installs = Installs(installation.app, installation_secret(installation.settings))
    await installs.async_save(granted)


SLACK = Platform(
    standin=lambda: OpenToInstalls(rate_limits=True, time_scale=0.1),
    service=slack,
    persona_post=lambda call: call.method == "chat.postMessage" and call.params.get("thread_ts"),
    delete_thread=lambda thread, admin: admin.delete(thread.starter),
    install=install,
)

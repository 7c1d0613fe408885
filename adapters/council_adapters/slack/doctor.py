"""What `council doctor` says of Slack."""

import asyncio
import json

import aiohttp

from council_adapters.diagnosis import Check, Health
from council_adapters.slack import manifest
from council_adapters.slack.api import FAILURES, Api, Refused
from council_adapters.slack.config import BAD_APP_TOKEN, BAD_BOT_TOKEN, Config
from council_adapters.slack.workspaces.installs import Installs
from council_core.errors import CouncilError
from council_core.language import listed
from council_core.presentation.messages import explain, message

SUBJECT = "Slack"
MOST_INSTALLS = 20
_TIMEOUT = aiohttp.ClientTimeout(total=10)
_NO_ADDRESS = "https://YOUR-PUBLIC-ADDRESS"
_OFF = (
    "Off. To turn it on, make an app from the manifest below at https://api.slack.com/apps and "
    "install it. Then set SLACK_BOT_TOKEN, and SLACK_APP_TOKEN to an app-level token with the "
    "connections:write scope."
)


async def examine(config: Config, installs: Installs | None) -> list[Check]:
    if not config.is_on:
        return [Check(SUBJECT, Health.NOTE, _OFF, _manifest(config))]
    found = []
    try:
        config.require_complete()
        async with aiohttp.ClientSession(timeout=_TIMEOUT) as session:
            api = Api(session, config.api_base)
            if config.bot_token:
                found.append(await _own_workspace(api.with_token(config.bot_token), config))
            if installs:
                found += await _installed_workspaces(api, config, installs)
            found.append(await _way_in(api, config))
    except CouncilError as error:
        found.append(Check(SUBJECT, Health.BAD, explain(error)))
    except FAILURES:
        found.append(Check(SUBJECT, Health.BAD, message("PLATFORM_UNAVAILABLE.slack_network")))
    return [
        *found,
        Check(SUBJECT, Health.NOTE, message("DOCTOR.slack_manifest"), _manifest(config)),
    ]


async def _own_workspace(api: Api, config: Config) -> Check:
    try:
        return await _scopes(api, config)
    except Refused as refusal:
        return Check(SUBJECT, Health.BAD, explain(CouncilError(BAD_BOT_TOKEN, error=refusal.error)))


async def _installed_workspaces(api: Api, config: Config, installs: Installs) -> list[Check]:
    link = _address(config) + manifest.INSTALL_PATH

    async def examined(team: str) -> Check:
        why = "it was kept under another COUNCIL_SECRET"
        try:
            if grant := await installs.grant(team):
                return await _scopes(api.with_token(grant.token), config)
        except Refused as refusal:
            why = refusal.error
        text = f"The token of workspace {team} does not work ({why}). Install the app again."
        return Check(SUBJECT, Health.BAD, text)

    if not link.startswith("https://"):
        text = "Slack installs an app only over HTTPS. Set COUNCIL_PUBLIC_URL to an https address."
        return [Check(SUBJECT, Health.BAD, text)]
    teams = await installs.teams()
    some = f" The first {MOST_INSTALLS} are checked." * (len(teams) > MOST_INSTALLS)
    installed = message("SUMMARY.slack_workspaces", count=len(teams))
    text = f"{installed}{some} Others can install it here:"
    each = await asyncio.gather(*map(examined, teams[:MOST_INSTALLS]))
    return [*each, Check(SUBJECT, Health.GOOD, text, link)]


async def _scopes(api: Api, config: Config) -> Check:
    me = await api.read("auth_test")
    if not me.get("bot_id"):
        raise Refused("not_a_bot_token")
    where = f"Signed in to {me.get('team') or me['team_id']}"
    if (granted := me["scopes"]) is None:
        return Check(SUBJECT, Health.NOTE, f"{where}. Slack did not say which scopes it has.")
    wanted = manifest.scopes(direct_messages=config.direct_messages)
    if missing := [f"{scope} (to {use})" for scope, use in wanted.items() if scope not in granted]:
        fix = "Paste the manifest below into the app's App Manifest page, and reinstall it."
        return Check(SUBJECT, Health.BAD, f"{where}, but it lacks {listed(missing)}. {fix}")
    return Check(SUBJECT, Health.GOOD, f"{where}, with every scope that it needs.")


async def _way_in(api: Api, config: Config) -> Check:
    if not config.app_token:
        url = _address(config) + manifest.EVENTS_PATH
        if not config.public_url:
            text = f"Slack must reach {url}. Set COUNCIL_PUBLIC_URL to complete the manifest."
            return Check(SUBJECT, Health.NOTE, text)
        return Check(SUBJECT, Health.GOOD, f"Signed requests are taken at {url}.")
    try:
        await api.read("apps_connections_open", app_token=config.app_token)
    except Refused as refusal:
        raise CouncilError(BAD_APP_TOKEN, error=refusal.error) from None
    return Check(SUBJECT, Health.GOOD, "SLACK_APP_TOKEN works, for Socket Mode.")


def _address(config: Config) -> str:
    return (config.public_url or _NO_ADDRESS).rstrip("/")


def _manifest(config: Config) -> str:
    wanted = manifest.manifest(
        public_url=_address(config),
        socket_mode=bool(config.app_token or not config.signing_secret),
        oauth=bool(config.client_id),
        direct_messages=config.direct_messages,
    )
    return json.dumps(wanted, indent=2)

"""Putting Slack's parts together, and taking them down in order."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from urllib.parse import urljoin

import aiohttp
from fastapi import FastAPI
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings

from council_adapters.chat.service import Chat
from council_adapters.slack import manifest
from council_adapters.slack.api import FAILURES, TIMEOUT, Api, Refused, library_logger
from council_adapters.slack.commands.handlers import Commands
from council_adapters.slack.config import BAD_APP_TOKEN, BAD_BOT_TOKEN, Config
from council_adapters.slack.incoming import transports
from council_adapters.slack.incoming.events import Events
from council_adapters.slack.listeners import Listeners
from council_adapters.slack.platform import SlackPlatform
from council_adapters.slack.workspaces.installs import Installs, InstallStates
from council_adapters.slack.workspaces.teams import Teams
from council_core.app import App
from council_core.background import Background
from council_core.domain.debate.state import Debate
from council_core.errors import CouncilError

logger = logging.getLogger(__name__)

START_SECONDS = 5
DRAIN_SECONDS = 10


@asynccontextmanager
async def serving(
    app: App,
    http: FastAPI,
    config: Config,
    *,
    secret: str,
    room_link: Callable[[Debate], str] | None,
    count_error: Callable[[str], None],
) -> AsyncIterator[None]:
    config.require_complete()
    work, chores = Background(), Background()
    # Closed in reverse: nothing new is heard, commands finish, and then the writers do.
    async with AsyncExitStack() as stack:
        session = aiohttp.ClientSession(timeout=TIMEOUT, cookie_jar=aiohttp.DummyCookieJar())
        api = Api(await stack.enter_async_context(session), config.api_base)
        installs = Installs(app, secret) if config.client_id else None
        teams = Teams(api, config.bot_token, installs)
        socket_url = await _try_tokens(api, teams, config)

        platform = SlackPlatform(teams, app.threads, chores, config.emoji_url)
        chat = Chat(app, platform, room_link=room_link, count_error=count_error)
        commands = Commands(chat, direct_messages=config.direct_messages)
        oauth = _oauth(config, installs, InstallStates(app, secret)) if installs else None
        listeners = Listeners(teams, commands, Events(chat), work, count_error)
        bolt = listeners.app(api, config.signing_secret, oauth)

        stack.push_async_callback(chores.cancel)
        await stack.enter_async_context(chat.delivering())
        stack.push_async_callback(work.finish, DRAIN_SECONDS)
        if oauth:
            transports.offer_installs(http, bolt)
        if config.signing_secret:
            transports.take_signed_requests(http, bolt, config.signing_secret)
        if config.app_token:
            socket = transports.socket(bolt, config.app_token, socket_url, chat.reconnected)
            await stack.enter_async_context(socket)
        yield


async def _try_tokens(api: Api, teams: Teams, config: Config) -> str | None:
    """Returns where the socket may connect. A refused token raises, and an outage does not."""
    bad_token = BAD_BOT_TOKEN
    try:
        async with asyncio.timeout(START_SECONDS):
            await teams.sign_in()
            if config.app_token:
                bad_token = BAD_APP_TOKEN
                opened = await api.once("apps_connections_open", app_token=config.app_token)
                return str(opened["url"])
    except Refused as refusal:
        raise CouncilError(bad_token, error=refusal.error) from None
    except (*FAILURES, TimeoutError):
        logger.warning("Slack is not answering, and will be tried again")
    return None


def _oauth(config: Config, installs: Installs, states: InstallStates) -> AsyncOAuthSettings:
    public = config.public_url
    return AsyncOAuthSettings(
        client_id=config.client_id,
        client_secret=config.client_secret,
        scopes=list(manifest.scopes(direct_messages=config.direct_messages)),
        user_scopes=[],
        install_path=manifest.INSTALL_PATH,
        install_page_rendering_enabled=False,
        redirect_uri_path=manifest.REDIRECT_PATH,
        redirect_uri=public and public.rstrip("/") + manifest.REDIRECT_PATH,
        authorization_url=urljoin(config.api_base, "../oauth/v2/authorize"),
        installation_store=installs,
        state_store=states,
        logger=library_logger,
    )

"""The stand-in as a test sees it."""

import asyncio
import contextlib
import itertools
import time

from aiohttp import web

from tests.standins.slack.delivery import Delivery, loopback
from tests.standins.slack.faults import Faults
from tests.standins.slack.manifest import check_manifest
from tests.standins.slack.messages import BOT_NAME
from tests.standins.slack.oauth import OAuth
from tests.standins.slack.routes import Routes
from tests.standins.slack.workspace import Workspace

SCOPES = (
    *("commands", "chat:write", "chat:write.customize", "reactions:write", "users:read"),
    *("channels:history", "channels:read", "channels:join", "groups:history", "groups:read"),
    *("im:history", "im:read", "im:write", "files:read", "files:write"),
)
EVENTS = (
    "message.channels",
    "message.groups",
    "message.im",
    "app_uninstalled",
    "tokens_revoked",
    "app_home_opened",
)
POLL_SECONDS = 0.05


class SlackStandin:
    """One Slack app and the workspaces that use it.

    Args:
        transport: `socket`, or `http` with a later call to `deliver_to`.
        rate_limits: Enforce Slack's allowances. Off by default, so that tests run fast.
        time_scale: Multiplies rate-limit windows and the delays between redeliveries.
        distributed: Hold the app to the history limits of one outside the Marketplace.
    """

    app_token = "xapp-standin"
    signing_secret = "standin-signing-secret"
    client_id = "1000.2000"
    client_secret = "standin-client-secret"
    bot_mention = f"@{BOT_NAME}"

    # Switches that a test may set on an instance.
    ack_seconds = 3
    has_home_tab = True
    personas_deletable = True
    downloads_show_login_page = False
    parents_change_on_reply = True

    def __init__(self, transport="socket", *, rate_limits=False, time_scale=1, distributed=False):
        self.transport, self.rate_limits = transport, rate_limits
        self.time_scale, self.distributed = time_scale, distributed
        self.page_size = 15 if distributed else 1000
        self.scopes, self.bot_events = set(SCOPES), set(EVENTS)
        self.shortcuts = {
            "Ask the council about this": "ask_council",
            "Use as evidence": "use_as_evidence",
        }
        self.calls, self.refusals, self.pings, self.scopes_used = [], [], [], set()
        self.faults, self.oauth = Faults(), OAuth(self)
        self.interactions, self.forms, self.waiting = {}, {}, []
        self._ids, self._last_ts, self._skipped = itertools.count(1), 0, 0
        self._changed = asyncio.Event()
        # The first workspace exists from the start, so a bot may sign in before it has a name.
        self.workspaces, self._first_is_named = [Workspace(self, "Workspace")], False

    async def __aenter__(self):
        self.delivery = Delivery(self)
        self._runner = web.AppRunner(
            Routes(self).application(), access_log=None, shutdown_timeout=1
        )
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    async def __aexit__(self, *exc_info):
        await self.delivery.close()
        await self._runner.cleanup()

    def env(self, *, oauth=False):
        """Settings that point a bot here. The SDK ignores NO_PROXY, so unset any proxy too."""
        env = {"SLACK_API_BASE": f"{self.url}/api/"}
        if self.transport == "socket":
            env["SLACK_APP_TOKEN"] = self.app_token
        else:
            env["SLACK_SIGNING_SECRET"] = self.signing_secret
        if oauth:
            return env | {
                "SLACK_CLIENT_ID": self.client_id,
                "SLACK_CLIENT_SECRET": self.client_secret,
            }
        return env | {"SLACK_BOT_TOKEN": self.workspaces[0].token}

    def use_manifest(self, manifest):
        """Grant only the scopes, events and shortcuts that an app manifest asks for."""
        check_manifest(manifest)
        self.scopes = set(manifest["oauth_config"]["scopes"]["bot"])
        self.bot_events = set(manifest["settings"]["event_subscriptions"]["bot_events"])
        self.has_home_tab = manifest["features"].get("app_home", {}).get("home_tab_enabled", False)
        shortcuts = manifest["features"].get("shortcuts", [])
        # A message's menu shows both.
        self.shortcuts = {
            each[shown]: each["callback_id"]
            for each in shortcuts
            for shown in each.keys() & {"name", "description"}
        }
        for space in self.workspaces:
            space.scopes = set(self.scopes)

    def add_workspace(self, name, *, scopes=None, installed=True):
        if self._first_is_named:
            self.workspaces.append(Workspace(self, name))
        self._first_is_named = True
        space = self.workspaces[-1]
        space.name, space.installed = name, installed
        if scopes is not None:
            space.scopes = set(scopes)
        return space

    async def install(self, person, install_url):
        """Go through the bot's install page as `person` would, and give the last HTTP status."""
        return await self.oauth.install(person, install_url)

    def deliver_to(self, request_url):
        self.delivery.request_url = loopback(request_url)
        self.notify()

    async def connected(self, timeout=60):
        await self.until(lambda: self.delivery.connected, timeout)

    async def disconnect(self, resumable=True):
        """Ask for a refresh and wait for it, or cut the line: events then reach only history."""
        if resumable:
            await self.delivery.ask_to_reconnect("refresh_requested")
            await self.connected()
        else:
            self.delivery.drop_sockets()

    @contextlib.asynccontextmanager
    async def offline(self):
        """Keep the bot from hearing anything until the block ends."""
        self.delivery.reachable.clear()
        try:
            await self.delivery.ask_to_reconnect("refresh_requested")
            yield
        finally:
            self.delivery.reachable.set()
            self.notify()

    async def redeliver(self, message):
        """Send the latest event about a message again, under the same event_id."""
        assert message.event, "The bot was never to be told of that message"
        assert await self.delivery.send("events_api", message.event, attempt=1), self.report()

    async def send_signed(self, payload=None, *, forged=False, stale=False):
        """Post an event (by default the URL check) to the bot, and give the HTTP status."""
        status, _ = await self.delivery.post(
            "events_api",
            payload or {"type": "url_verification", "challenge": "standin"},
            secret="not-the-secret" if forged else None,
            age=6 * 60 if stale else 0,
        )
        return status

    async def check_certificate(self):
        """The unsigned request that a distributed app gets now and then. Gives the HTTP status."""
        form = {"ssl_check": "1", "token": "verification-token"}
        async with self.delivery.http.post(self.delivery.request_url, data=form) as answer:
            return answer.status

    async def unfurl(self, message):
        link = "https://example.com/"
        preview = {"from_url": link, "original_url": link, "title": "A page", "text": "Its preview"}
        await message.channel.change(message, attachments=[*message.attachments, preview])

    async def until(self, predicate, timeout=20):
        deadline = time.monotonic() + timeout
        while not (value := predicate()):
            if time.monotonic() >= deadline:
                raise AssertionError(f"Still waiting after {timeout} s.\n{self.report()}")
            # Also look now and then, for predicates about something other than Slack.
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._changed.wait()
        return value

    def report(self):
        channels = [each for space in self.workspaces for each in space.channels.values()]
        return "\n\n".join([*(each.transcript() for each in channels), f"Refused: {self.refusals}"])

    def advance(self, seconds):
        """Move the clock that triggers, response URLs and rate limits go by."""
        self._skipped += seconds

    def now(self):
        return time.monotonic() + self._skipped

    def notify(self):
        self._changed.set()
        self._changed = asyncio.Event()

    def refuse(self, refusal):
        self.refusals.append(refusal)
        self.notify()

    def next_id(self, prefix):
        return f"{prefix}{next(self._ids):08d}"

    def next_ts(self):
        self._last_ts = max(self._last_ts + 1, time.time_ns() // 1000)
        return f"{self._last_ts // 10**6}.{self._last_ts % 10**6:06d}"
